package strategy

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// The rules in this file are those that agents ship. They replace old results
// and keep every input. Unlike the originals they count in o200k tokens, and
// never touch a pinned call.

// Mask keeps only the newest Keep results once the past has more than Trigger tokens.
// That is Anthropic's rule for clearing tool uses. With no trigger it is SWE-agent's.
type Mask struct{ Trigger, Keep int }

// Compact replaces the older results.
func (m Mask) Compact(_ context.Context, past *Past) (*Result, error) {
	if past.Limit(1) <= m.Trigger {
		return past.clearResults(nil), nil
	}
	return past.clearResults(past.Calls[:max(0, len(past.Calls)-m.Keep)]), nil
}

// OpenCodePrune is OpenCode's rule. It spares the last two user turns and the
// newest Protect tokens of results before them, and acts only to free more than Minimum.
type OpenCodePrune struct{ Protect, Minimum int }

// Compact replaces the results that the rule does not spare.
func (o OpenCodePrune) Compact(_ context.Context, past *Past) (*Result, error) {
	var prompts []int
	for i := range past.Messages {
		if m := &past.Messages[i]; m.IsPrompt() && m.Origin != transcript.Host {
			prompts = append(prompts, i)
		}
	}
	var old []transcript.Call
	var seen, freed int
	for _, call := range slices.Backward(past.Calls) {
		if len(prompts) < 2 || call.UseAt >= prompts[len(prompts)-2] {
			continue
		}
		tokens := past.Meter.Text(call.Result.Text).Tokens
		seen += tokens
		if seen > o.Protect {
			old = append(old, call)
			freed += tokens
		}
	}
	if freed <= o.Minimum {
		old = nil
	}
	return past.clearResults(old), nil
}

func (p *Past) clearResults(calls []transcript.Call) *Result {
	changes := p.NoChanges()
	cleared := false
	for _, call := range calls {
		if !call.Pinned && call.Result.Text != "" {
			changes[call.Number] = replace(call, call.Use.Input, ResultRemoved)
			cleared = true
		}
	}
	if !cleared {
		return &Result{Messages: p.Messages, Outcome: NotTriggered}
	}
	return &Result{Messages: p.Rewrite(changes)}
}
