package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/jevbench/jevbench/internal/fatal"
)

// ErrCost is the cause of the fatal error with which a [Gate] stops spending.
var ErrCost = errors.New("stopped at the cost limit")

// A Gate bounds the requests in flight and the money spent, over every service of a run.
type Gate struct {
	// OnEnter, if set, is called before each request.
	OnEnter func()

	concurrency int
	maxCost     float64

	mu              sync.Mutex
	left            sync.Cond
	inFlight        int
	spent, reserved float64
	// surprise is the most that any request has cost beyond its bound.
	surprise float64
	// shut is the first fatal error of a request. Nothing enters after it.
	shut error
}

// NewGate returns a gate for so many requests at once and so many dollars in all.
func NewGate(concurrency int, maxCost float64) *Gate {
	g := &Gate{concurrency: concurrency, maxCost: maxCost}
	g.left.L = &g.mu
	return g
}

// Do calls request when there is room for it, and for the most that it can cost.
// request returns what it did cost. Do returns its error only if that is fatal.
func (g *Gate) Do(ctx context.Context, mostCost float64, request func() (cost float64, err error)) error {
	reserved, err := g.enter(ctx, mostCost)
	if err != nil {
		return err
	}
	if g.OnEnter != nil {
		g.OnEnter()
	}
	cost, err := request()

	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight, g.reserved, g.spent = g.inFlight-1, g.reserved-reserved, g.spent+cost
	g.surprise = max(g.surprise, cost-mostCost)
	g.left.Broadcast()
	if !fatal.Is(err) {
		return nil
	}
	g.shut = cmp.Or(g.shut, err)
	return err
}

func (g *Gate) enter(ctx context.Context, mostCost float64) (reserved float64, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for ctx.Err() == nil {
		switch reserved = mostCost + g.surprise; {
		case g.shut != nil:
			return 0, g.shut
		case g.spent+reserved > g.maxCost:
			return 0, fatal.Wrap(fmt.Errorf("%w: $%.4f is spent, and the next request could pass $%g; "+
				"all answers are recorded, so run again to go on, with a higher --max-cost if need be, and with --reuse if a command gave them", ErrCost, g.spent, g.maxCost))
		case g.inFlight == 0 || g.inFlight < g.concurrency && g.spent+g.reserved+reserved <= g.maxCost:
			g.inFlight, g.reserved = g.inFlight+1, g.reserved+reserved
			return reserved, nil
		}
		g.left.Wait()
	}
	return 0, ctx.Err()
}

// Affords reports whether a request that can cost so much is within the limit.
func (g *Gate) Affords(mostCost float64) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.spent+mostCost+g.surprise <= g.maxCost
}

// Spent returns the dollars spent so far.
func (g *Gate) Spent() float64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.spent
}
