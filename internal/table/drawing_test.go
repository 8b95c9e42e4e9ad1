package table

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoTwoSeriesShareAStyle(t *testing.T) {
	styles := palette{}
	lines := map[string]bool{}
	marks := map[string]bool{}
	const series = 48
	for i := range series {
		s := styles.styleOf(fmt.Sprint(i))
		lines[fmt.Sprint(s.Colour, s.Dash)] = true
		marks[fmt.Sprint(s.Colour, s.shape, s.Hollow)] = true
	}
	assert.Len(t, lines, series)
	assert.Len(t, marks, series)
}

func TestEqualPointsAreDrawnSideBySide(t *testing.T) {
	chart := Chart{Y: ShareAxis}
	chart.Add("far", new(50_000.0), new(0.9), nil)
	for i := range 5 {
		chart.Add(fmt.Sprint(i), new(12_000.0), new(0.5), nil)
	}
	d := palette{}.draw(chart)
	assert.True(t, d.HasMovedMarks)
	assert.Equal(t, "40%", d.YTicks[0].Text)
	require.Len(t, d.marks, 6)
	for i, mark := range d.marks[1:] {
		assert.Equal(t, d.y(0.5), mark.Y)
		for _, other := range d.marks[:i+1] {
			assert.GreaterOrEqual(t, math.Abs(float64(mark.X-other.X)), float64(markRoom))
		}
	}
}
