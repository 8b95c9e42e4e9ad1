// Package stats turns one figure for each transcript into a mean with an honest interval.
package stats

import (
	"math"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the chance of error that intervals and tests accept, both sides together.
const Alpha = 0.05

// Mean returns the mean of xs, or nil if there are none.
func Mean(xs []float64) *float64 {
	if len(xs) == 0 {
		return nil
	}
	return new(stat.Mean(xs, nil))
}

// Interval returns the 95% t interval for the mean of xs, or nil if there are fewer than two.
func Interval(xs []float64) *[2]float64 {
	if len(xs) < 2 {
		return nil
	}
	mean := stat.Mean(xs, nil)
	margin := TQuantile(1-Alpha/2, len(xs)) * standardError(xs)
	return &[2]float64{mean - margin, mean + margin}
}

func standardError(xs []float64) float64 { return stat.StdDev(xs, nil) / math.Sqrt(float64(len(xs))) }

// TQuantile returns how many standard errors above a mean of n values the true mean lies under, with chance p.
func TQuantile(p float64, n int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(p)
}

// Percentiles returns, for each p from 0 to 1, the least of xs that has that
// share of them at or below it. xs must not be empty.
func Percentiles(xs []float64, ps ...float64) []float64 {
	sorted := slices.Clone(xs)
	slices.Sort(sorted)
	return list.Map(ps, func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) })
}

// Median returns the 50th percentile, or nil if there are no values.
func Median(xs []float64) *float64 {
	if len(xs) == 0 {
		return nil
	}
	return &Percentiles(xs, 0.5)[0]
}
