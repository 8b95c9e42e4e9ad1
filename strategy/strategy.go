// Package strategy puts every way to compact a conversation behind one interface.
package strategy

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// A Strategy compacts a past. It must be safe for concurrent use on different
// pasts, and must not change the messages that it is given.
type Strategy interface {
	Compact(ctx context.Context, past *Past) (*Result, error)
}

// Func makes a Strategy of a function.
type Func func(ctx context.Context, past *Past) (*Result, error)

// Compact calls f.
func (f Func) Compact(ctx context.Context, past *Past) (*Result, error) { return f(ctx, past) }

// A Result is a compacted past.
type Result struct {
	Messages []transcript.Message
	// Quoted is set if Messages are one text that quotes a conversation. It is that conversation, as far as the text has it.
	Quoted []transcript.Message
	// Drawer has the calls that can be read back whole through a pointer in Messages.
	Drawer []transcript.Call
	// Outcome may be left empty for [Compacted].
	Outcome Outcome
	// Engine is the engine's own account, for a strategy that asks Jev.
	Engine *prune.Result
	// Timing is set by a strategy whose cost is not simply the time that Compact took.
	Timing *Timing
}

// Kept returns the conversation that a model can read in the result.
func (r *Result) Kept() []transcript.Message {
	if r.Quoted != nil {
		return r.Quoted
	}
	return r.Messages
}

// Timing is what one compaction would take by itself.
type Timing struct {
	// Local is the work on this machine. Asker is the wait for a model, if there is one.
	Local time.Duration
	Asker *time.Duration
}

// Summary returns the conversation that consists of one summary.
func Summary(text string) []transcript.Message {
	return []transcript.Message{{Role: transcript.User, Text: strings.TrimSpace(text), Origin: transcript.Summary}}
}

// An Outcome says how a compaction ended. A request's [jev.Failure] is an outcome of the same name.
type Outcome string

// The outcomes that are no error.
const (
	// Compacted is the ordinary outcome.
	Compacted Outcome = "compacted"
	// Fallback means that the plugin's hook would discard the output for removing
	// too little. The output is scored all the same.
	Fallback Outcome = "fallback"
	// NotTriggered means that a rule saw no reason to act. The output is the past.
	NotTriggered Outcome = "not_triggered"
	// Infeasible means that not even the markers fit the size allowed. There is no output.
	Infeasible Outcome = "infeasible"
)

// Failed is the outcome of an error of no known kind.
const Failed Outcome = "error"

type outcomeError interface {
	error
	Outcome() Outcome
}

// OutcomeOf returns the outcome of a compaction that ended in err. An error may name its own, with a method Outcome.
func OutcomeOf(err error) Outcome {
	if failed, ok := errors.AsType[*jev.Error](err); ok {
		return Outcome(failed.Failure)
	}
	if known, ok := errors.AsType[outcomeError](err); ok {
		return known.Outcome()
	}
	switch {
	case errors.Is(err, prune.ErrTooLarge):
		return "too_large"
	case errors.Is(err, prune.ErrNoRoom):
		return "no_room"
	}
	return Failed
}

// HasOutput reports whether there is an output to score.
func (o Outcome) HasOutput() bool { return o == Compacted || o == Fallback || o == NotTriggered }

// IsError reports whether the strategy failed.
func (o Outcome) IsError() bool { return !o.HasOutput() && o != Infeasible }
