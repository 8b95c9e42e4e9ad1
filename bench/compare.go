package bench

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
)

// sizeTolerance is the share by which two mean sizes may differ and count as equal.
const sizeTolerance = 0.05

// A Difference summarises one paired difference for each of N sessions: its Mean, 95% Interval and sign-flip P,
// whether it is Significant, and the least that would be Detectable.
type Difference = stats.Difference

// A Comparison sets two arms side by side on the cases that both have an output
// and a quiz for. Pairs give the first arm's figure, then the second's.
type Comparison struct {
	Arms [2]string `json:"arms"`
	// Source and AtRisk say which facts count.
	Source recall.Source `json:"source"`
	AtRisk bool          `json:"at_risk"`
	Cases  int           `json:"cases"`

	Recall    [2]float64 `json:"recall"`
	Tokens    [2]float64 `json:"tokens_kept"`
	EqualSize bool       `json:"equal_size"`
	// Difference is the first arm's recall less the second's, over sessions.
	Difference Difference `json:"difference"`
	// CarriedDifference is its mean without refetched facts, or nil if all were refetched.
	CarriedDifference *float64 `json:"carried_difference"`

	view view
	// differences has one for each session of view.
	differences []float64
}

// compare returns the comparison of two arms, or nil if they share no quiz.
// It keeps to facts at risk if asked to and if both arms keep the floor.
func (v view) compare(first, second string, preferAtRisk bool) *Comparison {
	v = v.scoredBy(first, second)
	c := &Comparison{Arms: [2]string{first, second}, Source: v.mainSource()}
	chosen := from(c.Source)
	if c.AtRisk = preferAtRisk && v.scores(first).keepsFloor() && v.scores(second).keepsFloor(); c.AtRisk {
		chosen = chosen.atRisk()
	}
	if v = v.asking(chosen); len(v) == 0 {
		return nil
	}
	c.view, c.Cases = v, size(v)
	columns := [2]column{v.scores(first), v.scores(second)}
	differences := func(chosen factFilter) []float64 {
		firsts := columns[0].ratios(recallOf(chosen))
		floats.Sub(firsts, columns[1].ratios(recallOf(chosen)))
		return firsts
	}
	c.differences = differences(chosen)
	c.Difference, c.CarriedDifference = *stats.Paired(c.differences), stats.Mean(differences(chosen.carried()))
	if interval := c.Difference.Interval; interval != nil {
		// No two shares differ by more than 1.
		interval[0], interval[1] = max(interval[0], -1), min(interval[1], 1)
	}
	for i, col := range columns {
		c.Recall[i], c.Tokens[i] = *col.mean(recallOf(chosen)), *col.mean(tokensKept)
	}
	c.EqualSize = math.Abs(c.Tokens[0]-c.Tokens[1]) <= sizeTolerance*slices.Max(c.Tokens[:])
	return c
}

// holdsForCarried reports whether carried facts alone point the same way as all facts do.
func (c *Comparison) holdsForCarried() bool {
	return c.CarriedDifference != nil && *c.CarriedDifference*c.Difference.Mean > 0
}
