package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// MinProjects is the fewest projects by which a sample is clustered. With fewer, no test of whole projects could reach [Alpha].
const MinProjects = MinPairs

// A Sample has one value for each session, with the session's project. The zero value is empty.
//
// Sessions of one project are alike. So with [MinProjects] or more, intervals and tests take each project as
// one cluster, and each session with no project as another. With fewer, every session is a cluster.
type Sample struct {
	Values   []float64
	projects []string
}

// Add appends a session's value. project is empty if it is unknown.
func (s *Sample) Add(project string, value float64) {
	s.Values = append(s.Values, value)
	s.projects = append(s.projects, project)
}

// Minus returns each value less that of other, which must have the same sessions in the same order.
func (s Sample) Minus(other Sample) Sample {
	s.Values = floats.SubTo(make([]float64, len(s.Values)), s.Values, other.Values)
	return s
}

// Mean returns the mean over sessions, or nil if there are none.
func (s Sample) Mean() *float64 { return Mean(s.Values) }

// Interval returns the 95% interval for the mean, or nil if there are fewer than two sessions.
func (s Sample) Interval() *[2]float64 {
	if len(s.Values) < 2 {
		return nil
	}
	return s.clusters().estimate().interval()
}

// clusters are the parts of a sample that count as independent.
type clusters struct {
	// sums has the total of each cluster's values, and sizes its number of sessions.
	sums, sizes []float64
	mean        float64
	// projects is 0 if the sample has too few to be clustered by them.
	projects int
}

func (s Sample) clusters() clusters {
	c := clusters{mean: stat.Mean(s.Values, nil)}
	positions := map[string]int{}
	for i, project := range s.projects {
		at, seen := positions[project]
		if !seen {
			at = len(c.sums)
			c.sums = append(c.sums, 0)
			c.sizes = append(c.sizes, 0)
		}
		if project != "" {
			positions[project] = at
		}
		c.sums[at] += s.Values[i]
		c.sizes[at]++
	}
	if len(positions) < MinProjects {
		return clusters{sums: s.Values, sizes: slices.Repeat([]float64{1}, len(s.Values)), mean: c.mean}
	}
	c.projects = len(positions)
	return c
}

// An estimate is a mean with its standard error, and the distribution of its error in that unit.
type estimate struct {
	mean, standardError float64
	t                   distuv.StudentsT
}

// estimate takes the standard error from the jackknife (CR3): how far the mean moves when each cluster is left out.
// Sessions that are not clustered get the usual t interval. There must be two clusters or more.
func (c clusters) estimate() estimate {
	sessions := floats.Sum(c.sizes)
	if c.projects == 0 {
		return estimate{c.mean, stat.StdErr(stat.StdDev(c.sums, nil), sessions), distuv.StudentsT{Sigma: 1, Nu: sessions - 1}}
	}
	moves := make([]float64, len(c.sums))
	for i, size := range c.sizes {
		moves[i] = (c.sums[i] - size*c.mean) / (sessions - size)
	}
	n := float64(len(moves))
	return estimate{
		mean:          c.mean,
		standardError: math.Sqrt((n-1)/n) * floats.Norm(moves, 2),
		t:             distuv.StudentsT{Sigma: 1, Nu: c.degreesOfFreedom()},
	}
}

// degreesOfFreedom is Satterthwaite's approximation for the jackknife's variance, as in Bell and McCaffrey's method.
// It is one less than the number of clusters if they are of one size, and falls towards 1 as one of them outweighs the rest.
func (c clusters) degreesOfFreedom() float64 {
	sessions := floats.Sum(c.sizes)
	// For independent sessions the covariance of the moves is proportional to a matrix M, which has each cluster's odds
	// on its diagonal, and minus the product of two clusters' odds elsewhere. The result is trace(M)² / trace(M²).
	var trace, traceOfSquare, earlier float64
	for _, size := range c.sizes {
		odds := size / (sessions - size)
		trace += odds
		traceOfSquare += odds * odds * (1 + 2*earlier)
		earlier += odds * odds
	}
	return trace * trace / traceOfSquare
}

func (e estimate) interval() *[2]float64 {
	margin := e.t.Quantile(1-Alpha/2) * e.standardError
	return &[2]float64{e.mean - margin, e.mean + margin}
}
