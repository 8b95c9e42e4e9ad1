package diff

import (
	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
)

// A Figure is one metric of both arms.
type Figure struct {
	Metric string     `json:"metric"`
	Values [2]float64 `json:"values"`
	// Difference is B less A, paired by session. That of a count is for all sessions together.
	// It is nil for a flag whose figure is no sum over sessions.
	Difference *stats.Difference `json:"difference"`

	unit figure.Unit
}

func (f Figure) moved() bool { return f.Values[0] != f.Values[1] }

// The metrics that are picked out by name.
const (
	tokensMetric = "tokens_kept"
	recallMetric = "recall"
)

// metrics are the size of an output, what is in a drawer, and all that a gate watches.
var metrics = list.Filter(analysis.Metrics, func(m analysis.Metric) bool {
	return m.Gate != nil || m.Name == tokensMetric || m.Name == "recoverable"
})

// figuresOf returns the figures that both arms have.
func figuresOf(all armpair.Pair) (figures []Figure) {
	scored := all.Scored()
	add := func(m analysis.Metric, p armpair.Pair, isSum bool) {
		if values, known := p.Figures(m); known {
			figures = append(figures, Figure{m.Name, values, difference(m, p, isSum), m.Unit})
		}
	}
	for _, m := range metrics {
		switch {
		case m.Name == tokensMetric:
			m.Of = func(col figure.Column) *float64 { return col.Mean(figure.TokensKept) }
			add(m, sized(scored), false)
		case m.Gate != nil && m.Gate.CountsOutcomes:
			add(m, all, true)
		default:
			add(m, scored, m.Unit == figure.Count)
		}
	}
	add(armpair.Time, all.Timed(), false)
	return figures
}

// sized returns the cases over which a report gives the size of an output: those with a quiz, or all if none has one.
func sized(scored armpair.Pair) armpair.Pair {
	if quizzed := scored.Base.Quizzed(); quizzed.Len() > 0 {
		return scored.On(quizzed.Sessions...)
	}
	return scored
}

// difference pairs a metric by session. isSum is set if its figure is the sum over sessions, and not their mean.
func difference(m analysis.Metric, p armpair.Pair, isSum bool) *stats.Difference {
	if flag := risk.FlagNamed(m.Name); flag != nil && (flag.Longest || flag == risk.UnusedOutcome) {
		return nil
	}
	weight := 1.0
	if isSum {
		weight = float64(len(p.Base.Sessions))
	}
	var differences stats.Sample
	for _, session := range p.Base.Sessions {
		if values, known := p.On(session).Figures(m); known {
			differences.Add(session[0].Project, weight*(values[1]-values[0]))
		}
	}
	d := stats.Paired(differences)
	if d != nil && d.Interval != nil && m.Unit == figure.Share {
		// No two shares differ by more than 1, unless an output is larger than its past.
		d.Interval[0] = max(d.Interval[0], min(d.Mean, -1))
		d.Interval[1] = min(d.Interval[1], max(d.Mean, 1))
	}
	return d
}
