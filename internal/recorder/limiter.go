package recorder

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/jevbench/jevbench/internal/fatal"
)

// ErrCost is the cause of the fatal error with which a [Limiter] stops spending.
var ErrCost = errors.New("stopped at the cost limit")

// A Limiter bounds the requests in flight and the money spent, over every service of a run.
type Limiter struct {
	// OnSend, if set, is called before each request.
	OnSend func()

	concurrency int
	maxCost     float64

	mu       sync.Mutex
	finished sync.Cond
	inFlight int
	// reserved is the most that the requests in flight can cost.
	spent, reserved float64
	// overrun is the most that any request has cost beyond its bound. It is added to every later bound.
	overrun float64
	// stopped is the first fatal error of a request. No request starts after it.
	stopped error
}

// NewLimiter returns a limiter for so many requests at once, and so many dollars in all.
func NewLimiter(concurrency int, maxCost float64) *Limiter {
	l := &Limiter{concurrency: concurrency, maxCost: maxCost}
	l.finished.L = &l.mu
	return l
}

// do calls request once there is a free slot, and bound dollars to spare. request returns what it cost.
// do returns the request's error only if that is fatal.
func (l *Limiter) do(ctx context.Context, bound float64, request func() (cost float64, err error)) error {
	reserved, err := l.reserve(ctx, bound)
	if err != nil {
		return err
	}
	if l.OnSend != nil {
		l.OnSend()
	}
	cost, err := request()

	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight--
	l.reserved -= reserved
	l.spent += cost
	l.overrun = max(l.overrun, cost-bound)
	l.finished.Broadcast()
	if !fatal.Is(err) {
		return nil
	}
	l.stopped = cmp.Or(l.stopped, err)
	return err
}

func (l *Limiter) reserve(ctx context.Context, bound float64) (float64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ctx.Err() == nil {
		needed := bound + l.overrun
		switch {
		case l.stopped != nil:
			return 0, l.stopped
		case l.spent+needed > l.maxCost:
			return 0, fatal.Errorf("%w: $%.4f is spent, and the next request could pass $%g; all answers are recorded, so run again "+
				"to go on, with a higher --max-cost if need be, and with --reuse if a command gave them", ErrCost, l.spent, l.maxCost)
		case l.inFlight == 0 || l.inFlight < l.concurrency && l.spent+l.reserved+needed <= l.maxCost:
			l.inFlight++
			l.reserved += needed
			return needed, nil
		}
		l.finished.Wait()
	}
	return 0, ctx.Err()
}

// Affords reports whether a request that can cost bound dollars is within the limit.
func (l *Limiter) Affords(bound float64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.spent+bound+l.overrun <= l.maxCost
}

// Spent returns the dollars spent so far.
func (l *Limiter) Spent() float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.spent
}
