package calibrate

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

type namedFeature struct {
	name string
	feature
}

// freeFeatures returns the features that need no asker, and that the set has the data for.
func (s *Set) freeFeatures(needed func(*Call) bool) []namedFeature {
	features := []namedFeature{{"newer call", newer}}
	if !s.Origin.Unsized {
		features = append(features,
			namedFeature{"shorter result", func(_ int, c *Call) float64 { return -float64(c.ResultChars) }},
			namedFeature{"longer result", func(_ int, c *Call) float64 { return float64(c.ResultChars) }})
	}
	var anyTool, anyFailed bool
	for _, call := range s.calls() {
		anyTool = anyTool || call.Tool != ""
		anyFailed = anyFailed || call.Failed
	}
	if anyTool {
		features = append(features, namedFeature{"not a file tool", isNoFileTool}, namedFeature{"tool name, learned", s.byTool(needed)})
	}
	if anyFailed {
		features = append(features, namedFeature{"failed call", func(_ int, c *Call) float64 { return oneIf(c.Failed) }})
	}
	return features
}

func newer(_ int, c *Call) float64 { return float64(c.Recency) }

func isNoFileTool(_ int, c *Call) float64 {
	kind := logformat.KindOf(c.Tool)
	return oneIf(kind == transcript.Shell || kind == transcript.Other)
}

type tally struct{ needed, calls float64 }

func (t *tally) add(needed bool) {
	t.needed += oneIf(needed)
	t.calls++
}

// byTool scores a call by how often its tool was needed in the transcripts of other folds.
func (s *Set) byTool(needed func(*Call) bool) feature {
	var all [folds]tally
	tools := map[string]*[folds]tally{}
	for t, call := range s.calls() {
		if tools[call.Tool] == nil {
			tools[call.Tool] = new([folds]tally)
		}
		tool := tools[call.Tool]
		for fold := range folds {
			if fold != t%folds {
				all[fold].add(needed(call))
				tool[fold].add(needed(call))
			}
		}
	}
	return func(t int, call *Call) float64 {
		// A rare tool is drawn towards the base rate, which is then taken off as it differs between folds.
		const prior = 5
		fold := t % folds
		tool := tools[call.Tool][fold]
		baseRate := all[fold].needed / max(all[fold].calls, 1)
		return (tool.needed+prior*baseRate)/(tool.calls+prior) - baseRate
	}
}

// A rule chooses an action for each of a case's calls, so that no more than chars characters stay.
type rule struct {
	name   string
	choose func(transcript int, c *Case, chars int) []prune.Action
}

// rules returns one that keeps whole calls in the order of each free feature, and one that keeps inputs first.
func (s *Set) rules() (rules []rule) {
	for _, free := range s.freeFeatures(func(c *Call) bool { return c.CallNeeded }) {
		rules = append(rules, rule{free.name, filling(free.feature, prune.Keep)})
	}
	if !s.Origin.FromFile {
		rules = append(rules, rule{"inputs first", filling(newer, prune.DropResult, prune.Keep)})
	}
	return rules
}

// filling returns a rule that starts with every call dropped. For each action in turn, it goes through the calls from the
// highest feature to the lowest, the newer first in a tie, and gives that action to each call for which there is room.
func filling(by feature, offers ...prune.Action) func(int, *Case, int) []prune.Action {
	return func(transcript int, c *Case, spare int) []prune.Action {
		order := make([]int, len(c.Calls))
		scores := make([]float64, len(c.Calls))
		for i := range c.Calls {
			order[i] = i
			scores[i] = by(transcript, &c.Calls[i])
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), b-a) })
		actions := slices.Repeat([]prune.Action{prune.DropCall}, len(c.Calls))
		for _, offer := range offers {
			for _, i := range order {
				if cost := c.Calls[i].charsUnder(offer) - c.Calls[i].charsUnder(actions[i]); cost <= spare {
					actions[i] = offer
					spare -= cost
				}
			}
		}
		return actions
	}
}
