package risk

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// checkEngine flags faults in how the engine came to its decisions.
func (a *audit) checkEngine(pruned *prune.Result) {
	plan := pruned.Plan
	if len(plan.Calls) > 0 && len(plan.Requests) == 0 {
		a.flag(NothingToPrune, -1, "")
	}
	for _, call := range plan.Calls {
		if call.Stripped && call.Asked {
			a.flag(BlindJudgement, call.UseAt, call.Name)
		}
	}
	a.checkGoal(plan)
	if plan.Variant() != engine.OpenCode && slices.Contains(claudeCodeFormats, a.Format) {
		a.checkHook(pruned)
	}
	if _, known := a.splitState[plan]; !known {
		a.splitState[plan] = splitsState(plan)
	}
	if a.splitState[plan] {
		a.flag(SplitSurrogate, -1, "in the state sent to Jev, which refuses such a request")
	}
}

// checkGoal flags a goal that is made only of text that the host wrote under the user's role.
func (a *audit) checkGoal(plan *prune.Plan) {
	sources, inferred := plan.GoalSources()
	if !inferred || slices.ContainsFunc(sources, func(i int) bool { return isHumanPrompt(&plan.Messages[i]) }) {
		return
	}
	if len(sources) == 0 {
		a.flag(NoHumanGoal, -1, "the goal is empty")
		return
	}
	last := sources[len(sources)-1]
	if plan.Messages[last].Origin == transcript.Summary {
		a.flag(NoHumanGoal, last, "an earlier summary")
		return
	}
	a.flag(NoHumanGoal, last, "text of the host's")
}

// isHumanPrompt counts a slash command that prompts the model, although Claude Code writes its
// text. The echo of a command that only the host acts on, such as /model, opens with another tag.
func isHumanPrompt(m *transcript.Message) bool {
	return m.Origin == transcript.Author || strings.HasPrefix(m.Text, "<command-message>")
}

// splitsState reports whether fitting left half of a character in the state.
func splitsState(plan *prune.Plan) bool {
	if jstext.EscapedSurrogates(plan.State) == 0 {
		return false
	}
	for piece := range transcript.Pieces(plan.Messages) {
		if piece.Part == transcript.Prose && jstext.LoneSurrogates(piece.Text) > 0 {
			return false // The past had one already.
		}
	}
	return true
}

// UnusedOutcomes returns the finding, if there is one, that some of the engine's
// three outcomes never occur in any of stats. Then its threshold does not suit its scores.
func UnusedOutcomes(stats ...*prune.Stats) []Finding {
	var kept, cut, deleted int
	for _, s := range stats {
		kept += s.Kept
		cut += s.ResultsDropped
		deleted += s.CallsDropped
	}
	counts := map[string]int{"kept whole": kept, "cut": cut, "deleted": deleted}
	unused := list.Filter([]string{"kept whole", "cut", "deleted"}, func(outcome string) bool { return counts[outcome] == 0 })
	if kept+cut+deleted == 0 || len(unused) == 0 {
		return nil
	}
	return []Finding{{UnusedOutcome, -1, len(unused), "no call is " + strings.Join(unused, " or ")}}
}
