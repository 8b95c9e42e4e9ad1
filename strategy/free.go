package strategy

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/internal/seeded"
)

// None changes nothing.
func None() Strategy {
	return Func(func(_ context.Context, past *Past) (*Result, error) { return &Result{Messages: past.Messages}, nil })
}

// DropAll removes every call that is not pinned, and marks the places.
func DropAll() Strategy {
	return Func(func(_ context.Context, past *Past) (*Result, error) {
		s := past.newSelection(0)
		s.spare = 0 // It has no budget for its markers to exceed.
		return s.result(), nil
	})
}

// Choosing returns the strategy that spends a budget as choose sees fit.
func Choosing(budget Budget, choose func(*Selection)) Strategy {
	return Func(func(_ context.Context, past *Past) (*Result, error) {
		s := past.newSelection(budget)
		choose(s)
		return s.result(), nil
	})
}

// KeepNewest keeps whole calls, newest first, passing over any that does not fit.
func (s *Selection) KeepNewest() {
	for i := range slices.Backward(s.Candidates) {
		s.Keep(i)
	}
}

// Recency keeps the newest whole calls that fit.
func Recency(budget Budget) Strategy { return Choosing(budget, (*Selection).KeepNewest) }

// Random keeps whole calls in a random order, which depends only on the seed and the past.
func Random(budget Budget, seed uint64) Strategy {
	return Choosing(budget, func(s *Selection) {
		if n := len(s.Candidates); n > 0 {
			for _, i := range seeded.Rand(seed, "order", s.Candidates[n-1].Use.ID, s.Candidates[0].Use.Input).Perm(n) {
				s.Keep(i)
			}
		}
	})
}

// InputsFirst keeps the newest tool inputs that fit, and then the newest of their results.
func InputsFirst(budget Budget) Strategy {
	return Choosing(budget, func(s *Selection) {
		for i, c := range slices.Backward(s.Candidates) {
			if !c.IsText {
				s.KeepAs(i, c.Use.Input, ResultRemoved)
			}
		}
		s.KeepNewest()
	})
}
