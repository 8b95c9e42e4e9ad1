package trial

import (
	"context"
	"time"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/strategy"
)

// A foresightPlan is a model's plan for a trial, which every budget shares.
type foresightPlan struct {
	model *foresight.Model
	plan  *foresight.Plan
	took  time.Duration
}

// Survey returns the names and lines of the past, as foresight sees them.
func (t *Trial) Survey() *foresight.Survey { return foresight.NewSurvey(t.Past, &t.shared.foresight) }

// Foresight returns the learned strategy. The time that it reports includes the plan that it shares.
func (t *Trial) Foresight(model *foresight.Model, budget strategy.Budget) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		if t.plan.model != model {
			start := time.Now()
			survey := t.Survey()
			t.plan = foresightPlan{model, survey.Plan(model.Chances(survey)), time.Since(start)}
		}
		start := time.Now()
		result, err := t.plan.plan.Strategy(budget).Compact(ctx, past)
		if err == nil {
			result.Timing = &strategy.Timing{Local: t.plan.took + time.Since(start)}
		}
		return result, err
	})
}

// BlockOracle returns the strategy that chooses foresight's blocks with hindsight.
func (t *Trial) BlockOracle(budget strategy.Budget) strategy.Strategy {
	return oracle.Blocks(t.Quiz(), budget, &t.shared.foresight)
}
