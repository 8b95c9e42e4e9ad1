package remote_test

import (
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/remote"
)

func TestWait(t *testing.T) {
	hinted := func(pairs ...string) time.Duration {
		header := http.Header{}
		for pair := range slices.Chunk(pairs, 2) {
			header.Set(pair[0], pair[1])
		}
		return remote.Wait(0, &http.Response{Header: header})
	}
	assert.Equal(t, 250*time.Millisecond, hinted("Retry-After", "2", "Retry-After-Ms", "250"))
	assert.Equal(t, 1500*time.Millisecond, hinted("Retry-After", "1.5"))
	assert.Zero(t, hinted("Retry-After", "Mon, 01 Jan 2001 00:00:00 GMT"))
	assert.LessOrEqual(t, hinted("Retry-After", "61"), 500*time.Millisecond)
	for attempt, longest := range map[int]time.Duration{0: 500 * time.Millisecond, 1: time.Second, 9: 5 * time.Second} {
		assert.LessOrEqual(t, remote.Wait(attempt, nil), longest)
		assert.GreaterOrEqual(t, remote.Wait(attempt, nil), longest*3/4)
	}
}

func TestAModelsNameLosesItsFolders(t *testing.T) {
	for _, path := range []string{"/home/alice/m.gguf", `C:\Users\alice\m.gguf`, "C:/alice/m.gguf", "~/alice/m.gguf", "../alice/m.gguf"} {
		assert.Equal(t, "m.gguf", remote.ScrubModel(path, ""))
	}
	assert.Equal(t, "~typesafe/jev-latest", remote.ScrubModel("~typesafe/jev-latest", ""))
}

func TestGateBoundsConcurrencyAndCost(t *testing.T) {
	gate := remote.NewGate(3, 1)
	var inFlight, done, refused atomic.Int32
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			err := gate.Do(t.Context(), 0.25, func() (float64, error) {
				assert.LessOrEqual(t, inFlight.Add(1), int32(3))
				runtime.Gosched()
				inFlight.Add(-1)
				done.Add(1)
				return 0.125, nil
			})
			if err != nil {
				assert.ErrorIs(t, err, remote.ErrCost)
				refused.Add(1)
			}
		})
	}
	group.Wait()
	// After seven, $0.875 is spent and the eighth could cost $0.25.
	assert.Equal(t, []int32{7, 43}, []int32{done.Load(), refused.Load()})
}
