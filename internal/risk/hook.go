package risk

import (
	"slices"

	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// claudeCodeFormats are Claude Code's log, the messages that it hands to a plugin, and our imitation of those.
var claudeCodeFormats = []string{"claude-code", "message-array", "synthetic"}

// checkHook flags what goes wrong when a plugin's output replaces Claude Code's history.
//
// Claude Code keeps its own record of each message that the plugin returns unchanged.
// It builds any other afresh, from no more than the plugin can see.
func (a *audit) checkHook(pruned *prune.Result) {
	// A use carries a copy of its result, which a cut shortens too. A move to the drawer does not.
	cutsUses := len(pruned.Moved) == 0
	unchanged := a.unchangedMessages(cutsUses)
	a.checkQueuedPrompts(unchanged)
	if cutsUses {
		a.checkParallelCalls(unchanged)
	}
}

// unchangedMessages marks the messages of the past that the plugin returns as it was handed them.
func (a *audit) unchangedMessages(cutsUses bool) []bool {
	unchanged := make([]bool, len(a.past.Messages))
	for j, i := range a.Source {
		if i >= 0 {
			unchanged[i] = a.Output[j].Text == a.past.Messages[i].Text
		}
	}
	for i, call := range a.past.Calls {
		if a.KeptResult(i) {
			continue
		}
		unchanged[call.ResultAt] = false
		if cutsUses {
			unchanged[call.UseAt] = false
		}
	}
	return unchanged
}

// checkQueuedPrompts flags the prompts typed during a turn that Claude Code would lose. It
// does not hand them to the plugin, but keeps each with its record of the message before.
func (a *audit) checkQueuedPrompts(unchanged []bool) {
	recordKept := true
	for i := range a.past.Messages {
		switch m := &a.past.Messages[i]; {
		case m.ReachesPlugin():
			recordKept = unchanged[i]
		case m.Queued && !recordKept && m.Origin == transcript.Author:
			a.flag(LostQueuedPrompt, i, "")
		}
	}
}

// checkParallelCalls flags cuts among the calls of one reply. Claude Code sends a result only
// if its call is in the assistant message just before it, and otherwise reports it as missing.
func (a *audit) checkParallelCalls(unchanged []bool) {
	replies := numberMessages(a.past.Messages, transcript.StartsReply)
	sentIn, latest := a.sentMessages(replies, unchanged)
	kept := groupCalls(len(a.past.Calls), func(i int) []int {
		call := a.past.Calls[i]
		if a.After[i].Use == nil || a.After[i].Result == nil || replies[call.UseAt] != replies[call.ResultAt] {
			return nil
		}
		return []int{replies[call.UseAt]}
	})
	for _, group := range kept {
		firstCut := slices.IndexFunc(group.calls, func(i int) bool { return !a.KeptResult(i) })
		if len(group.calls) < 2 || firstCut < 0 {
			continue
		}
		allSent := true
		for _, i := range group.calls {
			if after := a.After[i]; sentIn[after.UseAt] != latest[after.ResultAt] {
				a.flag(MissingResult, a.past.Calls[i].ResultAt, after.Use.Tool)
				allSent = false
			}
		}
		if allSent {
			cut := a.past.Calls[group.calls[firstCut]]
			a.flag(CutInGroup, cut.ResultAt, cut.Use.Tool)
		}
	}
}

// sentMessages numbers the assistant messages that Claude Code would send to its model. The unchanged
// blocks of a reply make one, in the place of the first of them, and each run of changed blocks makes another.
//
// For each message of the output, sentIn has the number of the one that holds it, and latest the highest so far.
func (a *audit) sentMessages(replies []int, unchanged []bool) (sentIn, latest []int) {
	sentIn = make([]int, len(a.Output))
	latest = make([]int, len(a.Output))
	ofReply := map[int]int{}
	sent := 0
	inRun := false
	for j, i := range a.Source {
		switch {
		case i < 0 || a.Output[j].Role != transcript.Assistant:
			inRun = false
		case unchanged[i]:
			if ofReply[replies[i]] == 0 {
				sent++
				ofReply[replies[i]] = sent
			}
			sentIn[j] = ofReply[replies[i]]
			inRun = false
		default:
			if !inRun {
				sent++
			}
			sentIn[j] = sent
			inRun = true
		}
		latest[j] = sent
	}
	return sentIn, latest
}
