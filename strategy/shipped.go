package strategy

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// The rules in this file are those that agents ship. They replace old results
// and keep every input. Unlike the originals they count in o200k tokens, and
// never touch a pinned call.

// Mask is SWE-agent's rule: only the newest results stay.
type Mask struct{ Keep int }

// Compact replaces all but the last m.Keep results.
func (m Mask) Compact(_ context.Context, past *Past) (*Result, error) {
	return past.clearResults(past.Calls[:max(0, len(past.Calls)-m.Keep)]), nil
}

// ClearToolUses is Anthropic's rule: it masks once the context passes a size.
type ClearToolUses struct{ Trigger, Keep int }

// Compact replaces all but the last c.Keep results if the past has more than c.Trigger tokens.
func (c ClearToolUses) Compact(ctx context.Context, past *Past) (*Result, error) {
	if past.Limit(1) <= c.Trigger {
		return past.clearResults(nil), nil
	}
	return Mask{c.Keep}.Compact(ctx, past)
}

// OpenCodePrune is OpenCode's rule. It spares the last two user turns and the
// newest Protect tokens of results before them, and acts only to free more than Minimum.
type OpenCodePrune struct{ Protect, Minimum int }

// Compact replaces the results that the rule does not spare.
func (o OpenCodePrune) Compact(_ context.Context, past *Past) (*Result, error) {
	spareFrom, prompts := 0, 0
	for i := len(past.Messages) - 1; i >= 0 && prompts < 2; i-- {
		if m := &past.Messages[i]; m.IsPrompt() && m.Origin != transcript.Host {
			if prompts++; prompts == 2 {
				spareFrom = i
			}
		}
	}
	var old []transcript.Call
	seen, freed := 0, 0
	for _, call := range slices.Backward(past.Calls) {
		if call.UseAt < spareFrom {
			tokens := past.Meter.Text(call.Result.Text).Tokens
			if seen += tokens; seen > o.Protect {
				old, freed = append(old, call), freed+tokens
			}
		}
	}
	if freed <= o.Minimum {
		old = nil
	}
	return past.clearResults(old), nil
}

func (p *Past) clearResults(calls []transcript.Call) *Result {
	changes, cleared := p.NoChanges(), false
	for _, call := range calls {
		if !call.Pinned && call.Result.Text != "" {
			changes[call.Number], cleared = replace(call, call.Use.Input, ResultRemoved), true
		}
	}
	if !cleared {
		return &Result{Messages: p.Messages, Outcome: NotTriggered}
	}
	return &Result{Messages: p.Rewrite(changes)}
}
