package risk

import (
	"slices"

	"github.com/jevbench/jevbench/internal/effect"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

// A replacement is some results, and the later calls that made them out of date.
type replacement struct {
	stale, fresh []int
	// staleText and freshText, if set, are the parts of those results that matter.
	staleText, freshText string
	detail               string
}

func findReplacements(calls []transcript.Call, effects *effect.Effects, planted []transcript.Planted) []replacement {
	found := slices.Concat(findEditedReads(calls, effects), findRepeats(calls), findSuperseded(calls, planted))
	return slices.DeleteFunc(found, func(r replacement) bool { return len(r.stale) == 0 })
}

// findEditedReads finds, for each file, the reads that came before its last edit.
func findEditedReads(calls []transcript.Call, effects *effect.Effects) (found []replacement) {
	isEdit := func(i int) bool { return calls[i].Use.Kind == transcript.Edit }
	for _, file := range groupCalls(len(calls), func(i int) []string { return effects.OfCall[i].Paths() }) {
		for at, i := range slices.Backward(file.calls) {
			if isEdit(i) {
				reads := slices.DeleteFunc(slices.Clone(file.calls[:at]), isEdit)
				found = append(found, replacement{stale: reads, fresh: file.calls[at:], detail: file.key})
				break
			}
		}
	}
	return found
}

// findRepeats finds the commands and searches that gave another result when they were last repeated.
func findRepeats(calls []transcript.Call) (found []replacement) {
	inputOf := func(i int) []string {
		if key := effect.RepeatKey(calls[i].Use); key != "" {
			return []string{key}
		}
		return nil
	}
	for _, repeats := range groupCalls(len(calls), inputOf) {
		last := calls[repeats.calls[len(repeats.calls)-1]]
		found = append(found, replacement{
			stale:  list.Filter(repeats.calls, func(i int) bool { return calls[i].Result.Text != last.Result.Text }),
			fresh:  list.Filter(repeats.calls, func(i int) bool { return calls[i].Result.Text == last.Result.Text }),
			detail: "a repeated " + last.Use.Tool + " call",
		})
	}
	return found
}

// findSuperseded finds the results that have the earlier value of a planted fact.
func findSuperseded(calls []transcript.Call, planted []transcript.Planted) (found []replacement) {
	var matcher fact.Matcher
	planted = list.Filter(planted, func(p transcript.Planted) bool { return fact.Normalise(p.Stale) != "" })
	if len(planted) == 0 {
		return nil
	}
	for _, p := range planted {
		matcher.Add(fact.Normalise(p.Stale))
	}
	holding := make([][]int, matcher.Len())
	resultAt := map[int][]int{}
	for i, call := range calls {
		resultAt[call.ResultAt] = append(resultAt[call.ResultAt], i)
		for _, hit := range matcher.Scan(call.Result.Text) {
			holding[hit.Pattern] = appendNew(holding[hit.Pattern], i)
		}
	}
	for _, p := range planted {
		if fresh := resultAt[p.Message]; fresh != nil {
			stale := holding[matcher.Add(fact.Normalise(p.Stale))]
			found = append(found, replacement{stale: stale, fresh: fresh, staleText: p.Stale, freshText: p.Answer, detail: p.Stale})
		}
	}
	return found
}

// A callGroup has the indexes of the calls that share a key.
type callGroup[K comparable] struct {
	key   K
	calls []int
}

// groupCalls groups n calls by their keys, in order of each group's first call.
func groupCalls[K comparable](n int, keys func(call int) []K) []callGroup[K] {
	var groups []callGroup[K]
	numbers := map[K]int{}
	for i := range n {
		for _, key := range keys(i) {
			if _, known := numbers[key]; !known {
				numbers[key] = len(groups)
				groups = append(groups, callGroup[K]{key: key})
			}
			group := &groups[numbers[key]]
			group.calls = append(group.calls, i)
		}
	}
	return groups
}

func (a *audit) checkReplacements() {
	stays := func(text string) func(int) bool {
		return func(i int) bool {
			switch {
			case text != "":
				return a.resultHas(i, text)
			case a.past.Calls[i].Use.Kind == transcript.Edit:
				return a.After[i].Use != nil
			}
			return a.KeptResult(i)
		}
	}
	for _, r := range a.replacements {
		if at := slices.IndexFunc(r.stale, stays(r.staleText)); at >= 0 && !slices.ContainsFunc(r.fresh, stays(r.freshText)) {
			a.flag(StaleValue, a.past.Calls[r.stale[at]].ResultAt, r.detail)
		}
	}
}
