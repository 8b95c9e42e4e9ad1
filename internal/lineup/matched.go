package lineup

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// A follower makes an arm that takes, case by case, the size of another arm's output.
type follower func(leader *trial.Arm) trial.Arm

// atSizeOf returns such an arm. fill gives its strategy for a size, and may return nil.
func atSizeOf(leader *trial.Arm, label record.Label, fill func(context.Context, *trial.Trial, int) strategy.Strategy) trial.Arm {
	arm := trial.Arm{Label: label, HasAsked: leader.HasAsked}
	arm.SizeOf = leader.Key()
	arm.Asker = leader.Asker
	arm.Evidence = leader.Evidence
	arm.For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
		result, err := t.Compact(ctx, leader)
		switch {
		case err == nil && result == nil:
			return nil
		case err != nil || !result.Outcome.HasOutput():
			return returning(result, err)
		}
		return fill(ctx, t, t.Past.Meter.Size(result.Messages).Tokens)
	}
	return arm
}

// matching returns the follower of a free rule. It keeps the floor wherever that fits, as the rule does with a budget.
func matching(s spec.Spec, at atBudget) follower {
	_, s = s.Split("tokens")
	return func(leader *trial.Arm) trial.Arm {
		return atSizeOf(leader, LabelOf(s, record.Rule), func(ctx context.Context, t *trial.Trial, tokens int) strategy.Strategy {
			rule := func(budget strategy.Budget) strategy.Strategy { return at(ctx, t, budget) }
			return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
				if budget := past.BudgetOf(tokens); budget >= 0 {
					if result, err := rule(budget).Compact(ctx, past); err != nil || result.Outcome != strategy.Infeasible {
						return result, err
					}
				}
				result, err := strategy.AtSize(tokens, rule).Compact(ctx, past)
				if err == nil && result.Outcome == strategy.Infeasible {
					// The rule keeps nothing. To leave the case out would hide the leader's smallest outputs.
					return &strategy.Result{}, nil
				}
				return result, err
			})
		})
	}
}

// isContender reports whether an arm is a way to compact that someone could choose, and so one to set the free rules against.
func isContender(arm *trial.Arm) bool {
	isFreeRule := slices.Contains(FreeRules, arm.Strategy)
	isControl := arm.SizeOf != "" || arm.Strategy == spec.RecentOnly
	return !isFreeRule && !isControl && arm.Role != record.Oracle && arm.Role != record.Extreme
}

// addMatched adds each rule with tokens=each at the size of every contender.
func (l *Lineup) addMatched() {
	for i, end := 0, len(l.Arms); i < end && len(l.matched) > 0; i++ {
		if !isContender(&l.Arms[i]) {
			continue
		}
		l.Arms[i].Once = true
		leader := l.Arms[i]
		for _, rule := range l.matched {
			l.addOnce(rule(&leader))
		}
	}
}

// CompleteOwn gives each arm that a program has added what a pruner of the lineup has: the summary topped up to its size, and
// the rules with tokens=each. Among the default strategies, it gets two such rules, so that it always has rivals of its size.
func (l *Lineup) CompleteOwn() {
	for i, end := 0, len(l.Arms); i < end; i++ {
		if !l.Arms[i].Own {
			continue
		}
		leader := l.Arms[i]
		followers := slices.Concat(l.topUps, l.matched)
		if l.isDefault {
			followers = append(followers, matching(spec.Spec{Name: spec.Recency}, plainly(strategy.Recency)))
			followers = append(followers, matching(spec.Spec{Name: spec.InputsFirst}, plainly(strategy.InputsFirst)))
		}
		for _, follow := range followers {
			l.addOnce(follow(&leader))
		}
	}
}
