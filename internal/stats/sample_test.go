package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/stats"
)

// unclustered returns a sample of sessions that have no project.
func unclustered(values ...float64) (s stats.Sample) {
	for _, value := range values {
		s.Add("", value)
	}
	return s
}

// byProject returns a sample with a project for each list of values.
func byProject(projects ...[]float64) (s stats.Sample) {
	for i, values := range projects {
		for _, value := range values {
			s.Add(strconv.Itoa(i), value)
		}
	}
	return s
}

func TestCopiesWithinAProjectAddNoCertainty(t *testing.T) {
	values := []float64{-1, 2, 3, 4, 5, 6}
	var projects [][]float64
	for _, value := range values {
		projects = append(projects, slices.Repeat([]float64{value}, 10))
	}
	once := stats.Paired(unclustered(values...))
	copied := stats.Paired(byProject(projects...))
	assert.Equal(t, 60, copied.N)
	assert.Equal(t, 6, copied.Projects)
	assert.InDeltaSlice(t, once.Interval[:], copied.Interval[:], 1e-9)
	assert.InDelta(t, *once.Detectable, *copied.Detectable, 1e-9)
	assert.InDelta(t, once.P, copied.P, 1e-12)
	assert.False(t, copied.Significant)
}

func TestFiveProjectsAreNotClustered(t *testing.T) {
	s := byProject([]float64{1, 2}, []float64{3, 4}, []float64{5}, []float64{6}, []float64{7})
	s.Add("", 8)
	assert.Equal(t, stats.Paired(unclustered(s.Values...)), stats.Paired(s))
	assert.Zero(t, stats.Paired(s).Projects)
}

func TestASessionWithNoProjectIsAClusterOfItsOwn(t *testing.T) {
	s := byProject([]float64{1, 2}, []float64{3}, []float64{4}, []float64{5}, []float64{6}, []float64{7})
	s.Add("", 8)
	s.Add("", 9)
	d := stats.Paired(s)
	assert.Equal(t, 6, d.Projects)
	assert.InDelta(t, 2.0/256, d.P, 1e-12)
}

// The mean over ten sessions is 2. It moves by 1 without the large project, and by 1/9 without any other, so the
// variance is 5/6 × (1 + 5/81). The degrees of freedom are (14/9)² / (86/81 + 830/6561) = 2.0364, for which t is 4.2298.
func TestUnequalProjectsWorkedOutOnPaper(t *testing.T) {
	s := byProject([]float64{1, 1, 1, 1, 1}, []float64{3}, []float64{3}, []float64{3}, []float64{3}, []float64{3})
	margin := 4.2298 * math.Sqrt(5.0/6*86/81)
	assert.InDeltaSlice(t, []float64{2 - margin, 2 + margin}, s.Interval()[:], 1e-3)
}

// simulate returns differences of variance 1 around a true mean. Those of one project have the given correlation.
func simulate(random *rand.Rand, sizes []int, correlation, mean float64) stats.Sample {
	projects := make([][]float64, len(sizes))
	for i, size := range sizes {
		shared := mean + math.Sqrt(correlation)*random.NormFloat64()
		for range size {
			projects[i] = append(projects[i], shared+math.Sqrt(1-correlation)*random.NormFloat64())
		}
	}
	return byProject(projects...)
}

// longTail has 100 sessions in 13 projects, of which the largest has a fifth.
var longTail = []int{20, 16, 14, 12, 10, 8, 6, 5, 3, 2, 2, 1, 1}

func TestFalseVerdictsOnClusteredData(t *testing.T) {
	// A true rate of 5% gives more than 6% in 2,000 trials about one time in fifty.
	const trials, allowed, correlation = 2000, 0.06, 0.3
	for name, sizes := range map[string][]int{
		"six projects":         {30, 12, 8, 5, 3, 2},
		"a long tail":          longTail,
		"one project has half": {50, 10, 10, 8, 6, 5, 4, 3, 2, 2},
		"many small projects":  slices.Concat([]int{60, 30, 20, 10, 10}, slices.Repeat([]int{4, 2, 1, 1}, 21)),
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var bySession, clustered, missed float64
			for range trials {
				s := simulate(random, sizes, correlation, 0)
				if stats.Paired(unclustered(s.Values...)).Significant {
					bySession++
				}
				d := stats.Paired(s)
				if d.Significant {
					clustered++
				}
				if d.Interval[0] > 0 || d.Interval[1] < 0 {
					missed++
				}
			}
			t.Logf("false verdicts: %.1f%% unclustered, %.1f%% clustered; the interval misses %.1f%%",
				100*bySession/trials, 100*clustered/trials, 100*missed/trials)
			assert.Greater(t, bySession/trials, 0.25)
			assert.LessOrEqual(t, clustered/trials, stats.Alpha)
			assert.LessOrEqual(t, missed/trials, allowed)
		})
	}
}

func TestATrueDifferenceIsStillFound(t *testing.T) {
	const trials = 500
	random := rand.New(rand.NewPCG(1, 2))
	found := 0.0
	for range trials {
		if stats.Paired(simulate(random, longTail, 0.3, 0.8)).Significant {
			found++
		}
	}
	assert.Greater(t, found/trials, 0.8)
}
