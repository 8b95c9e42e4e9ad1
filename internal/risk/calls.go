package risk

import (
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// checkCalls flags what each call lost.
func (a *audit) checkCalls() {
	for i, call := range a.past.Calls {
		did := &a.effects.OfCall[i]
		if a.After[i].Use == nil && did.Edited {
			a.flag(LostEdit, call.UseAt, strings.Join(did.Paths(), ", "))
		}
		if a.KeptResult(i) {
			continue
		}
		keepsStart, keepsEnd := keptEnds(call.Result, a.After[i].Result)
		if keepsStart && !keepsEnd {
			a.flag(CutEnding, call.ResultAt, call.Use.Tool)
		}
		// A command names its error last, and any other tool first.
		if call.Result.Status == transcript.Failed && (!keepsStart || did.RanCommand && !keepsEnd) {
			a.flag(LostError, call.ResultAt, call.Use.Tool)
		}
	}
}

// keptEnds reports whether a result still starts, and still ends, as it did. after is nil if it is gone.
func keptEnds(before, after *transcript.ToolResult) (start, end bool) {
	if after == nil {
		return false, false
	}
	// A sample of each end tells a cut text from a marker. A note may follow the last sample.
	const sample, noteRoom = 24, 100
	text := strings.TrimSpace(before.Text)
	start = strings.HasPrefix(strings.TrimSpace(after.Text), text[:min(sample, len(text))])
	end = strings.Contains(after.Text[max(0, len(after.Text)-noteRoom):], text[max(0, len(text)-sample):])
	return start, end
}

// checkFloor flags changes to prose and pinned calls, which a pruner promises to leave alone.
func (a *audit) checkFloor() {
	for i := range a.past.Messages {
		if a.LostText(i) {
			a.flag(ChangedProse, i, "")
		}
	}
	for i, call := range a.past.Calls {
		if call.Pinned && !a.KeptWhole(i) {
			a.flag(ChangedPinned, call.UseAt, call.Use.Tool)
		}
	}
}
