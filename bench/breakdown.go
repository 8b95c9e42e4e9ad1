package bench

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
)

// A Detail is a further table that a report shows on request.
type Detail string

// The details that are not breakdowns of recall.
const (
	// ByBudget compares the strategies at every budget of the frontier.
	ByBudget Detail = "budget"
	// ByFlag gives the risk flags of every arm.
	ByFlag Detail = "flag"
	// ByCompaction lists what each real compaction cost.
	ByCompaction Detail = "compaction"
)

var transcriptGroups = map[Detail]func(*Transcript) string{
	"transcript": (*Transcript).markedName,
	"format":     func(t *Transcript) string { return t.Format },
	"folder":     func(t *Transcript) string { return cmp.Or(t.shownFolder, t.Folder) },
}

var factGroups = map[Detail]func(*recall.Traits) string{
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

var (
	ageGroups = []string{"0-9 calls", "10-29", "30-99", "100 or more"}
	// groupOrder orders the groups whose names would not.
	groupOrder = slices.Concat([]string{"head", "middle", "tail"}, ageGroups)
)

// Details lists every detail.
func Details() []Detail {
	return slices.Concat(slices.Sorted(maps.Keys(transcriptGroups)), slices.Sorted(maps.Keys(factGroups)), []Detail{ByBudget, ByFlag, ByCompaction})
}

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

// breakdowns returns those of one detail: one for each source that has facts.
func (r *Run) breakdowns(all view, by Detail, rows []Row) (breakdowns []Breakdown) {
	for _, source := range recall.Sources {
		if source != all.mainSource() && all.countFacts(from(source)) == 0 {
			continue
		}
		b := Breakdown{By: by, Source: source}
		if nameOf := transcriptGroups[by]; nameOf != nil {
			transcripts := r.byID()
			for name, v := range all.divide(func(id string) string { return nameOf(transcripts[id]) }) {
				b.Groups = append(b.Groups, v.group(name, from(source), rows, true))
			}
		} else if nameOf := factGroups[by]; nameOf != nil {
			for name := range all.factNames(from(source), nameOf) {
				chosen := from(source).passing(func(f *recall.Traits) bool { return nameOf(f) == name })
				b.Groups = append(b.Groups, all.asking(chosen).group(name, chosen, rows, false))
			}
		}
		slices.SortFunc(b.Groups, func(x, y Group) int { return byGroupName(source, x.Name, y.Name) })
		if len(b.Groups) > 0 {
			breakdowns = append(breakdowns, b)
		}
	}
	return breakdowns
}

func byGroupName(source recall.Source, a, b string) int {
	if source == recall.User && len(a) != len(b) && !slices.Contains(groupOrder, a) {
		return cmp.Compare(len(a), len(b)) // question 9 before question 10
	}
	return cmp.Or(cmp.Compare(slices.Index(groupOrder, a), slices.Index(groupOrder, b)), cmp.Compare(a, b))
}

func (v view) factNames(chosen factFilter, nameOf func(*recall.Traits) string) map[string]bool {
	names := map[string]bool{}
	for _, c := range v.cases() {
		for _, fact := range c.Facts.All() {
			if chosen.has(fact) {
				names[nameOf(fact)] = true
			}
		}
	}
	return names
}

func (v view) group(name string, chosen factFilter, rows []Row, withReduction bool) Group {
	g := Group{Name: name, Cases: size(v), Facts: v.countFacts(chosen)}
	for _, row := range rows {
		arm := row.Key()
		scored := v.scoredBy(arm).records(arm)
		cell := Cell{Arm: arm, Recall: scored.mean(recallOf(chosen)), RecallAtRisk: stats.Mean(scored.atRiskRecalls(chosen))}
		if withReduction {
			cell.ReductionTokens = scored.mean(tokensRemoved)
		}
		g.Cells = append(g.Cells, cell)
	}
	return g
}

func (t *Transcript) markedName() string {
	if t.TrainedOn {
		return t.distinctName() + " (trained on)"
	}
	return t.distinctName()
}
