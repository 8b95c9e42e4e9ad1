package remote

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestBackoff(t *testing.T) {
	hinted := func(pairs ...string) time.Duration {
		header := http.Header{}
		for pair := range slices.Chunk(pairs, 2) {
			header.Set(pair[0], pair[1])
		}
		return backoff(firstWait, longestWait, 0, &http.Response{Header: header})
	}
	assert.Equal(t, 250*time.Millisecond, hinted("Retry-After", "2", "Retry-After-Ms", "250"))
	assert.Equal(t, 1500*time.Millisecond, hinted("Retry-After", "1.5"))
	assert.Zero(t, hinted("Retry-After", "Mon, 01 Jan 2001 00:00:00 GMT"))
	assert.LessOrEqual(t, hinted("Retry-After", "61"), 500*time.Millisecond)
	for attempt, longest := range map[int]time.Duration{0: 500 * time.Millisecond, 1: time.Second, 9: 5 * time.Second} {
		assert.LessOrEqual(t, backoff(firstWait, longestWait, attempt, nil), longest)
		assert.GreaterOrEqual(t, backoff(firstWait, longestWait, attempt, nil), longest*3/4)
	}
}

func TestAModelsNameLosesItsFolders(t *testing.T) {
	for _, path := range []string{"/home/alice/m.gguf", `C:\Users\alice\m.gguf`, "C:/alice/m.gguf", "~/alice/m.gguf", "../alice/m.gguf"} {
		assert.Equal(t, "m.gguf", ScrubModel(path, ""))
	}
	assert.Equal(t, "~typesafe/jev-latest", ScrubModel("~typesafe/jev-latest", ""))
}
