// Package stats turns one figure for each session into a mean with its interval.
package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"gonum.org/v1/gonum/floats"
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

// TQuantile returns the quantile p of Student's t distribution, for a mean of n values.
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

// MinPairs is the fewest pairs with which a sign-flip test can reach [Alpha].
const MinPairs = 6

// A Difference summarises paired differences, one for each session.
type Difference struct {
	N int `json:"n"`
	// Projects is the number of projects by which the interval and the test are clustered, or 0 if they are not.
	Projects int     `json:"projects"`
	Mean     float64 `json:"mean"`
	// Interval is the 95% interval, or nil for a single pair.
	Interval *[2]float64 `json:"interval"`
	// P is the two-sided sign-flip p-value.
	P float64 `json:"p"`
	// Detectable is the least true difference that such pairs would show four times in five.
	Detectable *float64 `json:"detectable"`
	// Significant is set if there are enough pairs, and the interval and the test agree.
	Significant bool `json:"significant"`
}

// Paired summarises differences, or returns nil if there are none.
func Paired(differences Sample) *Difference {
	n := len(differences.Values)
	if n == 0 {
		return nil
	}
	c := differences.clusters()
	d := &Difference{N: n, Projects: c.projects, Mean: c.mean, P: signFlip(c.sums)}
	if n == 1 {
		return d
	}
	const power = 0.8
	e := c.estimate()
	d.Interval = e.interval()
	d.Detectable = new((e.t.Quantile(1-Alpha/2) + e.t.Quantile(power)) * e.standardError)
	d.Significant = n >= MinPairs && d.P <= Alpha && (d.Interval[0] > 0 || d.Interval[1] < 0)
	return d
}

// signFlip returns the share of sign patterns under which the sum of xs is at
// least as far from 0 as it is. That is exact for few values, sampled with a
// fixed seed for more, and from the normal limit for many.
func signFlip(xs []float64) float64 {
	const exactUpTo, sampledUpTo, samples = 13, 64, 1 << 13
	observed := math.Abs(floats.Sum(xs))
	norm := floats.Norm(xs, 2)
	if norm == 0 {
		return 1
	}
	if len(xs) > sampledUpTo {
		return 2 * distuv.UnitNormal.Survival(observed/norm)
	}
	random := rand.NewPCG(1, 1)
	patterns := samples
	if len(xs) <= exactUpTo {
		patterns = 1 << len(xs)
	}
	extreme := 0
	for pattern := range patterns {
		// Pattern 0 is the one observed, which a sampled test must count too.
		signs := uint64(pattern)
		if len(xs) > exactUpTo && pattern > 0 {
			signs = random.Uint64()
		}
		sum := 0.0
		for i, x := range xs {
			// Bit i of signs flips the sign bit of x.
			sum += math.Float64frombits(math.Float64bits(x) ^ signs>>i<<63)
		}
		if math.Abs(sum) >= observed-1e-9*norm {
			extreme++
		}
	}
	return float64(extreme) / float64(patterns)
}
