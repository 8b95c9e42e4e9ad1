package estimator

import (
	"math"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/jstext"
)

// What the heuristic charges, in tenths of a token.
const (
	lettersPerToken = 6
	tokenTenths     = 10
	digitTenths     = 5
	symbolTenths    = 9
)

// maxTenthsLen is the longest text, in bytes, on which rounding is certain to
// drift by less than a tenth: 2^24 additions, each off by at most 2^-30.
const maxTenthsLen = 1 << 24

// Heuristic returns the plugins' estimate of the tokens in s. A run of ASCII
// letters costs one token for every six or part of six, an ASCII digit half a
// token, whitespace nothing, and any other UTF-16 unit 0.9. A lone surrogate or
// an invalid byte is one unit.
//
// The plugins add these costs in floating point and round up, so their rounding
// errors are part of the result: 100 full stops give 91.
func Heuristic(s string) int {
	// Integers are far quicker, and rounding errors only show when the true sum is whole.
	if len(s) <= maxTenthsLen {
		if tenths := sumTenths(s); tenths%tokenTenths != 0 {
			return tenths/tokenTenths + 1
		}
	}
	return int(math.Ceil(sumFloats(s)))
}

// sumFloats adds up the costs in s with the plugins' additions, in their order.
func sumFloats(s string) float64 {
	sum := 0.0
	for i := 0; i < len(s); {
		start := i
		switch b := s[i]; {
		case isLetter(b):
			for i < len(s) && isLetter(s[i]) {
				i++
			}
			sum += float64((i - start + lettersPerToken - 1) / lettersPerToken)
		case isDigit(b):
			for i < len(s) && isDigit(s[i]) {
				i++
			}
			sum += float64(i-start) * digitTenths / tokenTenths
		default:
			units, size := symbolUnits(s[i:])
			for range units {
				sum += float64(symbolTenths) / tokenTenths
			}
			i += size
		}
	}
	return sum
}

// sumTenths adds up the costs in s exactly.
func sumTenths(s string) int {
	var tenths, step uint64
	for i := 0; i < len(s); {
		if b := s[i]; b < utf8.RuneSelf {
			step = steps[b] >> (step & offsetMask)
			tenths += step >> offsetBits & costMask
			i++
			continue
		}
		units, size := symbolUnits(s[i:])
		tenths += uint64(units) * symbolTenths
		step = 0
		i += size
	}
	return int(tenths)
}

// The layout of one field of [steps].
const (
	offsetBits = 6
	offsetMask = 1<<offsetBits - 1
	costBits   = 4
	costMask   = 1<<costBits - 1
	stepBits   = offsetBits + costBits
)

// steps lets ASCII be charged without a branch. A character has six fields, one
// for each number of letters that the current token may already hold. A field
// has the character's cost above the offset of the next character's field.
var steps = func() (steps [256]uint64) {
	for b := range byte(utf8.RuneSelf) {
		for letters := range lettersPerToken {
			cost, next := 0, 0
			switch {
			case isLetter(b):
				next = (letters + 1) % lettersPerToken
				if letters == 0 {
					cost = tokenTenths
				}
			case isDigit(b):
				cost = digitTenths
			default:
				units, _ := symbolUnits(string(b))
				cost = units * symbolTenths
			}
			steps[b] |= uint64(cost<<offsetBits|next*stepBits) << (letters * stepBits)
		}
	}
	return steps
}()

// symbolUnits returns how many units the first character of s is charged for,
// given that it is no ASCII letter or digit, and its size in bytes.
func symbolUnits(s string) (units, size int) {
	r, size := jstext.DecodeRune(s)
	switch {
	case jstext.IsSpace(r):
		return 0, size
	case r > math.MaxUint16:
		return 2, size
	}
	return 1, size
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

func isDigit(b byte) bool { return b-'0' < 10 }
