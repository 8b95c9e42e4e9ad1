package bench

import (
	"iter"
	"slices"

	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/strategy"
)

// A Row is one arm's figures. Shares run from 0 to 1, and are means over
// transcripts. What is unknown is nil.
type Row struct {
	Label
	// Cases and Transcripts count those with an output; the transcripts of one session count as one. Errors counts the cases that failed.
	Cases       int                      `json:"cases"`
	Transcripts int                      `json:"transcripts"`
	Errors      int                      `json:"errors"`
	Outcomes    map[strategy.Outcome]int `json:"outcomes"`

	ReductionMessages *float64 `json:"reduction_messages"`
	ReductionChars    *float64 `json:"reduction_chars"`
	ReductionTokens   *float64 `json:"reduction_tokens"`
	// TokensKept is the size of an output in o200k tokens, and TokensKeptQuizzed
	// the same over just the cases that have facts.
	TokensKept        *float64 `json:"tokens_kept"`
	TokensKeptQuizzed *float64 `json:"tokens_kept_quizzed"`
	// RemovableKept is the share of the tokens outside the floor that really stayed.
	RemovableKept *float64 `json:"removable_kept"`

	// Recall is the share of hindsight facts kept, with its 95% interval and the
	// lowest figure of any transcript. RecallCarried leaves out refetched facts.
	Recall         *float64    `json:"recall"`
	RecallInterval *[2]float64 `json:"recall_interval"`
	RecallWorst    *float64    `json:"recall_worst"`
	RecallCarried  *float64    `json:"recall_carried"`
	// Recoverable is the further share that is only in a drawer.
	Recoverable *float64 `json:"recoverable"`
	// ChangedFloor counts the cases in which prose or a pinned call was removed or changed.
	ChangedFloor int `json:"changed_floor"`
	// RecallAtRisk covers the facts outside the floor. Like RemovableKept, it is nil unless ChangedFloor is 0.
	RecallAtRisk         *float64    `json:"recall_at_risk"`
	RecallAtRiskInterval *[2]float64 `json:"recall_at_risk_interval"`
	RecallPlanted        *float64    `json:"recall_planted"`
	RecallUser           *float64    `json:"recall_user"`
	// Versus compares the arm with another on the cases that they share.
	Versus *Comparison `json:"versus"`

	// Reader has figures for each source, if a model sat the quiz. ReaderFailures counts the outputs on which it failed.
	Reader         []ReaderFigures `json:"reader,omitempty"`
	ReaderFailures int             `json:"reader_failures,omitzero"`

	Engine  *EngineFigures `json:"engine"`
	Latency Latency        `json:"latency"`
	// Risks counts faults by flag, over all cases. It is nil if there was no output, and lacks any flag that the run did not check.
	Risks risk.Counts `json:"risks"`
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

// row summarises one arm over the cases of a view that it was tried on.
func (v view) row(label Label) Row {
	arm := label.Key()
	scored := v.scoredBy(arm)
	col := scored.scores(arm)
	row := Row{Label: label, Cases: size(col), Transcripts: len(col)}
	row.ReductionMessages, row.ReductionChars, row.ReductionTokens = col.mean(messagesRemoved), col.mean(charsRemoved), col.mean(tokensRemoved)
	row.TokensKept, row.TokensKeptQuizzed = col.mean(tokensKept), scored.asking(from(scored.mainSource())).scores(arm).mean(tokensKept)
	if recalls := col.ratios(recallOf(needed)); len(recalls) > 0 {
		row.Recall, row.RecallInterval, row.RecallWorst = stats.Mean(recalls), shareInterval(recalls), new(slices.Min(recalls))
	}
	row.RecallCarried = col.mean(recallOf(needed.carried()))
	row.RecallPlanted, row.RecallUser = col.mean(recallOf(from(recall.Planted))), col.mean(recallOf(from(recall.User)))
	atRisk := col.atRiskRecalls(needed)
	row.RecallAtRisk, row.RecallAtRiskInterval = stats.Mean(atRisk), shareInterval(atRisk)
	row.ChangedFloor = col.floorChanges()
	if row.ChangedFloor == 0 {
		row.RemovableKept = col.mean(removableKept)
	}
	row.addRecords(v.eachRecords(arm), v.checkedFlags())
	return row
}

// addRecords adds the figures that need whole records. It reads them in one pass, and holds on to few.
func (row *Row) addRecords(byTranscript iter.Seq[[]entry], flags []*risk.Flag) {
	var times timings
	var recoverable []float64
	var asking, read column
	faults, inDrawer := newFaultCount(flags...), graded(recall.Recoverable, needed)
	row.Outcomes = map[strategy.Outcome]int{}
	for entries := range byTranscript {
		for _, e := range entries {
			if row.Outcomes[e.record.Outcome]++; e.record.Outcome.IsError() {
				row.Errors++
			} else if e.hasOutput {
				times.add(e.record.Timing)
				faults.add(e.record)
			}
		}
		scored := column{entries}.where(func(r *Record) bool { return r.Outcome.HasOutput() })
		recoverable = append(recoverable, scored.ratios(inDrawer)...)
		asking = append(asking, scored.where(func(r *Record) bool { return r.Engine != nil && r.Engine.Requests > 0 })...)
		read = append(read, scored.where(func(r *Record) bool { return r.Readings != "" || r.ReaderFailed })...)
	}
	row.Recoverable, row.Engine, row.Latency = stats.Mean(recoverable), asking.engineFigures(), times.latency(&row.Label)
	if row.Reader, row.ReaderFailures = read.readerFigures(); row.Cases > 0 {
		row.Risks = faults.total(&row.Label).Of(flags)
	}
}

// rows summarises several arms, as many at once as there are processors.
func (v view) rows(labels []Label) []Row {
	rows := make([]Row, len(labels))
	parallel.Each(len(labels), func(i int) { rows[i] = v.row(labels[i]) })
	return rows
}

// shareInterval is the t interval, cut to the range that a share can have.
func shareInterval(shares []float64) *[2]float64 {
	interval := stats.Interval(shares)
	if interval != nil {
		interval[0], interval[1] = max(interval[0], 0), min(interval[1], 1)
	}
	return interval
}

// engineFigures is for the records of cases that asked.
func (col column) engineFigures() *EngineFigures {
	if len(col) == 0 {
		return nil
	}
	perCase := func(count func(*prune.Stats) int) *float64 {
		return col.mean(func(e entry) (int, int) { return count(e.record.Engine), 1 })
	}
	perCall := func(count func(*prune.Stats) int) *float64 {
		return col.mean(func(e entry) (int, int) {
			return count(e.record.Engine), e.record.Engine.Calls - e.record.Engine.Pinned
		})
	}
	figures := &EngineFigures{
		StateTokens: perCase(func(s *prune.Stats) int { return s.StateTokens }),
		Requests:    perCase(func(s *prune.Stats) int { return s.Requests }),
		Kept:        perCall(func(s *prune.Stats) int { return s.Kept }),
		Truncated:   perCall(func(s *prune.Stats) int { return s.ResultsDropped }),
		Dropped:     perCall(func(s *prune.Stats) int { return s.CallsDropped }),
		Stages:      map[prune.Stage]int{},
	}
	for _, e := range col.entries() {
		figures.Stages[e.record.Engine.StateStage]++
	}
	return figures
}
