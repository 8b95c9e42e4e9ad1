package parallel

import (
	"runtime"
	"slices"
	"strconv"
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

func TestMapKeepsTheOrderAndGivesTheFirstError(t *testing.T) {
	numbers, err := Map([]string{"1", "x", "3", "y"}, strconv.Atoi)
	assert.Equal(t, []int{1, 0, 3, 0}, numbers)
	assert.ErrorContains(t, err, `"x"`)
}

func TestDeepNestingEndsInAPoolOfAnySize(t *testing.T) {
	for size := range 5 {
		pool := NewPool(size)
		var leaves atomic.Int64
		var descend func(depth int)
		descend = func(depth int) {
			if depth == 0 {
				leaves.Add(1)
				runtime.Gosched()
				return
			}
			pool.Each(3, func(int) { descend(depth - 1) })
		}
		descend(6)
		assert.EqualValues(t, 729, leaves.Load())
		assert.Len(t, pool.busy, 1)
	}
}

func TestAPanicInAnotherGoroutineReachesTheCaller(t *testing.T) {
	started := make(chan struct{})
	assert.Panics(t, func() {
		NewPool(2).Each(2, func(i int) {
			// The caller has piece 0, and holds it until another goroutine has piece 1.
			if i == 0 {
				<-started
				return
			}
			close(started)
			panic("oops")
		})
	})
}
