package oracle

import (
	"context"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/strategy"
)

// Needed returns the chances that hindsight gives: 1 for each at-risk fact.
func Needed(quiz *recall.Quiz, survey *foresight.Survey) foresight.Chances {
	chances := survey.NoChances()
	for _, f := range quiz.Facts {
		if n := survey.Number(f.Text); n >= 0 && f.AtRisk && f.Source == recall.Hindsight {
			chances[n] = 1
		}
	}
	return chances
}

// Blocks is foresight with hindsight in place of its model, and so its ceiling.
func Blocks(quiz *recall.Quiz, budget strategy.Budget, memo *foresight.Memo) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		survey := foresight.NewSurvey(past, memo)
		return survey.Plan(Needed(quiz, survey)).Strategy(budget).Compact(ctx, past)
	})
}
