package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A chart has series against two axes that start at 0. Only HTML shows it.
type chart struct {
	title, xLabel string
	x, y          axis
	series        []series
}

// An axis of shares runs to 1 unless it fits; any other always fits its data.
type axis struct{ shares, fits bool }

type series struct {
	name   string
	points []point
	// barWidth, if set, draws bars. isGuide draws a plain line.
	barWidth float64
	isGuide  bool
}

type point struct {
	x, y     float64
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
func (a axis) scale(most float64, from, to int) (ticks []tick, at func(float64) int) {
	if a.shares && !a.fits || most <= 0 {
		most = 1
	}
	step := math.Pow(10, math.Floor(math.Log10(most/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if most/step > 5 {
			step *= factor
		}
	}
	if !a.shares {
		step = max(step, 1)
	}
	steps := math.Ceil(most/step - 1e-9)
	at = func(x float64) int { return from + int(math.Round(float64(to-from)*x/(steps*step))) }
	for i := range int(steps) + 1 {
		x := float64(i) * step
		text := rounded(&x)
		if a.shares {
			text = percent(&x)
		} else if step >= 1000 && i > 0 {
			text = rounded(new(x/1000)) + "k"
		}
		ticks = append(ticks, tick{at(x), text})
	}
	return ticks, at
}

// A palette numbers the names of a page's series, so that each looks the same in every chart.
type palette map[string]int

func (p palette) draw(c chart) drawing {
	var mostX, mostY float64
	for _, s := range c.series {
		for _, p := range s.points {
			mostX, mostY = max(mostX, p.x), max(mostY, p.y)
		}
	}
	d := drawing{Title: Escape(c.title), XLabel: c.xLabel, Height: 315}
	var x, y func(float64) int
	d.XTicks, x = c.x.scale(mostX, 48, 420)
	d.YTicks, y = c.y.scale(mostY, 270, 34)
	for _, s := range c.series {
		i, known := p[s.name]
		if !known {
			i, p[s.name] = len(p), len(p)
		}
		drawn := drawnSeries{Name: Escape(s.name), Colour: i % 6, Dash: dashes[i%len(dashes)], Hollow: i/len(shapes)%2 == 1}
		s.trace(&drawn, shapes[i%len(shapes)], x, y)
		if s.name != "" {
			drawn.KeyX, drawn.KeyY, d.Height = 66, d.Height+10, d.Height+20
			drawn.Marks += fmt.Sprintf("M54 %d%s", drawn.KeyY, shapes[i%len(shapes)])
		}
		d.Series = append(d.Series, drawn)
	}
	slices.Reverse(d.Series) // The first matters most, and so lies on top.
	return d
}

func (s *series) trace(drawn *drawnSeries, shape string, x, y func(float64) int) {
	var line, marks, whiskers, bars strings.Builder
	for i, p := range s.points {
		if s.barWidth > 0 {
			fmt.Fprintf(&bars, "M%d %dV%dH%dV%[2]dz", x(p.x), y(0), y(p.y), x(p.x+s.barWidth))
			continue
		}
		if fmt.Fprintf(&line, "%c%d %d", "ML"[min(i, 1)], x(p.x), y(p.y)); !s.isGuide {
			fmt.Fprintf(&marks, "M%d %d%s", x(p.x), y(p.y), shape)
		}
		if p.interval != nil {
			fmt.Fprintf(&whiskers, "M%d %dV%d", x(p.x), y(p.interval[0]), y(p.interval[1]))
		}
	}
	drawn.Line, drawn.Marks, drawn.Whiskers, drawn.Bars = line.String(), marks.String(), whiskers.String(), bars.String()
}

// add puts a point in the series of that name, if both its figures are known.
func (c *chart) add(name string, x, y *float64, interval *[2]float64) {
	if x == nil || y == nil {
		return
	}
	at := slices.IndexFunc(c.series, func(s series) bool { return s.name == name })
	if at < 0 {
		at, c.series = len(c.series), append(c.series, series{name: name})
	}
	c.series[at].points = append(c.series[at].points, point{*x, *y, interval})
}

// ifAny returns the chart, unless it is empty.
func (c *chart) ifAny() []chart {
	if len(c.series) == 0 {
		return nil
	}
	return []chart{*c}
}
