package scores

import (
	"math"

	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/table"
)

func histogramChart(q namedQuality) table.Chart {
	bars := table.Series{BarWidth: 0.01}
	for level, n := range q.Histogram {
		if n > 0 {
			bars.Points = append(bars.Points, table.Point{X: float64(min(level, 99)) / 100, Y: float64(n)})
		}
	}
	return table.Chart{Title: "Calls at each " + q.name + " score", XLabel: "score", X: table.ShareAxis, Series: []table.Series{bars}}
}

func reliabilityChart(r *calibrate.Report) table.Chart {
	c := table.Chart{Title: "Share needed; true probabilities lie on the diagonal", XLabel: "mean score", X: table.ShareAxis, Y: table.ShareAxis}
	for _, q := range questions(r) {
		for _, bin := range q.Bins {
			c.Add(q.name, &bin.MeanScore, new(float64(bin.Needed)/float64(bin.Calls)), nil)
		}
	}
	c.Series = append(c.Series, table.Series{Points: []table.Point{{}, {X: 1, Y: 1}}, IsGuide: true})
	return c
}

func slidersOf(r *calibrate.Report) *table.Sliders {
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
	points := list.Map(r.Sweep, func(p calibrate.Point) [3]int {
		return [3]int{thousandths(&p.Reduction), thousandths(p.Miss), thousandths(p.MissBound)}
	})
	return &table.Sliders{Result: thousandths(&start.Result) / 10, Call: thousandths(&start.Call) / 10, Points: points}
}
