package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/stats"
)

// none stands for a figure that is unknown or does not apply.
const none = "-"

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

func percent(share *float64) string {
	if share == nil {
		return none
	}
	return prose.Points(*share) + "%"
}

func percentWithInterval(share *float64, interval *[2]float64) string {
	if interval == nil {
		return percent(share)
	}
	return fmt.Sprintf("%s [%.0f, %.0f]", percent(share), 100*interval[0], 100*interval[1])
}

func rounded(x *float64) string {
	if x == nil {
		return none
	}
	return count(int(math.Round(*x)))
}

func milliseconds(ms float64) string {
	switch {
	case ms >= 9950:
		return fmt.Sprintf("%.0f s", ms/1000)
	case ms >= 9.95:
		return count(int(math.Round(ms))) + " ms"
	case ms < 0.05:
		return "<0.1 ms"
	}
	return fmt.Sprintf("%.1f ms", ms)
}

var count, plural, signed = prose.Count, prose.Plural, prose.Signed

// unequal marks a comparison of outputs whose sizes differ.
const unequal = "*"

// versus shows a paired difference in points, behind a ~ if it cannot be told from noise.
func versus(c *bench.Comparison) string {
	if c == nil {
		return ""
	}
	if !c.EqualSize {
		return unequal + " " + difference(&c.Difference)
	}
	return difference(&c.Difference)
}

func difference(d *stats.Difference) string {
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

// orZero returns what p points to, or the zero value.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func decimal(x *float64) string {
	if x == nil {
		return none
	}
	if 0 < *x && *x < 0.05 {
		return "<0.1"
	}
	return fmt.Sprintf("%.1f", *x)
}

func score(x *float64) string {
	if x == nil {
		return none
	}
	return fmt.Sprintf("%.2f", *x)
}
