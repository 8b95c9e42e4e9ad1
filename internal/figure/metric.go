package figure

import (
	"math"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
)

// A Measure gives one case's part of a ratio.
type Measure func(Entry) (numerator, denominator int)

// MessagesRemoved measures the share of a past's messages that was removed.
func MessagesRemoved(e Entry) (int, int) { return e.Past.Messages - e.Output.Messages, e.Past.Messages }

// CharsRemoved measures the share of its characters.
func CharsRemoved(e Entry) (int, int) { return e.Past.Chars - e.Output.Chars, e.Past.Chars }

// TokensRemoved measures the share of its tokens.
func TokensRemoved(e Entry) (int, int) { return e.Past.Tokens - e.Output.Tokens, e.Past.Tokens }

// TokensKept measures the size of an output.
func TokensKept(e Entry) (int, int) { return e.Output.Tokens, 1 }

// RemovableKept measures what a budget limits: the share of the tokens outside the floor that stayed.
func RemovableKept(e Entry) (int, int) {
	return e.Output.Tokens - e.Floor.Tokens, e.Past.Tokens - e.Floor.Tokens
}

// Recall measures the share of the chosen facts that was kept.
func Recall(chosen Facts) Measure { return Graded(recall.Kept, chosen) }

// Graded measures the share of the chosen facts that has a grade.
func Graded(grade byte, chosen Facts) Measure {
	return func(e Entry) (graded, asked int) {
		for i := range chosen.in(e.Case) {
			asked++
			if e.Grades[i] == grade {
				graded++
			}
		}
		return graded, asked
	}
}

// ReadAs measures the share of a reader's answers about the chosen facts that has one letter, such as [recall.Right].
func ReadAs(letter byte, chosen Facts) Measure {
	return Answers(chosen, func(reading, _ byte) bool { return reading == letter })
}

// Answers measures the share of a reader's answers about the chosen facts that pass a test.
func Answers(chosen Facts, test func(reading, grade byte) bool) Measure {
	return func(e Entry) (passed, asked int) {
		for i, reading := range []byte(e.Readings) {
			if reading == recall.NotAsked || !chosen.has(e.classes[i], &e.Facts[i]) {
				continue
			}
			asked++
			if test(reading, e.Grades[i]) {
				passed++
			}
		}
		return passed, asked
	}
}

// ShareInterval is the 95% interval, cut to the range that a share can have.
func ShareInterval(shares stats.Sample) *[2]float64 {
	interval := shares.Interval()
	if interval != nil {
		interval[0] = max(interval[0], 0)
		interval[1] = min(interval[1], 1)
	}
	return interval
}

// A Unit says how a metric is written.
type Unit int

// The units.
const (
	Share Unit = iota
	Count
	Tokens
)

// A Rule says how a gate watches a metric.
type Rule struct {
	// Group is a name that sets several metrics at once.
	Group string
	// MayRise and MayFall allow any change in that direction. Tolerance is the default limit on other changes.
	MayRise, MayFall bool
	Tolerance        float64
	// CountsOutcomes is set if cases with no output count too.
	CountsOutcomes bool
	// Optional is set if a corpus or an arm may well have no such figure.
	Optional bool
	// NeedsFloor is set if an arm that changed the floor has no such figure.
	NeedsFloor bool
}

// Worsening returns how far a figure has moved in a direction that is not allowed.
func (r *Rule) Worsening(base, now float64) float64 {
	switch {
	case r.MayRise:
		return base - now
	case r.MayFall:
		return now - base
	}
	return math.Abs(now - base)
}
