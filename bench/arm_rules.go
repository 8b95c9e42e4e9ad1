package bench

import (
	"context"
	"errors"
	"strconv"

	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/strategy"
)

// fixed makes the one arm of a strategy that has no budget. The options in set may change what rule points to.
func fixed(s spec, role Role, set setters, rule strategy.Strategy) ([]Arm, error) {
	return []Arm{{Label: s.label(role), For: func(context.Context, *Trial) strategy.Strategy { return rule }}}, set.apply(s)
}

func buildNone(s spec, _ *workshop) ([]Arm, error) { return fixed(s, Extreme, nil, strategy.None()) }
func buildDropAll(s spec, _ *workshop) ([]Arm, error) {
	return fixed(s, Extreme, nil, strategy.DropAll())
}

func buildMask(s spec, _ *workshop) ([]Arm, error) {
	rule := &strategy.Mask{Keep: 5}
	return fixed(s, Rule, setters{"keep": setCount(&rule.Keep)}, rule)
}

func buildClearToolUses(s spec, _ *workshop) ([]Arm, error) {
	rule := &strategy.ClearToolUses{Trigger: 100_000, Keep: 3}
	return fixed(s, Rule, setters{"trigger": setCount(&rule.Trigger), "keep": setCount(&rule.Keep)}, rule)
}

func buildOpenCodePrune(s spec, _ *workshop) ([]Arm, error) {
	rule := &strategy.OpenCodePrune{Protect: 40_000, Minimum: 20_000}
	return fixed(s, Rule, setters{"protect": setCount(&rule.Protect), "minimum": setCount(&rule.Minimum)}, rule)
}

// ranking makes an arm for the budget that the spec gives, or else for each of the frontier.
func ranking(s spec, role Role, set setters, at func(context.Context, strategy.Budget, *Trial) strategy.Strategy) ([]Arm, error) {
	budgets := frontier
	set["budget"] = setBudgets(&budgets)
	if err := set.apply(s); err != nil {
		return nil, err
	}
	arms := make([]Arm, len(budgets))
	for i, budget := range budgets {
		arms[i] = Arm{Label: s.label(role), For: func(ctx context.Context, t *Trial) strategy.Strategy { return at(ctx, strategy.Budget(budget), t) }}
		arms[i].Budget = &budget
	}
	return arms, nil
}

// freeRule returns the builder of a rule whose only option is its budget.
func freeRule(at func(strategy.Budget) strategy.Strategy) builder {
	return func(s spec, _ *workshop) ([]Arm, error) {
		return ranking(s, Rule, setters{}, func(_ context.Context, budget strategy.Budget, _ *Trial) strategy.Strategy { return at(budget) })
	}
}

func buildRandom(s spec, w *workshop) ([]Arm, error) {
	seed := w.seed
	set := setters{"seed": func(value string) (err error) {
		if seed, err = strconv.ParseUint(value, 10, 64); err != nil {
			return errors.New("want a whole number, 0 or more")
		}
		return nil
	}}
	return ranking(s, Rule, set, func(_ context.Context, budget strategy.Budget, _ *Trial) strategy.Strategy {
		return strategy.Random(budget, seed)
	})
}

func buildOracle(s spec, _ *workshop) ([]Arm, error) {
	return ranking(s, Oracle, setters{}, func(_ context.Context, budget strategy.Budget, t *Trial) strategy.Strategy {
		return oracle.Strategy(t.Quiz, budget)
	})
}
