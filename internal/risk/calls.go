package risk

import (
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// checkCalls flags what each call lost, and reports whether any lost anything.
func (a *Auditor) checkCalls() (changed bool) {
	for i, call := range a.past.Calls {
		if a.KeptInput(i) && a.KeptResult(i) {
			continue
		}
		changed = true
		after, failed := a.After[i], call.Result.Status == transcript.Failed
		effect := &a.effects().ofCall[i]
		if after.Use == nil && effect.edited {
			a.flag(LostEdit, call.UseAt, strings.Join(effect.paths(), ", "))
		}
		if a.KeptResult(i) {
			continue
		}
		// A sample of each end tells a cut text from a marker. A note may follow the last.
		const sample, noteRoom = 24, 100
		text := strings.TrimSpace(call.Result.Text)
		start, end := text[:min(sample, len(text))], text[max(0, len(text)-sample):]
		keepsStart := after.Result != nil && strings.HasPrefix(strings.TrimSpace(after.Result.Text), start)
		keepsEnd := after.Result != nil && strings.Contains(after.Result.Text[max(0, len(after.Result.Text)-noteRoom):], end)
		if keepsStart && !keepsEnd {
			a.flag(CutEnding, call.ResultAt, call.Use.Tool)
		}
		// A command names its error last, and any other tool first.
		if failed && (!keepsStart || effect.ranCommand && !keepsEnd) {
			a.flag(LostError, call.ResultAt, call.Use.Tool)
		}
	}
	return changed
}

// checkPromises flags changes to what a pruner promises to leave alone.
func (a *Auditor) checkPromises() {
	for i := range a.past.Messages {
		if a.LostText(i) {
			a.flag(ChangedProse, i, "")
		}
	}
	for i, call := range a.past.Calls {
		if call.Pinned && (!a.KeptInput(i) || !a.KeptResult(i)) {
			a.flag(ChangedPinned, call.UseAt, call.Use.Tool)
		}
	}
}
