package table

import (
	"fmt"
	"image"
	"math"
	"slices"
)

// The edges of the plot, in the coordinates of the SVG.
const (
	plotLeft   = 48
	plotRight  = 420
	plotTop    = 34
	plotBottom = 330
)

const (
	// markRoom is the least distance at which two marks do not touch.
	markRoom   = 13
	lineHeight = 20
)

// A drawing is a chart in the coordinates of its SVG.
type drawing struct {
	Title, XLabel  string
	Height         int
	XTicks, YTicks []tick
	Series         []drawnSeries
	// HasMovedMarks is set if any mark was moved off another.
	HasMovedMarks bool

	x, y  func(float64) int
	marks []image.Point
}

type tick struct {
	At   int
	Text string
}

// A drawnSeries has the SVG paths of a series, its part of the key included.
type drawnSeries struct {
	style
	Name                        string
	Line, Marks, Whiskers, Bars string
	KeyY                        int
}

// A style tells a series from the others, with or without colour.
type style struct {
	Colour colour
	Dash   string
	Hollow bool
	shape  string
}

// A colour has a shade for light paper and one for dark.
type colour struct{ Light, Dark string }

// The lengths of these lists differ, so that series of one colour differ in both dash and mark.
var (
	colours = []colour{
		{"#0b62a8", "#6cb8f5"}, {"#c25400", "#f5a25d"}, {"#00785a", "#4fd0a8"}, {"#b0308f", "#f09ad8"},
		{"#857800", "#e0d84a"}, {"#222222", "#f2f2f2"}, {"#d0182b", "#ff6b6b"}, {"#6a3fd0", "#a98bff"},
		{"#0093a8", "#3fe0f0"}, {"#6b4226", "#c0a080"}, {"#4c9410", "#8fd13f"}, {"#78808a", "#8f98a3"},
	}
	shapes = []string{
		"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.5 8h-9z", "m0-5l5 5l-5 5l-5-5z", "m0 5l4.5-8h-9z",
		"m5 0l-8 4.5v-9z", "m-5 0l8 4.5v-9z", "m-4-4.5h8l-8 9h8z",
	}
	dashes = []string{"none", "6 3", "2 3", "10 3", "8 3 2 3"}
)

// A palette numbers the names of a page's series, so that each looks the same in every chart.
type palette map[string]int

func (p palette) styleOf(name string) style {
	i, known := p[name]
	if !known {
		i = len(p)
		p[name] = i
	}
	return style{Colour: colours[i%len(colours)], Dash: dashes[i%len(dashes)], Hollow: i/len(shapes)%2 == 1, shape: shapes[i%len(shapes)]}
}

// scale returns the ticks of an axis that runs between two coordinates, and the coordinate of any value.
func (a Axis) scale(least, most float64, from, to int) (ticks []tick, at func(float64) int) {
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
		least = 0
	}
	last := math.Ceil(most/step - 1e-9)
	first := max(0, min(math.Floor(least/step), last-1))
	at = func(x float64) int { return from + int(math.Round(float64(to-from)*(x/step-first)/(last-first))) }
	for i := first; i <= last; i++ {
		x := i * step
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

// extent returns the largest x, and the range of y with its intervals.
func (c Chart) extent() (mostX, leastY, mostY float64) {
	leastY = math.Inf(1)
	for _, s := range c.Series {
		for _, p := range s.Points {
			mostX = max(mostX, p.X)
			mostY = max(mostY, p.Y)
			leastY = min(leastY, p.Y)
			if p.interval != nil {
				leastY = min(leastY, p.interval[0])
			}
		}
	}
	return mostX, leastY, mostY
}

func (p palette) draw(c Chart) drawing {
	d := drawing{Title: Escape(c.Title), XLabel: c.XLabel, Height: plotBottom + 45}
	mostX, leastY, mostY := c.extent()
	d.XTicks, d.x = c.X.scale(0, mostX, plotLeft, plotRight)
	d.YTicks, d.y = c.Y.scale(leastY, mostY, plotBottom, plotTop)
	for _, s := range c.Series {
		drawn := d.trace(s, p.styleOf(s.name))
		if s.name != "" {
			// Each name gets a line of the key, below the chart.
			drawn.KeyY = d.Height + lineHeight/2
			d.Height += lineHeight
			drawn.Marks += fmt.Sprintf("M%d %d%s", plotLeft, drawn.KeyY, drawn.shape)
			if len(s.Points) > 1 {
				drawn.Line += fmt.Sprintf("M%d %dh44", plotLeft-22, drawn.KeyY)
			}
		}
		d.Series = append(d.Series, drawn)
	}
	if d.HasMovedMarks {
		d.Height += lineHeight
	}
	slices.Reverse(d.Series) // The first matters most, and so lies on top.
	return d
}

func (d *drawing) trace(s Series, look style) drawnSeries {
	drawn := drawnSeries{style: look, Name: Escape(s.name)}
	for i, p := range s.Points {
		at := image.Pt(d.x(p.X), d.y(p.Y))
		if s.BarWidth > 0 {
			drawn.Bars += fmt.Sprintf("M%d %dV%dH%dV%[2]dz", at.X, plotBottom, at.Y, d.x(p.X+s.BarWidth))
			continue
		}
		command := "L"
		if i == 0 {
			command = "M"
		}
		drawn.Line += fmt.Sprintf("%s%d %d", command, at.X, at.Y)
		if s.IsGuide {
			continue
		}
		mark := d.placeMark(at)
		drawn.Marks += fmt.Sprintf("M%d %d%s", mark.X, mark.Y, look.shape)
		if mark != at {
			d.HasMovedMarks = true
			drawn.Whiskers += fmt.Sprintf("M%d %dH%d", at.X, at.Y, mark.X)
		}
		if p.interval != nil {
			drawn.Whiskers += fmt.Sprintf("M%d %dV%d", mark.X, d.y(p.interval[0]), d.y(p.interval[1]))
		}
	}
	return drawn
}

// placeMark returns the nearest place, at the height of a point, where its mark covers no other.
// If there is none close by, it returns the point itself.
func (d *drawing) placeMark(point image.Point) image.Point {
	for distance := range 3*markRoom + 1 {
		for _, shift := range []int{distance, -distance} {
			place := point.Add(image.Pt(shift, 0))
			touches := func(mark image.Point) bool {
				return math.Hypot(float64(mark.X-place.X), float64(mark.Y-place.Y)) < markRoom
			}
			if plotLeft <= place.X && place.X <= plotRight+markRoom && !slices.ContainsFunc(d.marks, touches) {
				d.marks = append(d.marks, place)
				return place
			}
		}
	}
	return point
}
