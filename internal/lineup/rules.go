package lineup

import (
	"context"
	"errors"
	"strconv"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// single makes the one arm of a strategy that has no budget. The setters may change what rule points to.
func single(s spec.Spec, role record.Role, set spec.Setters, rule strategy.Strategy) ([]trial.Arm, error) {
	return []trial.Arm{trial.NewArm(LabelOf(s, role), rule)}, set.Apply(s)
}

func extreme(rule strategy.Strategy) buildFunc {
	return func(_ *builder, s spec.Spec) ([]trial.Arm, error) { return single(s, record.Extreme, nil, rule) }
}

func buildMask(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	rule := &strategy.Mask{Keep: 5}
	return single(s, record.Rule, spec.Setters{"keep": spec.SetCount(&rule.Keep)}, rule)
}

func buildClearToolUses(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	rule := &strategy.Mask{Trigger: 100_000, Keep: 3}
	return single(s, record.Rule, spec.Setters{"trigger": spec.SetCount(&rule.Trigger), "keep": spec.SetCount(&rule.Keep)}, rule)
}

func buildOpenCodePrune(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	rule := &strategy.OpenCodePrune{Protect: 40_000, Minimum: 20_000}
	return single(s, record.Rule, spec.Setters{"protect": spec.SetCount(&rule.Protect), "minimum": spec.SetCount(&rule.Minimum)}, rule)
}

// freeRule builds a rule whose only option is its budget.
func freeRule(rule func(strategy.Budget) strategy.Strategy) buildFunc {
	return func(_ *builder, s spec.Spec) ([]trial.Arm, error) {
		return ranking(s, record.Rule, spec.Setters{}, func(_ context.Context, _ *trial.Trial, budget strategy.Budget) strategy.Strategy {
			return rule(budget)
		})
	}
}

func buildRandom(b *builder, s spec.Spec) ([]trial.Arm, error) {
	seed := b.Seed
	set := spec.Setters{"seed": func(value string) (err error) {
		seed, err = strconv.ParseUint(value, 10, 64)
		if err != nil {
			return errors.New("want a whole number, 0 or more")
		}
		return nil
	}}
	return ranking(s, record.Rule, set, func(_ context.Context, _ *trial.Trial, budget strategy.Budget) strategy.Strategy {
		return strategy.Random(budget, seed)
	})
}

// oracleRule builds a rule that knows the quiz, and whose only option is its budget.
func oracleRule(rule func(*recall.Quiz, strategy.Budget) strategy.Strategy) buildFunc {
	return func(_ *builder, s spec.Spec) ([]trial.Arm, error) {
		return ranking(s, record.Oracle, spec.Setters{}, func(_ context.Context, t *trial.Trial, budget strategy.Budget) strategy.Strategy {
			return rule(t.Quiz(), budget)
		})
	}
}

func buildForesight(b *builder, s spec.Spec) ([]trial.Arm, error) {
	model := foresight.Default()
	set := spec.Setters{"weights": func(path string) error {
		data, err := textfile.Read(b.Files.Locate(path))
		if err == nil {
			model, err = foresight.ParseModel(data)
		}
		return err
	}}
	arms, err := ranking(s, record.Pruner, set, func(_ context.Context, t *trial.Trial, budget strategy.Budget) strategy.Strategy {
		return t.Foresight(model, budget)
	})
	if err == nil {
		b.TrainedOn = append(b.TrainedOn, model.TrainedOn...)
	}
	return arms, err
}
