package bench

import (
	"context"
	"time"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
)

// Foresight is the name of the learned strategy.
const Foresight = "foresight"

func buildForesight(s spec, w *workshop) ([]Arm, error) {
	model := foresight.Default()
	set := setters{"weights": func(path string) error {
		data, err := textfile.Read(w.access.locate(path))
		if err == nil {
			model, err = foresight.ParseModel(data)
		}
		return err
	}}
	arms, err := ranking(s, Pruner, set, func(_ context.Context, budget strategy.Budget, t *Trial) strategy.Strategy {
		return t.foresee(model, budget)
	})
	if err == nil {
		w.trainedOn = append(w.trainedOn, model.TrainedOn...)
	}
	return arms, err
}

func buildBlockOracle(s spec, _ *workshop) ([]Arm, error) {
	return ranking(s, Oracle, setters{}, func(_ context.Context, budget strategy.Budget, t *Trial) strategy.Strategy {
		return oracle.Blocks(t.Quiz, budget, t.texts)
	})
}

// A foreseen is a model's plan for a trial, which every budget shares.
type foreseen struct {
	model *foresight.Model
	plan  *foresight.Plan
	took  time.Duration
}

func (t *Trial) foresee(model *foresight.Model, budget strategy.Budget) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		if start := time.Now(); t.foreseen.model != model {
			survey := foresight.NewSurvey(past, t.texts)
			t.foreseen = foreseen{model, survey.Plan(model.Chances(survey)), time.Since(start)}
		}
		start := time.Now()
		result, err := t.foreseen.plan.Strategy(budget).Compact(ctx, past)
		if err == nil {
			result.Timing = &strategy.Timing{Local: t.foreseen.took + time.Since(start)}
		}
		return result, err
	})
}
