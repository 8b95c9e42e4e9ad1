package strategy

import (
	"slices"
	"time"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fact"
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
	// Texts splits text into lines and names. Pasts that have much text in common can be given the same one.
	Texts *fact.Index
	// MaxTokens is the most that the output may have, if the strategy is held to a limit. Otherwise it is 0.
	MaxTokens int

	removable *removable
	plans     map[engine.AskOptions]*timed[*prune.Plan]
	answers   map[answersKey]*timed[*prune.Answers]
	prices    map[pricesKey]*timed[[]price]
}

// NewPast returns the past that consists of messages.
func NewPast(messages []transcript.Message, meter *estimator.Meter) *Past {
	return &Past{
		Index: pairing.NewIndex(slices.Clip(messages)), Meter: meter, Texts: &fact.Index{},
		plans: map[engine.AskOptions]*timed[*prune.Plan]{}, answers: map[answersKey]*timed[*prune.Answers]{},
		prices: map[pricesKey]*timed[[]price]{},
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

// BudgetOf returns the budget whose limit is some tokens. It is below 0 if they are fewer than the floor has.
func (p *Past) BudgetOf(tokens int) Budget {
	r := p.candidates()
	if tokens >= r.floorTokens+r.tokens {
		return 1
	}
	// Half a token keeps rounding from taking a whole one off the limit.
	return (Budget(tokens-r.floorTokens) + 0.5) / Budget(max(r.tokens, 1))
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

// A Candidate is a call that is not pinned. Under [AtSize] it is any call, or the text of a message.
type Candidate struct {
	transcript.Call
	// IsText is set for the text of message UseAt. The text stands as the result, and the use is empty.
	IsText bool
	// InputTokens and ResultTokens are its size. Calls that share an id are one candidate.
	InputTokens, ResultTokens int

	// run is the same for the calls of one turn that no text separates. If they are removed, they share one marker.
	// Under [AtSize] it is the same for all candidates between two prompts that stay.
	run int
}

// removable is the part of a past that lies outside its floor.
type removable struct {
	candidates          []Candidate
	runLengths          []int
	tokens, floorTokens int
	// marksGaps is set if each gap between kept candidates has a marker, in place of each run.
	marksGaps bool
	// prompts has, under [AtSize], the text that stays of each prompt in the floor.
	prompts map[int]string
}

// Candidates returns the calls that a strategy may remove or shorten, oldest first.
func (p *Past) Candidates() []Candidate { return p.candidates().candidates }

func (p *Past) candidates() *removable {
	if p.removable != nil {
		return p.removable
	}
	r := &removable{}
	seen := make(map[string]bool, len(p.Calls))
	next := 0
	turns := p.Turns
	newRun := true
	for _, call := range p.Calls {
		for ; next <= call.UseAt; next++ {
			newRun = newRun || p.Messages[next].HasText()
		}
		for ; len(turns) > 0 && turns[0].Start <= call.UseAt; turns = turns[1:] {
			newRun = true
		}
		if seen[call.Use.ID] || call.Pinned {
			continue
		}
		if newRun {
			r.runLengths = append(r.runLengths, 0)
			newRun = false
		}
		run := len(r.runLengths) - 1
		r.runLengths[run]++
		seen[call.Use.ID] = true
		r.candidates = append(r.candidates, Candidate{Call: call, run: run})
	}
	r.measure(p)
	p.removable = r
	return r
}

// measure counts the tokens of each candidate, and of the floor.
func (r *removable) measure(p *Past) {
	find := finder(r.candidates)
	for piece := range transcript.Pieces(p.Messages) {
		if text, isPrompt := r.prompts[piece.Message]; isPrompt && piece.Part == transcript.Prose {
			piece.Text = text
		}
		tokens := p.Meter.Text(piece.Text).Tokens
		switch i := find(piece); {
		case i < 0:
			r.floorTokens += tokens
			continue
		case piece.Part == transcript.Input:
			r.candidates[i].InputTokens += tokens
		default:
			r.candidates[i].ResultTokens += tokens
		}
		r.tokens += tokens
	}
}

// finder returns a function that gives the index of the candidate that has a piece, or -1 for a piece of the floor.
func finder(candidates []Candidate) func(transcript.Piece) int {
	calls := make(map[string]int, len(candidates))
	texts := map[int]int{}
	for i, c := range candidates {
		if c.IsText {
			texts[c.UseAt] = i + 1
		} else {
			calls[c.Use.ID] = i + 1
		}
	}
	return func(piece transcript.Piece) int {
		if piece.Part == transcript.Prose {
			return texts[piece.Message] - 1
		}
		return calls[piece.ID] - 1
	}
}
