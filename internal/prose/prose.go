// Package prose writes numbers for people to read.
package prose

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Points is a share in whole percentage points. Only all and nothing show as 100 and 0.
func Points(share float64) string {
	switch rounded := math.Round(100 * share); {
	case rounded == 100 && share < 1:
		return ">99"
	case rounded == 0 && share > 0:
		return "<1"
	case rounded == 0:
		return "0"
	default:
		return fmt.Sprintf("%.0f", rounded)
	}
}

// Signed is a difference of shares in whole percentage points, with its sign.
func Signed(share float64) string {
	rounded := math.Round(100 * share)
	if rounded == 0 {
		return "0"
	}
	return fmt.Sprintf("%+.0f", rounded)
}

// SignedPoints is [Signed] with its unit.
func SignedPoints(share float64) string {
	if math.Abs(math.Round(100*share)) == 1 {
		return Signed(share) + " point"
	}
	return Signed(share) + " points"
}

// Count groups the digits of n in threes.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// About rounds a count to three significant digits.
func About(x float64) string {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(max(x, 1)))-2))
	return Count(int(math.Round(x/unit) * unit))
}

// Plural returns n and the noun, with an s unless n is 1.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Counts list some numbers of things, as in "2 files, 1 line".
type Counts []string

// Add lists n things, unless n is 0.
func (c *Counts) Add(n int, noun string) {
	if n > 0 {
		*c = append(*c, Plural(n, noun))
	}
}

func (c Counts) String() string { return strings.Join(c, ", ") }
