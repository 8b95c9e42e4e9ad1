package stats_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/stats"
)

// The mean is 3, the standard error is sqrt(2.5/5), and tables give t = 2.7764 for 4 degrees of freedom.
func TestInterval(t *testing.T) {
	assert.InDeltaSlice(t, []float64{1.0368, 4.9632}, unclustered(1, 2, 3, 4, 5).Interval()[:], 1e-4)
	assert.Nil(t, unclustered(1).Interval())
	assert.Nil(t, stats.Mean(nil))
}

func TestPercentiles(t *testing.T) {
	assert.Equal(t, []float64{1, 2, 4}, stats.Percentiles([]float64{4, 1, 3, 2}, 0, 0.5, 0.95))
}

func TestSignFlip(t *testing.T) {
	// Of the 64 patterns, only all plus and all minus are as extreme as six of one sign.
	six := stats.Paired(unclustered(1, 2, 3, 4, 5, 6))
	assert.InDelta(t, 2.0/64, six.P, 1e-12)
	assert.True(t, six.Significant)
	assert.InDelta(t, 4.0/64, stats.Paired(unclustered(-1, 2, 3, 4, 5, 6)).P, 1e-12)
	assert.False(t, stats.Paired(unclustered(1, 1.1, 1.2, 1.3, 1.4)).Significant)
	assert.InDelta(t, 1, stats.Paired(unclustered(make([]float64, 9)...)).P, 0)
}

// With equal sizes the test is a binomial one: tables give 0.0414 for 15 of 20, and 0.0455 is the normal tail at 2.
func TestSignFlipOfMany(t *testing.T) {
	signs := func(plus, minus int) stats.Sample {
		return unclustered(slices.Concat(slices.Repeat([]float64{1}, plus), slices.Repeat([]float64{-1}, minus))...)
	}
	assert.InDelta(t, 0.0414, stats.Paired(signs(15, 5)).P, 0.007)
	assert.InDelta(t, 0.0455, stats.Paired(signs(60, 40)).P, 1e-4)
}
