package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPieceIsDoneOnceWithinTheSlots(t *testing.T) {
	const slots, jobs, pieces = 3, 5, 200
	crew, done := make(Crew, slots), make([]int, jobs*pieces)
	var atOnce atomic.Int64
	var group sync.WaitGroup
	for job := range jobs {
		group.Go(func() {
			crew.Hold(func() {
				crew.Share(pieces, func(i int) {
					assert.LessOrEqual(t, atOnce.Add(1), int64(slots))
					done[job*pieces+i]++
					runtime.Gosched()
					atOnce.Add(-1)
				})
			})
		})
	}
	group.Wait()
	assert.Equal(t, slices.Repeat([]int{1}, len(done)), done)
	assert.Empty(t, crew)
}

// Neither piece can end until the other has started.
func TestAFreeSlotHelps(t *testing.T) {
	crew, meeting, met := make(Crew, 2), make(chan int), 0
	crew.Hold(func() {
		crew.Share(2, func(i int) {
			if i == 0 {
				met = <-meeting
			} else {
				meeting <- i
			}
		})
	})
	assert.Equal(t, 1, met)
}
