package analysis

import (
	"math"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

// sizeTolerance is the share by which two mean sizes may differ and count as equal.
const sizeTolerance = 0.05

// A Comparison sets two arms side by side on the cases that both have an output
// and a quiz for. Pairs give the first arm's figure, then the second's.
type Comparison struct {
	// Arms are the keys of Labels.
	Arms   [2]string       `json:"arms"`
	Labels [2]record.Label `json:"-"`
	// Source and AtRisk say which facts count.
	Source recall.Source `json:"source"`
	AtRisk bool          `json:"at_risk"`
	Cases  int           `json:"cases"`

	Recall    [2]float64 `json:"recall"`
	Tokens    [2]float64 `json:"tokens_kept"`
	EqualSize bool       `json:"equal_size"`
	// Difference is the first arm's recall less the second's, over N sessions. It has a Mean, a 95% Interval
	// and a sign-flip P, and says whether it is Significant and what size would be Detectable.
	// Projects is the number of projects by which those are clustered, or 0.
	Difference stats.Difference `json:"difference"`
	// CarriedDifference is its mean without the facts that were fetched again, or nil if all were.
	CarriedDifference *float64 `json:"carried_difference"`

	view figure.View
	// differences has one for each session of view.
	differences []float64
}

// compare returns the comparison of two arms, or nil if they share no quiz.
// With preferAtRisk it keeps to at-risk facts, unless an arm changed the floor.
func compare(v figure.View, first, second record.Label, preferAtRisk bool) *Comparison {
	v = v.ScoredBy(first, second)
	c := &Comparison{Arms: [2]string{first.Key(), second.Key()}, Labels: [2]record.Label{first, second}, Source: v.MainSource()}
	chosen := figure.From(c.Source)
	if preferAtRisk && v.Column(first).FloorChanges() == 0 && v.Column(second).FloorChanges() == 0 {
		c.AtRisk = true
		chosen = chosen.AtRisk()
	}
	c.view = v.Asking(chosen)
	c.Cases = c.view.Len()
	if c.Cases == 0 {
		return nil
	}

	columns := [2]figure.Column{c.view.Column(first), c.view.Column(second)}
	differences := func(chosen figure.Facts) stats.Sample {
		return columns[0].Ratios(figure.Recall(chosen)).Minus(columns[1].Ratios(figure.Recall(chosen)))
	}
	paired := differences(chosen)
	c.differences = paired.Values
	c.Difference = *stats.Paired(paired)
	c.CarriedDifference = differences(chosen.Carried()).Mean()
	if interval := c.Difference.Interval; interval != nil {
		// No two shares differ by more than 1.
		interval[0] = max(interval[0], -1)
		interval[1] = min(interval[1], 1)
	}
	for i, col := range columns {
		c.Recall[i] = *col.Mean(figure.Recall(chosen))
		c.Tokens[i] = *col.Mean(figure.TokensKept)
	}
	c.EqualSize = math.Abs(c.Tokens[0]-c.Tokens[1]) <= sizeTolerance*max(c.Tokens[0], c.Tokens[1])
	return c
}

// holdsForCarried reports whether carried facts alone point the same way as all facts do.
func (c *Comparison) holdsForCarried() bool {
	return c.CarriedDifference != nil && *c.CarriedDifference*c.Difference.Mean > 0
}
