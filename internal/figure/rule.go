package figure

import "math"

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
