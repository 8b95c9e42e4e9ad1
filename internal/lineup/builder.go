package lineup

import (
	"context"
	"errors"
	"fmt"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// A builder makes the arms of some strategies with some askers.
type builder struct {
	*Lineup
	Options
	askers []*service.Asker
	// built has the arms of each spec, by its text.
	built map[string][]trial.Arm
	// named has the spec of each program that was given a name, without its size.
	named map[string]string
}

// build makes the arms of a strategy, once.
func (b *builder) build(s spec.Spec) ([]trial.Arm, error) {
	if arms := b.built[s.Text]; arms != nil {
		return arms, nil
	}
	build, known := catalogue()[s.Name]
	if !known {
		return nil, suggest.Unknown("strategy", s.Name, Names())
	}
	err := s.Err
	if err == nil {
		b.built[s.Text], err = b.withDrawer(build, s)
	}
	if err != nil {
		return nil, fmt.Errorf("strategy %s: %w", s.Name, err)
	}
	return b.built[s.Text], nil
}

// withDrawer builds a strategy, and applies drawer=, the one option that they all have.
func (b *builder) withDrawer(build buildFunc, s spec.Spec) ([]trial.Arm, error) {
	if s.Has("drawer") && engine.Variant(s.Name).HasPreviews() {
		return nil, errors.New("it has a drawer of its own, which an empty drawerDir= turns off")
	}
	option, rest := s.Split("drawer")
	arms, err := build(b, rest)
	if err != nil {
		return nil, err
	}
	var hasDrawer bool
	if err := (spec.Setters{"drawer": spec.SetBool(&hasDrawer)}).Apply(option); err != nil || !hasDrawer {
		return arms, err
	}
	for i, arm := range arms {
		arms[i].Spec = LabelOf(s, arm.Role).Spec
		arms[i].For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
			if inner := arm.For(ctx, t); inner != nil {
				return strategy.WithDrawer(inner)
			}
			return nil
		}
	}
	return arms, nil
}

// atBudget returns a strategy for one budget and trial.
type atBudget func(context.Context, *trial.Trial, strategy.Budget) strategy.Strategy

// ranking makes an arm for the budget that the spec gives, or else one for each budget. set has the other options.
func ranking(s spec.Spec, role record.Role, set spec.Setters, at atBudget) (arms []trial.Arm, _ error) {
	budgets := spec.AllBudgets
	set["budget"] = spec.SetBudgets(&budgets)
	if err := set.Apply(s); err != nil {
		return nil, err
	}
	for _, budget := range budgets {
		arm := trial.Arm{Label: LabelOf(s, role)}
		arm.Budget = &budget
		arm.For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
			return at(ctx, t, strategy.Budget(budget))
		}
		arms = append(arms, arm)
	}
	return arms, nil
}

// sized is [ranking] for a strategy that can also fit a whole past into tokens=, which makes one arm.
func sized(s spec.Spec, role record.Role, set spec.Setters, at atBudget) ([]trial.Arm, error) {
	var size spec.Size
	set["tokens"] = spec.SetSize(&size)
	if !s.Has("tokens") {
		return ranking(s, role, set, at)
	}
	set["budget"] = refuseBudget
	arm := trial.Arm{Label: LabelOf(s, role)}
	arm.For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
		tokens := t.TokensOf(size)
		if tokens == 0 {
			return nil
		}
		return strategy.AtSize(tokens, func(budget strategy.Budget) strategy.Strategy { return at(ctx, t, budget) })
	}
	return []trial.Arm{arm}, set.Apply(s)
}

// free is [sized] for a free rule, which can also take tokens=each. Its arms are then made last, at the size of each other strategy.
func (b *builder) free(s spec.Spec, set spec.Setters, at atBudget) ([]trial.Arm, error) {
	if s.Value("tokens") != "each" {
		return sized(s, record.Rule, set, at)
	}
	set["budget"] = refuseBudget
	set["tokens"] = func(string) error { return nil }
	b.matched = append(b.matched, matching(s, at))
	return nil, set.Apply(s)
}

// plainly is for a rule that needs only its budget.
func plainly(rule func(strategy.Budget) strategy.Strategy) atBudget {
	return func(_ context.Context, _ *trial.Trial, budget strategy.Budget) strategy.Strategy { return rule(budget) }
}

func refuseBudget(string) error { return errors.New("give budget= or tokens=, not both") }

// returning makes a strategy of a result that is known already.
func returning(result *strategy.Result, err error) strategy.Strategy {
	return strategy.Func(func(context.Context, *strategy.Past) (*strategy.Result, error) { return result, err })
}
