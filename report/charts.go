package report

import (
	"math"
	"slices"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/calibrate"
)

var shares = axis{shares: true}

func (l legend) seriesName(row *bench.Row) string {
	name := l.family(&row.Label)
	if row.Budget == nil && row.Role == bench.Pruner {
		name += " as shipped"
	}
	if row.Asker != nil {
		name += ", " + l.answers(&row.Label)
	}
	return name
}

func summaryCharts(at *bench.AtSummaries, l legend) []chart {
	if at == nil {
		return nil
	}
	c := chart{title: "Recall against size, with 95% intervals", xLabel: "o200k tokens kept", y: shares}
	// One free rule and one oracle are enough to judge by.
	curves := where(at.ByBudget, func(row *bench.Row) bool {
		return row.Role == bench.Pruner || row.Strategy == "recency" || row.Strategy == "oracle"
	})
	for _, row := range slices.Concat(at.Rows, curves) {
		c.add(l.seriesName(&row), row.TokensKeptQuizzed, row.Recall, row.RecallInterval)
	}
	return c.ifAny()
}

func frontierCharts(s *bench.Summary, l legend) []chart {
	c := chart{title: "At-risk recall against size, with 95% intervals", xLabel: "o200k tokens kept", y: shares}
	for _, panel := range s.Frontier {
		for _, row := range panel.Rows {
			c.add(l.seriesName(&row), row.TokensKept, row.RecallAtRisk, row.RecallAtRiskInterval)
		}
	}
	return c.ifAny()
}

func histogramCharts(r *calibrate.Report) []chart {
	return mapped(questions(r), func(q question) chart {
		bars := series{barWidth: 0.01}
		for level, n := range q.Histogram {
			if n > 0 {
				bars.points = append(bars.points, point{x: float64(min(level, 99)) / 100, y: float64(n)})
			}
		}
		return chart{title: "Calls at each " + q.name + " score", xLabel: "score", x: shares, series: []series{bars}}
	})
}

func reliabilityCharts(r *calibrate.Report) []chart {
	c := chart{title: "Share needed; true probabilities lie on the diagonal", xLabel: "mean score", x: shares, y: shares}
	for _, q := range questions(r) {
		for _, bin := range q.Bins {
			c.add(q.name, &bin.MeanScore, new(float64(bin.Needed)/float64(bin.Calls)), nil)
		}
	}
	c.series = append(c.series, series{points: []point{{}, {x: 1, y: 1}}, isGuide: true})
	return []chart{c}
}

func slidersOf(r *calibrate.Report) *sliders {
	thousandths := func(share *float64) int {
		if share == nil {
			return -1
		}
		return max(int(math.Round(1000**share)), 0)
	}
	start := r.Current
	if r.Recommendation != nil {
		start = r.Recommendation.Thresholds
	}
	return &sliders{thousandths(&start.Result) / 10, thousandths(&start.Call) / 10, mapped(r.Sweep, func(p calibrate.Point) [3]int {
		return [3]int{thousandths(&p.Reduction), thousandths(p.Miss), thousandths(p.MissBound)}
	})}
}

func decayCharts(arm *bench.ArmRounds) []chart {
	c := chart{title: "Decay over rounds", xLabel: "round", y: shares}
	for i, m := range arm.ByRound {
		c.add("share freed", new(float64(i+1)), new(max(*m.Freed, 0)), nil)
		c.add("recall", new(float64(i+1)), m.Recall, nil)
	}
	return c.ifAny()
}
