package lineup

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/summarise"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// buildHostSummary makes the arm that returns what the host really kept.
func buildHostSummary(_ *builder, s spec.Spec) ([]trial.Arm, error) {
	arm := trial.Arm{Label: LabelOf(s, record.Summarising)}
	arm.For = func(_ context.Context, t *trial.Trial) strategy.Strategy {
		if t.Case.Host == nil {
			return nil
		}
		result := &strategy.Result{Messages: t.Case.Host, Timing: &strategy.Timing{}}
		if took := t.Case.Compaction.Duration; took > 0 {
			result.Timing.Asker = &took
		}
		return returning(result, nil)
	}
	return []trial.Arm{arm}, spec.Setters{}.Apply(s)
}

func buildModelSummary(b *builder, s spec.Spec) ([]trial.Arm, error) {
	arm, err := b.ModelSummary(s)
	return []trial.Arm{arm}, err
}

// ModelSummary returns the arm in which a model summarises every past. It does not add it to the lineup.
func (l *Lineup) ModelSummary(s spec.Spec) (trial.Arm, error) {
	model, evidence, err := l.Services.OpenModel(s)
	arm := trial.NewArm(LabelOf(s, record.Summarising), summarise.Summarise(model))
	arm.Once = true
	arm.Evidence = evidence
	return arm, err
}

// buildTopUp makes the arms of summary+recent or recent-only. With a budget they
// take its size, and otherwise that of each arm of the first pruner.
func buildTopUp(b *builder, s spec.Spec) (arms []trial.Arm, _ error) {
	named := slices.Concat(b.Referred, b.Strategies)
	summarisers, err := b.build(firstSummary(named))
	if err != nil {
		return nil, err
	}
	up := topUp{summariser: &summarisers[0], withSummary: s.Name == spec.SummaryRecent}

	if len(s.Options) > 0 {
		arms, err = ranking(s, record.Summarising, spec.Setters{}, up.toBudget)
	} else {
		var pruners []trial.Arm
		pruners, err = b.build(firstPruner(named))
		arms = list.Map(pruners, func(pruner trial.Arm) trial.Arm { return up.toSizeOf(s, &pruner) })
	}
	for i := range arms {
		arms[i].SummaryOf = up.summariser.Strategy
	}
	return arms, err
}

// A topUp adds the newest calls to a summary or, as its control, to nothing. It has a strategy only where there is a summary.
type topUp struct {
	summariser  *trial.Arm
	withSummary bool
}

func (u topUp) toBudget(ctx context.Context, t *trial.Trial, budget strategy.Budget) strategy.Strategy {
	return u.from(ctx, t, func(summary *strategy.Result) strategy.Strategy { return u.fill(t, summary, t.Past.Limit(budget)) })
}

func (u topUp) toSizeOf(s spec.Spec, pruner *trial.Arm) trial.Arm {
	arm := trial.Arm{Label: LabelOf(s, record.Summarising), HasAsked: pruner.HasAsked}
	arm.SizeOf = pruner.Key()
	arm.Asker = pruner.Asker
	arm.Evidence = pruner.Evidence
	arm.Budget = pruner.Budget
	arm.For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
		return u.from(ctx, t, func(summary *strategy.Result) strategy.Strategy {
			pruned, err := t.Compact(ctx, pruner)
			if err != nil || !pruned.Outcome.HasOutput() {
				return returning(pruned, err)
			}
			return u.fill(t, summary, t.Past.Meter.Size(pruned.Messages).Tokens)
		})
	}
	return arm
}

// from gives the trial's summary to next, if there is one.
func (u topUp) from(ctx context.Context, t *trial.Trial, next func(summary *strategy.Result) strategy.Strategy) strategy.Strategy {
	summary, err := t.Compact(ctx, u.summariser)
	switch {
	case err != nil:
		return returning(nil, err)
	case summary == nil:
		return nil
	}
	return next(summary)
}

func (u topUp) fill(t *trial.Trial, summary *strategy.Result, tokens int) strategy.Strategy {
	// A summary that is too large is neither cut nor left out, since that would remove the cases in which it keeps most.
	filled := summarise.TopUp{Tokens: max(tokens, t.Past.Meter.Size(summary.Messages).Tokens)}
	if u.withSummary {
		filled.Base = summary.Messages
	}
	return filled
}
