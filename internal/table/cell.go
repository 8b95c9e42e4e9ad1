package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/stats"
)

// None stands for a figure that is unknown or does not apply.
const None = "-"

// Escape makes text safe to print: a control character, which could drive the
// terminal or reorder what it shows, is spelled out.
func Escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Points writes a share in whole points, without the % sign.
func Points(share *float64) string { return strings.TrimSuffix(Percent(share), "%") }

// Percent writes a share.
func Percent(share *float64) string {
	if share == nil {
		return None
	}
	return prose.Points(*share) + "%"
}

// PercentWithInterval writes a share with its interval, if it has one.
func PercentWithInterval(share *float64, interval *[2]float64) string {
	if interval == nil {
		return Percent(share)
	}
	return fmt.Sprintf("%s [%.0f, %.0f]", Percent(share), 100*interval[0], 100*interval[1])
}

// Rounded writes a whole number.
func Rounded(x *float64) string {
	if x == nil {
		return None
	}
	return prose.Count(int(math.Round(*x)))
}

// Milliseconds writes a time, in seconds if it is long.
func Milliseconds(ms float64) string {
	switch {
	case ms >= 9950:
		return fmt.Sprintf("%.0f s", ms/1000)
	case ms >= 9.95:
		return prose.Count(int(math.Round(ms))) + " ms"
	case ms < 0.05:
		return "<0.1 ms"
	}
	return fmt.Sprintf("%.1f ms", ms)
}

// Difference writes a paired difference in points, behind a ? if there are too few pairs, and a ~ if it is within noise.
func Difference(d *stats.Difference) string { return DifferenceAs(d, prose.Signed) }

// DifferenceAs is [Difference] with a function that writes each number.
func DifferenceAs(d *stats.Difference, signed func(float64) string) string {
	text := fmt.Sprintf("? (n=%d)", d.N)
	if d.Interval != nil {
		text = fmt.Sprintf("%s [%s, %s] n=%d", signed(d.Mean), signed(d.Interval[0]), signed(d.Interval[1]), d.N)
		if d.N < stats.MinPairs {
			text = "? (" + text + ")"
		} else if !d.Significant {
			text = "~ (" + text + ")"
		}
	}
	return text
}

// Decimal writes a number to one decimal place.
func Decimal(x *float64) string {
	if x == nil {
		return None
	}
	if 0 < *x && *x < 0.05 {
		return "<0.1"
	}
	return fmt.Sprintf("%.1f", *x)
}

// Score writes a probability.
func Score(x *float64) string {
	if x == nil {
		return None
	}
	return fmt.Sprintf("%.2f", *x)
}
