package table

import "slices"

// A Chart has series against two axes. Only HTML shows it.
type Chart struct {
	Title, XLabel string
	X, Y          Axis
	Series        []Series
}

// An Axis says what its values are.
type Axis int

// An axis of counts starts at 0 and fits its data. One of shares runs to 1, and if upright starts just below its data.
const (
	CountAxis Axis = iota
	ShareAxis
)

// A Series is drawn as a line with marks.
type Series struct {
	name   string
	Points []Point
	// BarWidth, if set, draws bars. IsGuide draws a line without marks.
	BarWidth float64
	IsGuide  bool
}

// A Point is one of a series.
type Point struct {
	X, Y     float64
	interval *[2]float64
}

// Add puts a point in the series of that name, if both its figures are known.
func (c *Chart) Add(name string, x, y *float64, interval *[2]float64) {
	if x == nil || y == nil {
		return
	}
	at := slices.IndexFunc(c.Series, func(s Series) bool { return s.name == name })
	if at < 0 {
		at = len(c.Series)
		c.Series = append(c.Series, Series{name: name})
	}
	c.Series[at].Points = append(c.Series[at].Points, Point{*x, *y, interval})
}
