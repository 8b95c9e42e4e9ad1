package bench

import (
	"sync"
	"sync/atomic"
)

// A crew has a slot for each piece of work that may go on at once.
type crew chan struct{}

// hold takes a slot while work runs.
func (c crew) hold(work func()) {
	c <- struct{}{}
	defer func() { <-c }()
	work()
}

// share calls work with each number below n, from a goroutine that holds a slot. Slots that
// are free take on some of the calls, so that one large transcript does not leave them idle.
func (c crew) share(n int, work func(i int)) {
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

func (c crew) tryTake() bool {
	select {
	case c <- struct{}{}:
		return true
	default:
		return false
	}
}
