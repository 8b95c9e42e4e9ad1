// Package prune prunes a conversation as the fast-jev-compaction plugin does:
// it asks Jev which old tool calls still matter, deletes or cuts the others,
// and never edits message text. It reproduces the plugin's faults too.
//
// The work has two halves. [Prepare] and [Plan.Ask] turn a past into scores;
// [Plan.Apply] turns scores into an output, and can be repeated with other
// thresholds at no cost in requests. [Compact] does all three.
package prune

import (
	"context"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// A Result is a pruned conversation and the account of how it came about.
type Result struct {
	Messages  []transcript.Message
	Decisions []Decision
	Stats     Stats
	// Fallback is set if the plugin's hook would discard Messages for removing
	// too little, and let the host write its summary.
	Fallback bool
	// Moved are the calls whose results went to the drawer.
	Moved []*Call
	// Plan is what the decisions were made on.
	Plan *Plan
}

// Stats are the plugin's own figures. Chars are UTF-16 units.
type Stats struct {
	MessagesBefore int `json:"messagesBefore"`
	MessagesAfter  int `json:"messagesAfter"`
	CharsBefore    int `json:"charsBefore"`
	CharsAfter     int `json:"charsAfter"`
	Calls          int `json:"calls"`
	// The next four count decisions by reason, whether or not any text changed.
	Kept           int   `json:"kept"`
	ResultsDropped int   `json:"resultsDropped"`
	CallsDropped   int   `json:"callsDropped"`
	Pinned         int   `json:"pinned"`
	StateTokens    int   `json:"stateTokens"`
	StateStage     Stage `json:"stateStage"`
	Requests       int   `json:"requests"`
}

// Count counts one decision, and returns its reason.
func (s *Stats) Count(action Action, pinned bool) (reason string) {
	switch {
	case action == DropCall:
		s.CallsDropped++
		return "call_dropped"
	case action == DropResult:
		s.ResultsDropped++
		return "result_dropped"
	case pinned:
		s.Pinned++
		return "pinned"
	}
	s.Kept++
	return "kept"
}

// ReductionRatio is the share of characters removed, or 0 if there were none.
func (s *Stats) ReductionRatio() float64 {
	if s.CharsBefore == 0 {
		return 0
	}
	return float64(s.CharsBefore-s.CharsAfter) / float64(s.CharsBefore)
}

// Compact prunes messages, which it does not change.
func Compact(ctx context.Context, messages []transcript.Message, asker jev.Asker, opts engine.Options) (*Result, error) {
	plan, err := Prepare(messages, opts.AskOptions)
	if err != nil {
		return nil, err
	}
	answers, err := plan.Ask(ctx, asker)
	if err != nil {
		return nil, err
	}
	return plan.Apply(answers.Scores, opts), nil
}
