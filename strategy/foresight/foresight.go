// Package foresight is the learned strategy. A small local model estimates which names and lines of
// old tool calls the agent will use again, and the budget goes to the passages that hold them.
package foresight

import (
	"context"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/strategy"
)

// A Model has the weights of the estimate.
type Model = foresight.Model

// Default returns the model that comes with jevbench.
func Default() *Model { return foresight.Default() }

// ParseModel reads a file of weights, as foresight-train writes it.
func ParseModel(data []byte) (*Model, error) { return foresight.ParseModel(data) }

// Strategy returns the strategy that spends a budget on what the model expects to be needed.
// For a size in tokens, give it to [strategy.AtSize].
func Strategy(model *Model, budget strategy.Budget) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		return model.Forecast(past).Strategy(budget).Compact(ctx, past)
	})
}
