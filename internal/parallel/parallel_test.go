package parallel

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPieceIsDoneOnceWithinTheLimit(t *testing.T) {
	const size, jobs, pieces = 3, 5, 200
	pool := NewPool(size)
	done := make([]int, jobs*pieces)
	var atOnce atomic.Int64
	pool.Each(jobs, func(job int) {
		pool.Each(pieces, func(i int) {
			assert.LessOrEqual(t, atOnce.Add(1), int64(size))
			done[job*pieces+i]++
			runtime.Gosched()
			atOnce.Add(-1)
		})
	})
	assert.Equal(t, slices.Repeat([]int{1}, len(done)), done)
	assert.Len(t, pool.busy, 1)
}

// Neither piece can end until the other has started.
func TestAnotherGoroutineJoinsIfThereIsRoom(t *testing.T) {
	meeting := make(chan int)
	met := 0
	NewPool(2).Each(2, func(i int) {
		if i == 0 {
			met = <-meeting
		} else {
			meeting <- i
		}
	})
	assert.Equal(t, 1, met)
}
