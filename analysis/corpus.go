package analysis

import (
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/record"
)

// CorpusFigures describe the cases, before any strategy.
type CorpusFigures struct {
	record.Intake
	Hash string `json:"hash"`
	// Sessions is less than Transcripts where some belong together, as a subagent's does with its parent's.
	Sessions int `json:"sessions"`
	// Synthetic counts the transcripts that were generated, and TrainedOn those that a strategy has learned from.
	Synthetic int `json:"synthetic_transcripts"`
	TrainedOn int `json:"trained_on_transcripts"`
	// Projects counts distinct working directories.
	Projects int                     `json:"projects"`
	Kinds    map[corpus.CaseKind]int `json:"cases_by_kind"`
	Scope
}

// A Scope describes some cases.
type Scope struct {
	// PastTokens is the size of a past, and FloorShare the part of it that no pruning of calls can remove.
	PastTokens *float64   `json:"past_tokens"`
	FloorShare *float64   `json:"floor_share"`
	Facts      FactCounts `json:"facts"`
}

// FactCounts count the questions of some quizzes. AtRisk and Refetched are among Needed.
type FactCounts struct {
	Needed    int `json:"needed"`
	AtRisk    int `json:"at_risk"`
	Refetched int `json:"refetched"`
	Planted   int `json:"planted"`
	User      int `json:"user"`
	// Cases and Transcripts count those that have needed facts. The transcripts of one session count as one.
	Cases       int `json:"cases"`
	Transcripts int `json:"transcripts"`
}

func corpusFigures(all figure.View) CorpusFigures {
	figures := CorpusFigures{
		Intake:    all.Run.Manifest.Intake,
		Hash:      all.Run.Manifest.CorpusHash,
		Sessions:  len(all.Sessions),
		Synthetic: len(list.Filter(all.Run.Transcripts, func(t *record.Transcript) bool { return t.Synthetic })),
		TrainedOn: len(list.Filter(all.Run.Transcripts, func(t *record.Transcript) bool { return t.TrainedOn })),
		Projects:  countProjects(all),
		Kinds:     map[corpus.CaseKind]int{},
		Scope:     scopeOf(all),
	}
	for _, c := range all.Cases() {
		figures.Kinds[c.Kind]++
	}
	return figures
}

func scopeOf(v figure.View) Scope {
	quizzed := v.Asking(figure.Needed)
	needed := v.CountFacts(figure.Needed)
	withoutRecords := v.Column(record.Label{})
	return Scope{
		PastTokens: withoutRecords.Mean(func(e figure.Entry) (int, int) { return e.Past.Tokens, 1 }),
		FloorShare: withoutRecords.Mean(func(e figure.Entry) (int, int) { return e.Floor.Tokens, e.Past.Tokens }),
		Facts: FactCounts{
			Needed:      needed,
			AtRisk:      v.CountFacts(figure.Needed.AtRisk()),
			Refetched:   needed - v.CountFacts(figure.Needed.Carried()),
			Planted:     v.CountFacts(figure.From(recall.Planted)),
			User:        v.CountFacts(figure.From(recall.User)),
			Cases:       quizzed.Len(),
			Transcripts: len(quizzed.Sessions),
		},
	}
}

func countProjects(v figure.View) int {
	projects := map[string]bool{}
	for _, cases := range v.Sessions {
		projects[cases[0].Project] = true
	}
	delete(projects, "")
	return len(projects)
}
