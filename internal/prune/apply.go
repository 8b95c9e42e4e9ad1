package prune

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/transcript"
)

// An Action is what happens to a call.
type Action string

const (
	// Keep leaves the call and its result whole.
	Keep Action = "keep"
	// DropResult keeps the call and the head of its result.
	DropResult Action = "drop_result"
	// DropCall deletes both.
	DropCall Action = "drop_call"
)

// A Decision says what happened to one call, and why.
type Decision struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	Score
	Action Action `json:"action"`
	// Reason is "pinned", "small", "kept", "result_dropped" or "call_dropped".
	Reason string `json:"reason"`
}

// Thresholds are the least scores that keep a call, and its whole result.
type Thresholds struct {
	Call   float64 `json:"keep_call"`
	Result float64 `json:"keep_result"`
}

// ThresholdsOf returns the two that the options set.
func ThresholdsOf(o *engine.Options) Thresholds {
	return Thresholds{*cmp.Or(o.KeepCallThreshold, &o.KeepThreshold), o.KeepThreshold}
}

// Decide returns the action for a call that is not pinned.
func (t Thresholds) Decide(score Score) Action {
	switch {
	case score.KeepResult >= t.Result:
		return Keep
	case score.KeepCall >= t.Call:
		return DropResult
	}
	return DropCall
}

// Apply decides each call by its scores and rebuilds the conversation.
func (p *Plan) Apply(scores []Score, opts engine.Options) *Result {
	actions := slices.Repeat([]Action{Keep}, len(p.Calls))
	thresholds := ThresholdsOf(&opts)
	for i, score := range scores {
		if !p.Calls[i].Pinned && !p.Calls[i].Small {
			actions[i] = thresholds.Decide(score)
		}
	}
	return p.CarryOut(actions, scores, opts)
}

// CarryOut rebuilds the conversation with one action for each call. A pinned call's must be [Keep].
func (p *Plan) CarryOut(actions []Action, scores []Score, opts engine.Options) *Result {
	result := &Result{Plan: p, Decisions: make([]Decision, len(p.Calls))}
	result.Stats = Stats{
		MessagesBefore: len(p.Messages), CharsBefore: p.chars, Calls: len(p.Calls),
		Requests: len(p.Requests), StateTokens: p.StateTokens, StateStage: p.Stage,
	}
	// Changes go by id, so calls that share one share a change, even if one is pinned.
	changes := p.pairing.NoChanges()
	truncation := truncation(&opts)
	for i := range p.Calls {
		call := &p.Calls[i]
		switch {
		case actions[i] == Keep:
		case opts.DrawerDir != "":
			changes[call.Number] = moveToDrawer(&opts, call)
			result.Moved = append(result.Moved, call)
		case actions[i] == DropResult:
			changes[call.Number] = truncation
		default:
			changes[call.Number] = pairing.Change{Remove: true}
		}
		reason := "small"
		if !call.Small {
			reason = result.Stats.Count(actions[i], call.Pinned)
		}
		result.Decisions[i] = Decision{call.Name, call.Use.Tool, scores[i], actions[i], reason}
	}

	if opts.Marker {
		result.Messages = p.withNarrationMarked(changes)
	} else {
		result.Messages = p.pairing.Rewrite(changes)
	}

	result.Stats.MessagesAfter = len(result.Messages)
	result.Stats.CharsAfter = transcript.Chars(result.Messages)
	result.Fallback = FallsBack(&opts, &result.Stats)
	return result
}

// FallsBack reports whether the plugin's hook would discard an output for removing too little.
func FallsBack(o *engine.Options, stats *Stats) bool {
	ratio := stats.ReductionRatio()
	return ratio < o.MinReductionRatio || o.Variant == engine.Plus && ratio <= 0
}

// withNarrationMarked applies changes, and tells at the end of each narration how many of the calls after it were deleted.
func (p *Plan) withNarrationMarked(changes []pairing.Change) []transcript.Message {
	deleted := make([]int, len(p.Messages))
	narration := -1
	calls := p.Calls
	for i := range p.Messages {
		m := &p.Messages[i]
		if m.IsPrompt() {
			narration = -1
		} else if m.Role == transcript.Assistant && m.HasText() {
			narration = i
		}
		for ; len(calls) > 0 && calls[0].UseAt == i; calls = calls[1:] {
			if narration >= 0 && changes[calls[0].Number].Remove {
				deleted[narration]++
			}
		}
	}
	out := make([]transcript.Message, 0, p.pairing.Survivors(changes))
	for from, m := range p.pairing.Rewritten(changes) {
		if n := deleted[from]; n > 0 {
			plural := "s"
			if n == 1 {
				plural = ""
			}
			m.Text += "\n" + p.options.Wording.Fill("marker.note", "count", strconv.Itoa(n), "s", plural)
		}
		out = append(out, m)
	}
	return out
}
