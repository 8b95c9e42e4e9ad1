package risk

import (
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// checkPairs flags calls that an API would refuse.
func (a *audit) checkPairs() {
	groupsNow := replyGroups(a.Output)
	together := func(call transcript.Call, groups []int) bool {
		return call.UseAt <= call.ResultAt && groups[call.UseAt] == groups[call.ResultAt]
	}
	for i, call := range a.past.Calls {
		now := a.After[i]
		if (now.Use == nil) != (now.Result == nil) {
			a.flag(OrphanedResult, call.UseAt, call.Use.Tool)
		} else if now.Use != nil && !together(now, groupsNow) && together(call, a.replyGroups) {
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
	return numberMessages(messages, func(messages []transcript.Message, i int) bool {
		return transcript.StartsReply(messages, i) || messages[i].Role == transcript.User && len(messages[i].Results) == 0
	})
}

// numberMessages gives each message the number of its group. starts reports whether message i starts a group.
func numberMessages(messages []transcript.Message, starts func([]transcript.Message, int) bool) []int {
	numbers := make([]int, len(messages))
	group := 0
	for i := range messages {
		if starts(messages, i) {
			group++
		}
		numbers[i] = group
	}
	return numbers
}

// checkMessages flags the empty messages and broken texts that the past did not have.
func (a *audit) checkMessages() {
	previous := -1
	empty := 0
	for j := range a.Output {
		switch m := &a.Output[j]; {
		case a.Source[j] >= 0:
			previous = a.Source[j]
		case m.IsEmpty():
			empty++
			if empty > a.emptyMessages {
				a.flag(EmptyMessage, previous, "")
			}
		case jstext.LoneSurrogates(m.Text) > 0:
			a.flag(SplitSurrogate, previous, "in added text")
		}
	}
}
