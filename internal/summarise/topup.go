package summarise

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// TopUp fills a context to a given size with the newest whole calls of the past,
// inputs included, so that a summary can be compared with a pruner at equal size.
type TopUp struct {
	// Base is what a host kept, its summary first. If it is empty, a marker stands in.
	Base []transcript.Message
	// Tokens is the most that the output may have.
	Tokens int
}

var historyRemoved = []transcript.Message{{Role: transcript.User, Text: "[earlier conversation removed]", Origin: transcript.Host}}

// Compact puts the calls, in their order, between the summary and the rest of the base.
func (t TopUp) Compact(_ context.Context, past *strategy.Past) (*strategy.Result, error) {
	base := t.Base
	if len(base) == 0 {
		base = historyRemoved
	}
	spare := t.Tokens - past.Meter.Size(base).Tokens
	if spare < 0 {
		return &strategy.Result{Outcome: strategy.Infeasible}, nil
	}
	present := map[string]bool{}
	for piece := range transcript.Pieces(base) {
		present[piece.ID] = true
	}
	var added []transcript.Message
	for _, call := range slices.Backward(past.Calls) {
		tokens := past.Meter.Text(call.Use.Input).Tokens + past.Meter.Text(call.Result.Text).Tokens
		if tokens <= spare && !present[call.Use.ID] {
			spare -= tokens
			present[call.Use.ID] = true
			added = append(added,
				transcript.Message{Role: transcript.User, Results: []transcript.ToolResult{*call.Result}},
				transcript.Message{Role: transcript.Assistant, Uses: []transcript.ToolUse{*call.Use}})
		}
	}
	slices.Reverse(added)
	return &strategy.Result{Messages: slices.Concat(base[:1], added, base[1:])}, nil
}
