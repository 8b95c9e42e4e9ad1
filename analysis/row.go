package analysis

import (
	"time"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/jev"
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
		Errors:         tried.Count(func(e figure.Entry) bool { return e.Outcome.IsError() }),
		Outcomes:       map[strategy.Outcome]int{},
		Figures:        figuresOf(scored),
		Reader:         readerFigures(scored),
		ReaderFailures: scored.Count(func(e figure.Entry) bool { return e.ReaderFailed }),
		Engine:         engineFigures(scored),
		Latency:        latencyOf(scored),
	}
	for _, e := range tried.Entries() {
		row.Outcomes[e.Outcome]++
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

// ReaderFigures say how a model answered one source's questions, from an arm's outputs alone.
type ReaderFigures struct {
	Source recall.Source `json:"source"`
	Asked  int           `json:"asked"`
	// Right, Wrong and Abstained add up to 1. Wrong is the observed rate of hallucination.
	Right         float64     `json:"right"`
	RightInterval *[2]float64 `json:"right_interval"`
	Wrong         float64     `json:"wrong"`
	Abstained     float64     `json:"abstained"`
	// Agreement is the share of questions on which the reader and exact matching agree.
	Agreement float64 `json:"agreement"`
}

func readerFigures(col figure.Column) (all []ReaderFigures) {
	col = col.Where(func(e figure.Entry) bool { return e.Readings != "" })
	for _, source := range recall.Sources {
		chosen := figure.From(source)
		rights := col.Ratios(figure.ReadAs(recall.Right, chosen))
		if len(rights.Values) == 0 {
			continue
		}
		agrees := func(reading, grade byte) bool { return (reading == recall.Right) == (grade == recall.Kept) }
		figures := ReaderFigures{
			Source:        source,
			Right:         *rights.Mean(),
			RightInterval: figure.ShareInterval(rights),
			Wrong:         *col.Mean(figure.ReadAs(recall.Wrong, chosen)),
			Abstained:     *col.Mean(figure.ReadAs(recall.Abstained, chosen)),
			Agreement:     *col.Mean(figure.Answers(chosen, agrees)),
		}
		for _, e := range col.Entries() {
			_, asked := figure.ReadAs(recall.Right, chosen)(e)
			figures.Asked += asked
		}
		all = append(all, figures)
	}
	return all
}

// Latency is the time of one compaction.
type Latency struct {
	// Local is always measured.
	Local *Percentiles `json:"local_ms"`
	Asker *Percentiles `json:"asker_ms"`
	// AskerBasis is "measured", "modelled" or "recorded", or empty if there is no wait.
	AskerBasis string `json:"asker_basis,omitzero"`
}

// Percentiles summarise N times, in milliseconds.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	N   int     `json:"n"`
}

func latencyOf(col figure.Column) Latency {
	var local, asker []time.Duration
	for _, e := range col.Entries() {
		if e.Timing.Local > 0 {
			local = append(local, e.Timing.Local)
		}
		if e.Timing.Asker != nil {
			asker = append(asker, *e.Timing.Asker)
		}
	}
	latency := Latency{Local: percentiles(local), Asker: percentiles(asker)}
	switch evidence := optional.Value(col.Label.Evidence); {
	case len(asker) == 0:
	case hasHostsSummary(col.Label) || evidence == jev.Replayed || evidence == jev.Reused:
		latency.AskerBasis = "recorded"
	case evidence == jev.Simulated:
		latency.AskerBasis = "modelled"
	default:
		latency.AskerBasis = "measured"
	}
	return latency
}

func percentiles(times []time.Duration) *Percentiles {
	if len(times) == 0 {
		return nil
	}
	ms := list.Map(times, func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) })
	p := stats.Percentiles(ms, 0.5, 0.95)
	return &Percentiles{p[0], p[1], len(times)}
}
