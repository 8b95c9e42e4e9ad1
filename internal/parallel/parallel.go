// Package parallel spreads pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with each number below n, on every processor.
func Each(n int, work func(i int)) {
	crew := make(Crew, runtime.GOMAXPROCS(0))
	crew.Hold(func() { crew.Share(n, work) })
}

// Do calls some functions, on every processor.
func Do(works ...func()) { Each(len(works), func(i int) { works[i]() }) }

// A Crew has a slot for each piece of work that may go on at once.
type Crew chan struct{}

// Hold takes a slot while work runs.
func (c Crew) Hold(work func()) {
	c <- struct{}{}
	defer func() { <-c }()
	work()
}

// Share calls work with each number below n, from a goroutine that holds a slot. Slots that
// are free take on some of the calls, so that one large job does not leave them idle.
func (c Crew) Share(n int, work func(i int)) {
	var taken atomic.Int64
	next := func() int { return int(taken.Add(1)) - 1 }
	var helpers sync.WaitGroup
	defer helpers.Wait()
	for i := next(); i < n; i = next() {
		for left := n - int(taken.Load()); left > 0 && c.tryTake(); left-- {
			helpers.Go(func() {
				defer func() { <-c }()
				for i := next(); i < n; i = next() {
					work(i)
				}
			})
		}
		work(i)
	}
}

func (c Crew) tryTake() bool {
	select {
	case c <- struct{}{}:
		return true
	default:
		return false
	}
}
