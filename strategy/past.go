package strategy

import (
	"slices"
	"time"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// A Past is all that a strategy may know: the context at the moment of a cut.
// It remembers work that strategies can share, so it is not safe for concurrent use.
type Past struct {
	*pairing.Index
	// Meter measures text as the results will be measured.
	Meter *estimator.Meter

	removable   *removable
	inputValues map[int][]jstext.StringValue
	plans       map[engine.AskOptions]*timed[*prune.Plan]
	answers     map[asking]*timed[*prune.Answers]
	prices      map[pricing]*timed[[]price]
}

// NewPast returns the past that consists of messages.
func NewPast(messages []transcript.Message, meter *estimator.Meter) *Past {
	return &Past{
		Index: pairing.NewIndex(slices.Clip(messages)), Meter: meter, inputValues: map[int][]jstext.StringValue{},
		plans: map[engine.AskOptions]*timed[*prune.Plan]{}, answers: map[asking]*timed[*prune.Answers]{},
		prices: map[pricing]*timed[[]price]{},
	}
}

// A Budget is the share, from 0 to 1, of a past's removable tokens that may
// stay, markers included. Tokens are removable unless they are in the floor.
type Budget float64

// Limit returns the most tokens that an output may have in all.
func (p *Past) Limit(budget Budget) int {
	r := p.candidates()
	return r.floorTokens + int(float64(budget)*float64(r.tokens))
}

// timed is the remembered outcome of some work, with how long it took.
type timed[T any] struct {
	value T
	err   error
	took  time.Duration
}

// once does work unless memo has its outcome already.
func once[K comparable, T any](memo map[K]*timed[T], key K, work func() (T, error)) *timed[T] {
	if memo[key] == nil {
		start := time.Now()
		value, err := work()
		memo[key] = &timed[T]{value, err, time.Since(start)}
	}
	return memo[key]
}
