package analysis

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// An Answer is the first screen of a run with the default strategies: a few choices on the same cases, and how they compare.
type Answer struct {
	// AtCompactions is set if the cases are real compactions that have a summary. Otherwise the logs have none, and the cases are all that have facts.
	AtCompactions bool `json:"at_compactions"`
	Cases         int  `json:"cases"`
	Sessions      int  `json:"sessions"`
	Projects      int  `json:"projects"`
	// Format is that of most of the sessions.
	Format string `json:"format"`
	// FilesUnlogged counts the cases whose log omits the files that the host attached again.
	FilesUnlogged int `json:"files_unlogged"`
	// HookOn counts the cases in which jevbench's hook was on, so that what the host kept has its excerpts.
	HookOn int `json:"hook_on"`

	// Choices is empty if no case has a needed fact.
	Choices []Choice `json:"choices"`
	// Estimator has the error of the plugin's token estimate, in the sessions of these cases.
	Estimator []accuracy.Row `json:"estimator"`
}

// A ChoiceKind says what a choice is.
type ChoiceKind string

// The kinds of choice.
const (
	AsNow      ChoiceKind = "summary"
	WithHook   ChoiceKind = "summary_with_hook"
	Plugin     ChoiceKind = "plugin"
	BestPruner ChoiceKind = "best_pruner"
	// ClearResults replaces all but the last few results, as several agents and libraries can.
	ClearResults ChoiceKind = "clear_results"
)

// A Choice is one way to compact that a person can use.
type Choice struct {
	Kind ChoiceKind `json:"kind"`
	Row
	// Test compares it with a rival of its size, if it has one. At compactions that is the summary
	// topped up with recent calls, and otherwise a free rule.
	Test *Primary `json:"test"`
	// SeriousShare is the share of cases with a risk flag of high severity. SeriousShares has that of each such flag.
	SeriousShare  *float64           `json:"serious_share"`
	SeriousShares map[string]float64 `json:"serious_shares"`
}

// Choice returns that of a kind, or nil.
func (a *Answer) Choice(kind ChoiceKind) *Choice {
	if i := slices.IndexFunc(a.Choices, func(c Choice) bool { return c.Kind == kind }); i >= 0 {
		return &a.Choices[i]
	}
	return nil
}

// A contest is the arm of a choice, and that of its rival. The rival may be the zero value.
type contest struct {
	kind       ChoiceKind
	arm, rival record.Label
}

// armOf returns the first arm of a run that has a spec and no oracle for its asker, or else the zero value.
func armOf(m *record.Manifest, fullSpec string) record.Label {
	for _, arm := range m.Arms {
		if arm.FullSpec() == fullSpec && optional.Value(arm.Evidence) != jev.Foreseen {
			return arm
		}
	}
	return record.Label{}
}

// canAnswer reports whether a run has the default strategies of this version, at real compactions too, with an asker that is no oracle.
func canAnswer(m *record.Manifest) bool {
	kinds := m.Config.Cases.Kinds
	hasCompactions := len(kinds) == 0 || slices.Contains(kinds, corpus.Boundary)
	hasArms := armOf(m, spec.WithExcerpts).Spec != "" && armOf(m, spec.FastJev).Spec != ""
	return len(m.Config.Strategies) == 0 && !m.OwnArms && hasCompactions && hasArms
}

// answerOf returns nil if the run cannot answer, if its only facts are planted or the user's, or if its strategies failed.
func answerOf(all figure.View) *Answer {
	if !canAnswer(&all.Run.Manifest) || all.MainSource() != recall.Hindsight {
		return nil
	}
	v := all.Asking(figure.Needed)
	if v.Len() == 0 {
		return &Answer{Format: commonestFormat(all.Run.Transcripts)}
	}
	find := func(fullSpec string) record.Label { return armOf(&all.Run.Manifest, fullSpec) }
	hook := find(spec.WithExcerpts)
	plugin := contest{Plugin, find(spec.FastJev), find(spec.DropAll)}
	best := contest{kind: BestPruner, rival: find(spec.Recency + spec.AtPrimaryBudget)}
	clearing := contest{kind: ClearResults, arm: find(spec.Mask)}
	var contests []contest
	atCompactions := v.ScoredBy(hook).Len() > 0
	if atCompactions {
		v = v.ScoredBy(hook)
		plugin.rival = find(spec.SummaryRecent)
		clearing.rival = find(spec.SummaryLikeMask)
		best.rival = find(spec.SummaryRecent + spec.AtPrimaryBudget)
		contests = []contest{{kind: AsNow, arm: find(spec.HostSummary)}, {WithHook, hook, find(spec.ExcerptsControl)}}
	}
	best.arm = mostRecall(v, find(spec.Foresight+spec.AtPrimaryBudget), find(spec.FastJev+spec.AtPrimaryBudget))
	contests = append(contests, plugin, best, clearing)

	// An arm that failed everywhere would leave nothing to show.
	contests = list.Filter(contests, func(c contest) bool { return v.ScoredBy(c.arm).Len() > 0 })
	for _, c := range contests {
		v = v.ScoredBy(withOutput(v, []record.Label{c.arm, c.rival})...)
	}
	if v.Len() == 0 {
		return nil
	}
	a := describeCases(v)
	a.AtCompactions = atCompactions
	a.Choices = list.Map(contests, func(c contest) Choice { return choiceOf(v, c) })
	return a
}

// mostRecall returns the arm with the highest recall, and of equals the first.
func mostRecall(v figure.View, arms ...record.Label) record.Label {
	recallOf := func(arm record.Label) float64 {
		return optional.Value(v.ScoredBy(arm).Column(arm).Mean(figure.Recall(figure.Needed)))
	}
	return slices.MaxFunc(arms, func(a, b record.Label) int { return cmp.Compare(recallOf(a), recallOf(b)) })
}

func describeCases(v figure.View) *Answer {
	byID := v.Run.ByID()
	var measured record.Run
	for _, cases := range v.Sessions {
		measured.Transcripts = append(measured.Transcripts, byID[cases[0].Transcript])
	}
	return &Answer{
		Cases:         v.Len(),
		Sessions:      len(v.Sessions),
		Projects:      countProjects(v),
		Format:        commonestFormat(measured.Transcripts),
		FilesUnlogged: countFilesUnlogged(v),
		HookOn:        v.Where(func(c *figure.Case) bool { return c.Host != nil && optional.Value(c.Host.Hook) }).Len(),
		Estimator:     list.Filter(accuracy.Of(&measured).O200k, func(row accuracy.Row) bool { return row.Content != sampling.State && row.Texts > 0 }),
	}
}

func commonestFormat(transcripts []*record.Transcript) string {
	byFormat := list.Groups(transcripts, func(t *record.Transcript) string { return t.Format })
	return slices.MaxFunc(byFormat, func(a, b []*record.Transcript) int { return len(a) - len(b) })[0].Format
}

func choiceOf(v figure.View, c contest) Choice {
	choice := Choice{Kind: c.kind, Row: rowOf(v, c.arm)}
	choice.SeriousShare, choice.SeriousShares = serious(v.Column(c.arm))
	if comparison := compare(v, c.arm, c.rival, false); comparison != nil {
		choice.Test = decide(comparison, 1)
	}
	return choice
}

// Wins reports whether a choice keeps more than its rival, beyond noise. It is false for nil.
func (c *Choice) Wins() bool {
	return c != nil && c.Test != nil && optional.Value(c.Test.Winner) == c.Key()
}
