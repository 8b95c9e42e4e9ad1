package main

import (
	"errors"
	"slices"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/parallel"
)

const mostFolds = 5

// train returns the model of all the samples, with a fold for each part of their owners.
func train(samples []sample, seed uint64) (*foresight.Model, error) {
	useful := list.Filter(samples, func(s sample) bool { return len(s.examples.Names)+len(s.examples.Lines) > 0 })
	if len(useful) == 0 {
		return nil, errors.New("no transcript has a fact to learn from")
	}
	heldOut := append([][]sample{nil}, divide(samples, len(byOwner(useful)))...)
	models := make([]*foresight.Model, len(heldOut))
	parallel.Each(len(heldOut), func(i int) {
		var examples foresight.Examples
		for _, s := range useful {
			if !slices.ContainsFunc(heldOut[i], func(held sample) bool { return held.owner == s.owner }) {
				examples.Add(s.examples)
			}
		}
		models[i] = foresight.Train(examples, seed)
	})

	model := models[0]
	model.Version = foresight.ModelVersion
	model.TrainedOn = idsOf(useful)
	for i := 1; i < len(models); i++ {
		model.Folds = append(model.Folds, foresight.Fold{HeldOut: idsOf(heldOut[i]), Model: models[i]})
	}
	return model, nil
}

func idsOf(samples []sample) []string {
	return list.Map(samples, func(s sample) string { return s.id })
}

func byOwner(samples []sample) [][]sample {
	return list.Groups(samples, func(s sample) string { return s.owner })
}

// divide puts all the samples of an owner into one part, and gives the parts about equally many examples.
// It returns no parts unless two or more owners have examples.
func divide(samples []sample, usefulOwners int) [][]sample {
	if usefulOwners < 2 {
		return nil
	}
	bySize := func(a, b []sample) int { return countExamples(a) - countExamples(b) }
	parts := make([][]sample, min(usefulOwners, mostFolds))
	for _, owned := range slices.Backward(slices.SortedStableFunc(slices.Values(byOwner(samples)), bySize)) {
		slices.SortStableFunc(parts, bySize)
		parts[0] = append(parts[0], owned...)
	}
	return parts
}

func countExamples(samples []sample) (n int) {
	for _, s := range samples {
		n += len(s.examples.Names) + len(s.examples.Lines)
	}
	return n
}
