package analysis

import (
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// A Row is all that is known of one arm on some cases.
type Row struct {
	record.Label
	// Cases and Transcripts count those with an output. The transcripts of one session count as one.
	Cases       int `json:"cases"`
	Transcripts int `json:"transcripts"`
	// Errors counts the cases that failed.
	Errors   int                      `json:"errors"`
	Outcomes map[strategy.Outcome]int `json:"outcomes"`

	Figures

	// Versus compares the arm with another on the cases that they share.
	Versus *Comparison `json:"versus"`
	// Reader has figures for each source, if a model took the quiz. ReaderFailures counts the outputs on which it failed.
	Reader         []ReaderFigures `json:"reader,omitempty"`
	ReaderFailures int             `json:"reader_failures,omitzero"`

	Engine  *EngineFigures `json:"engine"`
	Latency Latency        `json:"latency"`
	// Risks counts faults by flag. It is nil if there was no output, and lacks any flag that the run did not check.
	Risks risk.Counts `json:"risks"`
}

// rowsOf returns a row for each arm, on the cases of v that it was tried on.
func rowsOf(v figure.View, arms []record.Label) []Row {
	rows := make([]Row, len(arms))
	parallel.Each(len(arms), func(i int) { rows[i] = rowOf(v, arms[i]) })
	return rows
}

func rowOf(v figure.View, arm record.Label) Row {
	tried := v.TriedBy(arm).Column(arm)
	scored := tried.Where(figure.Entry.HasOutput)
	row := Row{
		Label:          arm,
		Cases:          scored.Len(),
		Transcripts:    len(scored.Sessions),
		Outcomes:       map[strategy.Outcome]int{},
		Figures:        figuresOf(scored),
		Reader:         readerFigures(scored),
		ReaderFailures: scored.Count(func(e figure.Entry) bool { return e.ReaderFailed }),
		Engine:         engineFigures(scored),
		Latency:        latencyOf(scored),
	}
	for _, e := range tried.Entries() {
		row.Outcomes[e.Outcome]++
		if e.Outcome.IsError() {
			row.Errors++
		}
	}
	if row.Cases > 0 {
		row.Risks = risk.Counts{}
		for _, flag := range scored.Flags {
			row.Risks[flag.Name] = int(*scored.Faults(flag))
		}
	}
	return row
}

// EngineFigures describe what an arm asked and decided.
type EngineFigures struct {
	// StateTokens, by the plugin's heuristic, and Requests are for one case that asks.
	StateTokens *float64            `json:"state_tokens"`
	Requests    *float64            `json:"requests"`
	Stages      map[prune.Stage]int `json:"stages"`
	// Kept, Truncated and Dropped are shares of the calls that are not pinned.
	Kept      *float64 `json:"calls_kept"`
	Truncated *float64 `json:"calls_truncated"`
	Dropped   *float64 `json:"calls_dropped"`
}

// engineFigures returns nil if the arm never asked.
func engineFigures(col figure.Column) *EngineFigures {
	col = col.Where(func(e figure.Entry) bool { return e.Engine != nil && e.Engine.Requests > 0 })
	if len(col.Sessions) == 0 {
		return nil
	}
	unpinned := func(e figure.Entry) int { return e.Engine.Calls - e.Engine.Pinned }
	figures := &EngineFigures{
		StateTokens: col.Mean(func(e figure.Entry) (int, int) { return e.Engine.StateTokens, 1 }),
		Requests:    col.Mean(func(e figure.Entry) (int, int) { return e.Engine.Requests, 1 }),
		Kept:        col.Mean(func(e figure.Entry) (int, int) { return e.Engine.Kept, unpinned(e) }),
		Truncated:   col.Mean(func(e figure.Entry) (int, int) { return e.Engine.ResultsDropped, unpinned(e) }),
		Dropped:     col.Mean(func(e figure.Entry) (int, int) { return e.Engine.CallsDropped, unpinned(e) }),
		Stages:      map[prune.Stage]int{},
	}
	for _, e := range col.Entries() {
		figures.Stages[e.Engine.StateStage]++
	}
	return figures
}
