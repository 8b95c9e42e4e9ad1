package table

import (
	"fmt"
	"math"
	"slices"
)

// A Chart has series against two axes that start at 0. Only HTML shows it.
type Chart struct {
	Title, XLabel string
	X, Y          Axis
	Series        []Series
}

// An Axis says what its values are.
type Axis int

// An axis of counts fits its data, and one of shares runs to 1.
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

// A drawing is a chart in the coordinates of its SVG.
type drawing struct {
	Title, XLabel  string
	Height         int
	XTicks, YTicks []tick
	Series         []drawnSeries
}

type tick struct {
	At   int
	Text string
}

type drawnSeries struct {
	Name, Line, Marks, Whiskers, Bars, Dash string
	Colour, KeyX, KeyY                      int
	Hollow                                  bool
}

// Shapes and dashes tell series apart without colour.
var (
	shapes = []string{
		"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.5 8h-9z", "m0-5l5 5l-5 5l-5-5z", "m0 5l4.5-8h-9z",
		"m5 0l-8 4.5v-9z", "m-5 0l8 4.5v-9z", "m-4-4.5h8l-8 9h8z",
	}
	dashes = []string{"none", "6 3", "2 3"}
)

// scale returns the ticks of an axis that runs between two coordinates, and the coordinate of any value.
func (a Axis) scale(most float64, from, to int) (ticks []tick, at func(float64) int) {
	if a == ShareAxis || most <= 0 {
		most = 1
	}
	step := math.Pow(10, math.Floor(math.Log10(most/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if most/step > 5 {
			step *= factor
		}
	}
	if a == CountAxis {
		step = max(step, 1)
	}
	steps := math.Ceil(most/step - 1e-9)
	at = func(x float64) int { return from + int(math.Round(float64(to-from)*x/(steps*step))) }
	for i := range int(steps) + 1 {
		x := float64(i) * step
		text := Rounded(&x)
		if a == ShareAxis {
			text = Percent(&x)
		} else if step >= 1000 && i > 0 {
			text = Rounded(new(x/1000)) + "k"
		}
		ticks = append(ticks, tick{at(x), text})
	}
	return ticks, at
}

// A palette numbers the names of a page's series, so that each looks the same in every chart.
type palette map[string]int

func (p palette) draw(c Chart) drawing {
	var mostX, mostY float64
	for _, s := range c.Series {
		for _, p := range s.Points {
			mostX = max(mostX, p.X)
			mostY = max(mostY, p.Y)
		}
	}
	d := drawing{Title: Escape(c.Title), XLabel: c.XLabel, Height: 315}
	var x, y func(float64) int
	d.XTicks, x = c.X.scale(mostX, 48, 420)
	d.YTicks, y = c.Y.scale(mostY, 270, 34)
	for _, s := range c.Series {
		i, known := p[s.name]
		if !known {
			i = len(p)
			p[s.name] = i
		}
		drawn := drawnSeries{Name: Escape(s.name), Colour: i % 6, Dash: dashes[i%len(dashes)], Hollow: i/len(shapes)%2 == 1}
		s.trace(&drawn, shapes[i%len(shapes)], x, y)
		if s.name != "" {
			// Each name gets a line of the key, below the chart.
			drawn.KeyX = 66
			drawn.KeyY = d.Height + 10
			d.Height += 20
			drawn.Marks += fmt.Sprintf("M54 %d%s", drawn.KeyY, shapes[i%len(shapes)])
		}
		d.Series = append(d.Series, drawn)
	}
	slices.Reverse(d.Series) // The first matters most, and so lies on top.
	return d
}

func (s *Series) trace(drawn *drawnSeries, shape string, x, y func(float64) int) {
	for i, p := range s.Points {
		if s.BarWidth > 0 {
			drawn.Bars += fmt.Sprintf("M%d %dV%dH%dV%[2]dz", x(p.X), y(0), y(p.Y), x(p.X+s.BarWidth))
			continue
		}
		command := "L"
		if i == 0 {
			command = "M"
		}
		drawn.Line += fmt.Sprintf("%s%d %d", command, x(p.X), y(p.Y))
		if !s.IsGuide {
			drawn.Marks += fmt.Sprintf("M%d %d%s", x(p.X), y(p.Y), shape)
		}
		if p.interval != nil {
			drawn.Whiskers += fmt.Sprintf("M%d %dV%d", x(p.X), y(p.interval[0]), y(p.interval[1]))
		}
	}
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
