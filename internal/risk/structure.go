package risk

import (
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// checkPairs flags calls that an API would refuse.
func (a *Auditor) checkPairs() {
	before, after := a.groups(), replyGroups(a.Output)
	together := func(call transcript.Call, groups []int) bool {
		return call.UseAt <= call.ResultAt && groups[call.UseAt] == groups[call.ResultAt]
	}
	for i, call := range a.past.Calls {
		now := a.After[i]
		if (now.Use == nil) != (now.Result == nil) {
			a.flag(OrphanedResult, call.UseAt, call.Use.Tool)
		} else if now.Use != nil && !together(now, after) && together(call, before) {
			a.flag(SeparatedResult, call.ResultAt, call.Use.Tool)
		}
		if now.Result != nil && !a.KeptResult(i) && jstext.LoneSurrogates(now.Result.Text) > jstext.LoneSurrogates(call.Result.Text) {
			a.flag(SplitSurrogate, call.ResultAt, "in a result")
		}
		if now.Use != nil && !a.KeptInput(i) && jstext.EscapedSurrogates(now.Use.Input) > jstext.EscapedSurrogates(call.Use.Input) {
			a.flag(SplitSurrogate, call.UseAt, "in an input")
		}
	}
}

// replyGroups numbers messages so that a reply and the results that follow it share a number.
func replyGroups(messages []transcript.Message) []int {
	groups := make([]int, len(messages))
	group := 0
	for i := range messages {
		if m := &messages[i]; transcript.StartsReply(messages, i) || m.Role == transcript.User && len(m.Results) == 0 {
			group++
		}
		groups[i] = group
	}
	return groups
}

// checkMessages flags the empty messages and broken texts that the past did not have.
func (a *Auditor) checkMessages() {
	emptyBefore, previous := -1, -1
	for j := range a.Output {
		m := &a.Output[j]
		switch {
		case a.Source[j] >= 0:
			previous = a.Source[j]
		case !m.IsEmpty():
			if jstext.LoneSurrogates(m.Text) > 0 {
				a.flag(SplitSurrogate, previous, "in added text")
			}
		default:
			if emptyBefore < 0 {
				emptyBefore = countEmpty(a.past.Messages)
			}
			if emptyBefore == 0 {
				a.flag(EmptyMessage, previous, "")
			}
			emptyBefore = max(0, emptyBefore-1)
		}
	}
}

func countEmpty(messages []transcript.Message) (n int) {
	for i := range messages {
		if messages[i].IsEmpty() {
			n++
		}
	}
	return n
}
