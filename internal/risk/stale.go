package risk

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/transcript"
)

// A replacement is some results, and the later calls that made them out of date.
type replacement struct {
	stale, fresh []int
	// staleText and freshText, if set, are the parts of those results that matter.
	staleText, freshText string
	detail               string
}

// findReplacements finds files that were edited after they were read, calls that
// gave another result when repeated, and planted values that were superseded.
func findReplacements(past *pairing.Index, effects *effects, planted []transcript.Planted) []replacement {
	var found []replacement
	calls := past.Calls
	for _, group := range groupCalls(len(calls), func(i int) []string { return effects.ofCall[i].paths() }) {
		onFile := group.calls
		isEdit := func(i int) bool { return calls[i].Use.Kind == transcript.Edit }
		for at, i := range slices.Backward(onFile) {
			if isEdit(i) {
				reads := slices.DeleteFunc(slices.Clone(onFile[:at]), isEdit)
				found = append(found, replacement{stale: reads, fresh: onFile[at:], detail: group.key})
				break
			}
		}
	}
	for _, group := range groupCalls(len(calls), func(i int) []string {
		use := calls[i].Use
		if use.Kind != transcript.Shell && use.Kind != transcript.Search {
			return nil
		}
		// A description differs between two runs of one command.
		input, _, _ := strings.Cut(use.Input, `,"description":`)
		return []string{strings.TrimSuffix(input, "}")}
	}) {
		repeats := group.calls
		last := calls[repeats[len(repeats)-1]]
		r := replacement{detail: "a repeated " + last.Use.Tool + " call"}
		for _, i := range repeats {
			if calls[i].Result.Text == last.Result.Text {
				r.fresh = append(r.fresh, i)
			} else {
				r.stale = append(r.stale, i)
			}
		}
		found = append(found, r)
	}
	return slices.DeleteFunc(append(found, findSuperseded(calls, planted)...), func(r replacement) bool { return len(r.stale) == 0 })
}

func findSuperseded(calls []transcript.Call, planted []transcript.Planted) (found []replacement) {
	var matcher fact.Matcher
	planted = slices.DeleteFunc(slices.Clone(planted), func(p transcript.Planted) bool { return fact.Normalise(p.Stale) == "" })
	if len(planted) == 0 {
		return nil
	}
	for _, p := range planted {
		matcher.Add(fact.Normalise(p.Stale))
	}
	holding, resultAt := make([][]int, matcher.Len()), map[int][]int{}
	for i, call := range calls {
		resultAt[call.ResultAt] = append(resultAt[call.ResultAt], i)
		for _, hit := range matcher.Scan(call.Result.Text) {
			holding[hit.Pattern] = appendNew(holding[hit.Pattern], i)
		}
	}
	for _, p := range planted {
		if fresh := resultAt[p.Message]; fresh != nil {
			found = append(found, replacement{holding[matcher.Add(fact.Normalise(p.Stale))], fresh, p.Stale, p.Answer, p.Stale})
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

func (a *Auditor) checkReplacements() {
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
	for _, r := range a.replacements() {
		if at := slices.IndexFunc(r.stale, stays(r.staleText)); at >= 0 && !slices.ContainsFunc(r.fresh, stays(r.freshText)) {
			a.flag(StaleValue, a.past.Calls[r.stale[at]].ResultAt, r.detail)
		}
	}
}
