package strategy

import (
	"errors"

	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/jev"
)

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
