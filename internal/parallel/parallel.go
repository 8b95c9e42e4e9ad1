// Package parallel runs pieces of work side by side.
package parallel

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A Pool limits how many pieces of work go on at once.
type Pool struct {
	// busy has an element for each goroutine that is at work.
	busy chan struct{}
}

// NewPool returns a pool with room for size goroutines. The caller's is one of them.
func NewPool(size int) Pool {
	p := Pool{make(chan struct{}, max(size, 1))}
	p.enter()
	return p
}

// Each calls work with each number below n, on every processor.
func Each(n int, work func(i int)) { NewPool(runtime.GOMAXPROCS(0)).Each(n, work) }

// Map returns what work makes of each item, on every processor. Its error is that of the first item that has one.
func Map[T, Result any](items []T, work func(T) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	errs := make([]error, len(items))
	Each(len(items), func(i int) { results[i], errs[i] = work(items[i]) })
	return results, cmp.Or(errs...)
}

// Each calls work with each number below n, starting with the lowest. The calling goroutine takes part, and before
// each of its pieces others join it if the pool has room. work may call Each too, so that free processors help with a large piece.
// Only a goroutine that is counted in the pool may call it: the one that made the pool, or one that is inside work.
// A panic in any piece reaches the caller.
func (p Pool) Each(n int, work func(i int)) {
	var taken atomic.Int64
	next := func() int { return int(taken.Add(1)) - 1 }
	var others sync.WaitGroup
	var panicked atomic.Value
	for i := next(); i < n; i = next() {
		for left := n - int(taken.Load()); left > 0 && p.tryEnter(); left-- {
			others.Go(func() {
				defer p.leave()
				defer func() {
					if cause := recover(); cause != nil {
						panicked.Store(fmt.Sprintf("%v\n\n%s", cause, debug.Stack()))
					}
				}()
				for i := next(); i < n; i = next() {
					work(i)
				}
			})
		}
		work(i)
	}
	// While this goroutine waits, another may have its place.
	p.leave()
	others.Wait()
	p.enter()
	if cause := panicked.Load(); cause != nil {
		panic(cause)
	}
}

func (p Pool) enter() { p.busy <- struct{}{} }
func (p Pool) leave() { <-p.busy }

func (p Pool) tryEnter() bool {
	select {
	case p.busy <- struct{}{}:
		return true
	default:
		return false
	}
}
