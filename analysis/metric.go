package analysis

import (
	"slices"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/strategy"
)

// Figures are the metrics of one arm. Shares run from 0 to 1, and are means over sessions. What is unknown is nil.
type Figures struct {
	ReductionMessages *float64 `json:"reduction_messages"`
	ReductionChars    *float64 `json:"reduction_chars"`
	ReductionTokens   *float64 `json:"reduction_tokens"`
	// TokensKept is the size of an output in o200k tokens. TokensKeptQuizzed covers just the cases that have facts.
	TokensKept        *float64 `json:"tokens_kept"`
	TokensKeptQuizzed *float64 `json:"tokens_kept_quizzed"`
	// RemovableKept is the share of the tokens outside the floor that really stayed.
	RemovableKept *float64 `json:"removable_kept"`

	// Recall is the share of hindsight facts kept, with its 95% interval and the
	// lowest figure of any session. RecallCarried leaves out the facts that the agent fetched again.
	Recall         *float64    `json:"recall"`
	RecallInterval *[2]float64 `json:"recall_interval"`
	RecallWorst    *float64    `json:"recall_worst"`
	RecallCarried  *float64    `json:"recall_carried"`
	// Recoverable is the further share that is only in a drawer.
	Recoverable *float64 `json:"recoverable"`
	// ChangedFloor counts the cases in which prose or a pinned call was removed or changed.
	ChangedFloor *float64 `json:"changed_floor"`
	// RecallAtRisk covers the facts outside the floor. Like RemovableKept, it is nil unless ChangedFloor is 0.
	RecallAtRisk         *float64    `json:"recall_at_risk"`
	RecallAtRiskInterval *[2]float64 `json:"recall_at_risk_interval"`
	RecallPlanted        *float64    `json:"recall_planted"`
	RecallUser           *float64    `json:"recall_user"`

	// OversizedRequests counts the requests that Jev would refuse as too large, by an estimate of its tokenizer.
	OversizedRequests *float64 `json:"oversized_requests"`
}

// A Metric defines one figure for text, CSV, JSON and the gate.
type Metric struct {
	// Name is the one that CSV and the gate use, and Heading the one above a column of text.
	Name, Heading string
	Unit          figure.Unit
	// Of computes the figure, or returns nil if there is none. It is given the cases that have an output,
	// or all cases if the metric counts outcomes.
	Of func(figure.Column) *float64
	// Field returns the figure's place in a row, and so in JSON. It is nil if only the gate has the metric.
	Field func(*Figures) **float64
	// Gate is nil unless a gate watches the metric.
	Gate *figure.Rule

	// otherwise is shown in text and CSV if Field is nil.
	otherwise func(*Figures) *float64
}

// Metrics has every metric, in the order in which a gate checks them. A risk flag is a metric too.
var Metrics = append([]Metric{
	{
		Name: "failures", Unit: figure.Count, Of: countOf(figure.Entry.Failed),
		Gate: &figure.Rule{MayFall: true, CountsOutcomes: true},
	},
	{
		Name: "declines", Unit: figure.Count, Of: countOf(declined),
		Gate: &figure.Rule{MayFall: true, CountsOutcomes: true},
	},
	{
		Name: "reduction_tokens", Heading: "tokens", Of: meanOf(figure.TokensRemoved),
		Field: func(f *Figures) **float64 { return &f.ReductionTokens },
		Gate:  &figure.Rule{Group: "reduction", Tolerance: 0.002},
	},
	{
		Name: "reduction_chars", Heading: "chars", Of: meanOf(figure.CharsRemoved),
		Field: func(f *Figures) **float64 { return &f.ReductionChars },
		Gate:  &figure.Rule{Group: "reduction", Tolerance: 0.002},
	},
	{
		Name: "reduction_messages", Heading: "msgs", Of: meanOf(figure.MessagesRemoved),
		Field: func(f *Figures) **float64 { return &f.ReductionMessages },
	},
	{
		// This size covers the same cases as the recall beside it, or all if none has a quiz.
		Name: "tokens_kept", Heading: "tokens", Unit: figure.Tokens,
		Of:        func(col figure.Column) *float64 { return col.Quizzed().Mean(figure.TokensKept) },
		Field:     func(f *Figures) **float64 { return &f.TokensKeptQuizzed },
		otherwise: func(f *Figures) *float64 { return f.TokensKept },
	},
	{
		Name: "tokens_kept_all_cases", Unit: figure.Tokens, Of: meanOf(figure.TokensKept),
		Field: func(f *Figures) **float64 { return &f.TokensKept },
	},
	{
		Name:  "removable_kept",
		Of:    func(col figure.Column) *float64 { return col.IfFloorKept().Mean(figure.RemovableKept) },
		Field: func(f *Figures) **float64 { return &f.RemovableKept },
	},
	{
		Name: "recall", Heading: "recall", Of: meanOf(figure.Recall(figure.Needed)),
		Field: func(f *Figures) **float64 { return &f.Recall },
		Gate:  &figure.Rule{Group: "recalls", MayRise: true},
	},
	{
		Name: "recall_worst", Heading: "worst", Of: worstRecall,
		Field: func(f *Figures) **float64 { return &f.RecallWorst },
	},
	{
		Name: "recall_carried", Heading: "carried", Of: meanOf(figure.Recall(figure.Needed.Carried())),
		Field: func(f *Figures) **float64 { return &f.RecallCarried },
	},
	{
		Name: "recoverable", Heading: "drawer", Of: meanOf(figure.Graded(recall.Recoverable, figure.Needed)),
		Field: func(f *Figures) **float64 { return &f.Recoverable },
	},
	{
		Name: "recall_at_risk", Heading: "at risk",
		Of:    func(col figure.Column) *float64 { return atRiskRecalls(col, figure.Needed).Mean() },
		Field: func(f *Figures) **float64 { return &f.RecallAtRisk },
		Gate:  &figure.Rule{Group: "recalls", MayRise: true, Optional: true, NeedsFloor: true},
	},
	{
		// An arm that starts to change the floor has no at-risk recall left to check, so this fails a gate in its place.
		Name: "changed_floor", Unit: figure.Count,
		Of:    func(col figure.Column) *float64 { return new(float64(col.FloorChanges())) },
		Field: func(f *Figures) **float64 { return &f.ChangedFloor },
		Gate:  &figure.Rule{MayFall: true},
	},
	{
		Name: "recall_planted", Heading: "planted", Of: meanOf(figure.Recall(figure.From(recall.Planted))),
		Field: func(f *Figures) **float64 { return &f.RecallPlanted },
		Gate:  &figure.Rule{Group: "recalls", MayRise: true, Optional: true},
	},
	{
		Name: "recall_user", Heading: "yours", Of: meanOf(figure.Recall(figure.From(recall.User))),
		Field: func(f *Figures) **float64 { return &f.RecallUser },
		Gate:  &figure.Rule{Group: "recalls", MayRise: true, Optional: true},
	},
	{
		Name: "oversized_requests", Unit: figure.Count, Of: oversizedRequests,
		Field: func(f *Figures) **float64 { return &f.OversizedRequests },
		Gate:  &figure.Rule{MayFall: true},
	},
	{Name: "reader_right", Of: meanOf(figure.ReadAs(recall.Right, figure.Facts{})), Gate: &figure.Rule{Group: "reader", MayRise: true}},
	{Name: "reader_wrong", Of: meanOf(figure.ReadAs(recall.Wrong, figure.Facts{})), Gate: &figure.Rule{Group: "reader", MayFall: true}},
}, list.Map(risk.Flags, flagMetric)...)

func flagMetric(flag *risk.Flag) Metric {
	return Metric{
		Name: flag.Name, Unit: figure.Count,
		Of:   func(col figure.Column) *float64 { return col.Faults(flag) },
		Gate: &figure.Rule{Group: "flags", MayFall: true},
	}
}

// In returns the figure that text and CSV show for a row. The metric must have a Field.
func (m Metric) In(row *Row) *float64 {
	value := *m.Field(&row.Figures)
	if value == nil && m.otherwise != nil {
		return m.otherwise(&row.Figures)
	}
	return value
}

// figuresOf takes the cases that have an output.
func figuresOf(col figure.Column) (f Figures) {
	for _, m := range Metrics {
		if m.Field != nil {
			*m.Field(&f) = m.Of(col)
		}
	}
	f.RecallInterval = figure.ShareInterval(col.Ratios(figure.Recall(figure.Needed)))
	f.RecallAtRiskInterval = figure.ShareInterval(atRiskRecalls(col, figure.Needed))
	return f
}

func meanOf(m figure.Measure) func(figure.Column) *float64 {
	return func(col figure.Column) *float64 { return col.Mean(m) }
}

func countOf(test func(figure.Entry) bool) func(figure.Column) *float64 {
	return func(col figure.Column) *float64 { return new(float64(col.Count(test))) }
}

func declined(e figure.Entry) bool { return e.Outcome != strategy.Compacted && !e.Outcome.IsError() }

// oversizedRequests is nil unless every case has a count. Shards of an older run have none.
func oversizedRequests(col figure.Column) *float64 {
	if col.Len() == 0 {
		return nil
	}
	total := 0
	for _, e := range col.Entries() {
		if e.OversizedRequests == nil {
			return nil
		}
		total += *e.OversizedRequests
	}
	return new(float64(total))
}

func worstRecall(col figure.Column) *float64 {
	recalls := col.Ratios(figure.Recall(figure.Needed)).Values
	if len(recalls) == 0 {
		return nil
	}
	return new(slices.Min(recalls))
}

func atRiskRecalls(col figure.Column, chosen figure.Facts) stats.Sample {
	return col.IfFloorKept().Ratios(figure.Recall(chosen.AtRisk()))
}
