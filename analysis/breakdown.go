package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/recall"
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
	Groups []Group       `json:"groups"`
}

// A Group is some transcripts or some facts, with a cell for each row of the summary.
type Group struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
	Facts int    `json:"facts"`
	Cells []Cell `json:"cells"`
}

// A Cell is one arm's figures within a group.
type Cell struct {
	Arm          string   `json:"arm"`
	Recall       *float64 `json:"recall"`
	RecallAtRisk *float64 `json:"recall_at_risk"`
	// ReductionTokens is set for a group of transcripts.
	ReductionTokens *float64 `json:"reduction_tokens,omitzero"`
}

// breakdownsOf returns those of one detail: one for each source that has facts.
func breakdownsOf(all figure.View, by Detail, rows []Row) (breakdowns []Breakdown) {
	for _, source := range recall.Sources {
		chosen := figure.From(source)
		if source != all.MainSource() && all.CountFacts(chosen) == 0 {
			continue
		}
		groups := groupsOf(all, by, chosen, rows)
		slices.SortFunc(groups, func(a, b Group) int { return byGroupName(source, a.Name, b.Name) })
		if len(groups) > 0 {
			breakdowns = append(breakdowns, Breakdown{by, source, groups})
		}
	}
	return breakdowns
}

func groupsOf(all figure.View, by Detail, chosen figure.Facts, rows []Row) (groups []Group) {
	if nameOf := transcriptGroups[by]; nameOf != nil {
		transcripts := all.Run.ByID()
		for name, v := range all.Divide(func(c *figure.Case) string { return nameOf(transcripts[c.Transcript]) }) {
			groups = append(groups, groupOf(v, name, chosen, rows, true))
		}
	}
	if nameOf := factGroups[by]; nameOf != nil {
		for name := range factNames(all, chosen, nameOf) {
			inGroup := chosen.Where(func(f *recall.Traits) bool { return nameOf(f) == name })
			groups = append(groups, groupOf(all.Asking(inGroup), name, inGroup, rows, false))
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

func groupOf(v figure.View, name string, chosen figure.Facts, rows []Row, withReduction bool) Group {
	g := Group{Name: name, Cases: v.Len(), Facts: v.CountFacts(chosen)}
	for _, row := range rows {
		scored := v.ScoredBy(row.Label).Column(row.Label)
		cell := Cell{Arm: row.Key(), Recall: scored.Mean(figure.Recall(chosen)), RecallAtRisk: atRiskRecalls(scored, chosen).Mean()}
		if withReduction {
			cell.ReductionTokens = scored.Mean(figure.TokensRemoved)
		}
		g.Cells = append(g.Cells, cell)
	}
	return g
}
