package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
)

// A Detail is a further table that a report shows on request. Its name is one that --by takes.
type Detail string

// The details that are not breakdowns of recall.
const (
	ByBudget     Detail = "budget"
	ByFlag       Detail = "flag"
	ByCompaction Detail = "compaction"
)

// Details lists every detail.
func Details() []Detail {
	others := []Detail{ByBudget, ByFlag, ByCompaction}
	return slices.Concat(slices.Sorted(maps.Keys(transcriptGroups)), slices.Sorted(maps.Keys(factGroups)), others)
}

// transcriptGroups and factGroups give, for each breakdown, the name of the group that something belongs to.
var (
	transcriptGroups = map[Detail]func(*record.Transcript) string{
		"format": func(t *record.Transcript) string { return t.Format },
		"folder": func(t *record.Transcript) string { return cmp.Or(t.LocalFolder, t.Folder) },
		"transcript": func(t *record.Transcript) string {
			if t.TrainedOn {
				return t.ShownName() + " (trained on)"
			}
			return t.ShownName()
		},
	}
	factGroups = map[Detail]func(*recall.Traits) string{
		"kind":     func(f *recall.Traits) string { return f.Kind },
		"position": func(f *recall.Traits) string { return f.Position },
		"tool":     func(f *recall.Traits) string { return cmp.Or(string(f.Tool), "prose") },
		"age": func(f *recall.Traits) string {
			at, _ := slices.BinarySearch([]int{9, 29, 99}, f.Age)
			return ageGroups[at]
		},
		"repeatable": func(f *recall.Traits) string {
			if f.Repeatable {
				return "repeatable"
			}
			return "not repeatable"
		},
	}

	ageGroups = []string{"0-9 calls", "10-29", "30-99", "100 or more"}
	// groupOrder has the groups that are not shown in alphabetical order.
	groupOrder = slices.Concat([]string{"head", "middle", "tail"}, ageGroups)
)

// A Breakdown is the recall of one source's facts, divided into groups.
type Breakdown struct {
	By     Detail        `json:"by"`
	Source recall.Source `json:"source"`
	// AtSummaries is set if only the cases that have a summary count. The arms that need one are in no other breakdown.
	AtSummaries bool    `json:"at_summaries"`
	Groups      []Group `json:"groups"`
}

// A Group is some transcripts or some facts, with a cell for each arm of the breakdown. Every cell covers the same cases.
type Group struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
	// LeftOut counts the cases that were removed from every cell because one arm had no output.
	LeftOut int    `json:"cases_left_out"`
	Facts   int    `json:"facts"`
	Cells   []Cell `json:"cells"`
}

// A Cell is one arm's figures within a group.
type Cell struct {
	Arm          string   `json:"arm"`
	Recall       *float64 `json:"recall"`
	RecallAtRisk *float64 `json:"recall_at_risk"`
	// ReductionTokens is set for a group of transcripts.
	ReductionTokens *float64 `json:"reduction_tokens,omitzero"`
}

// breakdownsOf returns those of one detail. Some arms are tried only where there is a summary,
// so the others are shown twice: alone on all cases, and beside them on those.
func breakdownsOf(all figure.View, by Detail, rows []Row) []Breakdown {
	arms := list.Map(rows, func(row Row) record.Label { return row.Label })
	needsSummary := func(arm record.Label) bool { return all.TriedBy(arm).Len() < all.Len() }
	everywhere := slices.DeleteFunc(slices.Clone(arms), needsSummary)
	var breakdowns []Breakdown
	if len(everywhere) > 0 {
		breakdowns = breakdownsBySource(all, Breakdown{By: by}, everywhere)
	}
	if i := slices.IndexFunc(arms, needsSummary); i >= 0 {
		breakdowns = append(breakdowns, breakdownsBySource(all.TriedBy(arms[i]), Breakdown{By: by, AtSummaries: true}, arms)...)
	}
	return breakdowns
}

// breakdownsBySource fills in a copy of b for each source that has facts.
func breakdownsBySource(v figure.View, b Breakdown, arms []record.Label) (breakdowns []Breakdown) {
	for _, source := range recall.Sources {
		chosen := figure.From(source)
		if source != v.MainSource() && v.CountFacts(chosen) == 0 {
			continue
		}
		b.Source = source
		b.Groups = groupsOf(v, b.By, chosen, arms)
		slices.SortFunc(b.Groups, func(a, b Group) int { return byGroupName(source, a.Name, b.Name) })
		if len(b.Groups) > 0 {
			breakdowns = append(breakdowns, b)
		}
	}
	return breakdowns
}

func groupsOf(all figure.View, by Detail, chosen figure.Facts, arms []record.Label) (groups []Group) {
	if nameOf := transcriptGroups[by]; nameOf != nil {
		transcripts := all.Run.ByID()
		for name, v := range all.Divide(func(c *figure.Case) string { return nameOf(transcripts[c.Transcript]) }) {
			groups = append(groups, groupOf(v, name, chosen, arms, true))
		}
	}
	if nameOf := factGroups[by]; nameOf != nil {
		for name := range factNames(all, chosen, nameOf) {
			inGroup := chosen.Where(func(f *recall.Traits) bool { return nameOf(f) == name })
			groups = append(groups, groupOf(all.Asking(inGroup), name, inGroup, arms, false))
		}
	}
	return groups
}

func byGroupName(source recall.Source, a, b string) int {
	if source == recall.User && len(a) != len(b) && !slices.Contains(groupOrder, a) {
		return cmp.Compare(len(a), len(b)) // Question 9 comes before question 10.
	}
	return cmp.Or(cmp.Compare(slices.Index(groupOrder, a), slices.Index(groupOrder, b)), cmp.Compare(a, b))
}

func factNames(v figure.View, chosen figure.Facts, nameOf func(*recall.Traits) string) map[string]bool {
	names := map[string]bool{}
	for _, c := range v.Cases() {
		for i := range c.Facts {
			if chosen.Has(&c.Facts[i]) {
				names[nameOf(&c.Facts[i])] = true
			}
		}
	}
	return names
}

// groupOf scores every arm on the same cases. An arm that lacks an output for any of them has an empty cell.
func groupOf(v figure.View, name string, chosen figure.Facts, arms []record.Label, withReduction bool) Group {
	// A very small budget often does not fit, and an arm may fail on the whole group. Neither should take cases from the others.
	usual := list.Filter(arms, func(arm record.Label) bool { return arm.Budget == nil || *arm.Budget >= spec.PrimaryBudget })
	shared := v.ScoredBy(withOutput(v, usual)...)
	g := Group{Name: name, Cases: shared.Len(), LeftOut: v.Len() - shared.Len(), Facts: shared.CountFacts(chosen)}
	for _, arm := range arms {
		cell := Cell{Arm: arm.Key()}
		if shared.ScoredBy(arm).Len() == g.Cases {
			scored := shared.Column(arm)
			cell.Recall = scored.Mean(figure.Recall(chosen))
			cell.RecallAtRisk = atRiskRecalls(scored, chosen).Mean()
			if withReduction {
				cell.ReductionTokens = scored.Mean(figure.TokensRemoved)
			}
		}
		g.Cells = append(g.Cells, cell)
	}
	return g
}
