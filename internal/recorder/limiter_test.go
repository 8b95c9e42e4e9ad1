package recorder

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALimiterBoundsConcurrencyAndCost(t *testing.T) {
	limiter := NewLimiter(3, 1)
	var inFlight, done, refused atomic.Int32
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			err := limiter.do(t.Context(), 0.25, func() (float64, error) {
				assert.LessOrEqual(t, inFlight.Add(1), int32(3))
				runtime.Gosched()
				inFlight.Add(-1)
				done.Add(1)
				return 0.125, nil
			})
			if err != nil {
				assert.ErrorIs(t, err, ErrCost)
				refused.Add(1)
			}
		})
	}
	group.Wait()
	// After seven, $0.875 is spent and the eighth could cost $0.25.
	assert.Equal(t, []int32{7, 43}, []int32{done.Load(), refused.Load()})
}
