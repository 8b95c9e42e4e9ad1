package lineup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/quotation"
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

// buildTopUp makes the arms of summary+recent or recent-only. With a budget they take its size, with tokens= that much
// more than the summary, and otherwise that of each arm of the strategy that like= names, or of the first pruner.
func buildTopUp(b *builder, s spec.Spec) (arms []trial.Arm, _ error) {
	up, err := b.topUp(s.Name == spec.SummaryRecent)
	if err != nil {
		return nil, err
	}
	var added int
	set := spec.Setters{"tokens": spec.SetCount(&added)}
	switch {
	case s.Has("tokens"):
		set["budget"] = refuseBudget
		err = set.Apply(s)
		arms = append(arms, up.adding(s, func(t *trial.Trial, summary *strategy.Result) strategy.Strategy {
			return up.fill(t, summary, t.Past.Meter.Size(summary.Messages).Tokens+added)
		}))
	case s.Has("like"):
		arms, err = b.like(s, up)
	case len(s.Options) > 0:
		arms, err = ranking(s, record.Summarising, set, up.toBudget)
	default:
		var pruners []trial.Arm
		pruners, err = b.build(firstPruner(slices.Concat(b.Referred, b.Strategies)))
		arms = list.Map(pruners, func(pruner trial.Arm) trial.Arm { return up.toSizeOf(s, &pruner) })
		b.topUps = append(b.topUps, func(own *trial.Arm) trial.Arm { return up.toSizeOf(s, own) })
	}
	for i := range arms {
		arms[i].SummaryOf = up.summariser.Strategy
	}
	return arms, err
}

// like makes the arms of a top-up at the size of the strategy that its like= names. That must be one of the run, as it was written.
func (b *builder) like(s spec.Spec, up topUp) (arms []trial.Arm, _ error) {
	err := spec.Setters{"like": func(value string) error {
		named := slices.Concat(b.Referred, b.Strategies)
		at := slices.IndexFunc(named, func(other spec.Spec) bool { return other.Text == value && !other.Has("like") })
		if at < 0 {
			return errors.New("want another strategy of this run")
		}
		leaders, err := b.build(named[at])
		arms = list.Map(leaders, func(leader trial.Arm) trial.Arm { return up.toSizeOf(s, &leader) })
		return err
	}}.Apply(s)
	return arms, err
}

// topUp returns the top-up of the first summary that is named, or else of the host's.
func (b *builder) topUp(withSummary bool) (topUp, error) {
	summarisers, err := b.build(firstSummary(slices.Concat(b.Referred, b.Strategies)))
	if err != nil {
		return topUp{}, err
	}
	return topUp{summariser: &summarisers[0], withSummary: withSummary}, nil
}

// A topUp adds the newest calls to a summary or, as its control, to nothing. It has a strategy only where there is a summary.
type topUp struct {
	summariser  *trial.Arm
	withSummary bool
}

// adding returns an arm that adds to the summary.
func (u topUp) adding(s spec.Spec, add func(*trial.Trial, *strategy.Result) strategy.Strategy) trial.Arm {
	arm := trial.Arm{Label: LabelOf(s, record.Summarising)}
	arm.SummaryOf = u.summariser.Strategy
	arm.For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
		return u.from(ctx, t, func(summary *strategy.Result) strategy.Strategy {
			return waitingFor(summary, add(t, summary))
		})
	}
	return arm
}

// waitingFor adds the time that a summary took to that of a strategy which needs it.
func waitingFor(summary *strategy.Result, s strategy.Strategy) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		start := time.Now()
		result, err := s.Compact(ctx, past)
		if err == nil {
			result.Timing = cmp.Or(result.Timing, &strategy.Timing{Local: time.Since(start)})
			result.Timing.Asker = summary.Timing.Asker
		}
		return result, err
	})
}

func (u topUp) toBudget(ctx context.Context, t *trial.Trial, budget strategy.Budget) strategy.Strategy {
	return u.from(ctx, t, func(summary *strategy.Result) strategy.Strategy { return u.fill(t, summary, t.Past.Limit(budget)) })
}

func (u topUp) toSizeOf(s spec.Spec, pruner *trial.Arm) trial.Arm {
	arm := atSizeOf(pruner, LabelOf(s, record.Summarising), func(ctx context.Context, t *trial.Trial, tokens int) strategy.Strategy {
		return u.from(ctx, t, func(summary *strategy.Result) strategy.Strategy { return u.fill(t, summary, tokens) })
	})
	arm.Budget = pruner.Budget
	arm.SummaryOf = u.summariser.Strategy
	// The pruner need not run where there is no summary.
	whereSummarised := arm.For
	arm.For = func(ctx context.Context, t *trial.Trial) strategy.Strategy {
		return u.from(ctx, t, func(*strategy.Result) strategy.Strategy { return whereSummarised(ctx, t) })
	}
	return arm
}

// from gives the trial's summary to next, if there is one. It takes out any excerpts that jevbench's hook
// added, so that a summary which is topped up means the same whether or not the hook was on.
func (u topUp) from(ctx context.Context, t *trial.Trial, next func(summary *strategy.Result) strategy.Strategy) strategy.Strategy {
	summary, err := t.Compact(ctx, u.summariser)
	switch {
	case err != nil:
		return returning(nil, err)
	case summary == nil:
		return nil
	}
	plain := *summary
	plain.Messages = slices.DeleteFunc(slices.Clone(summary.Messages), quotation.IsExcerpts)
	return next(&plain)
}

func (u topUp) fill(t *trial.Trial, summary *strategy.Result, tokens int) strategy.Strategy {
	// A summary that is too large is neither cut nor left out, since that would remove the cases in which it keeps most.
	filled := summarise.TopUp{Tokens: max(tokens, t.Past.Meter.Size(summary.Messages).Tokens)}
	if u.withSummary {
		filled.Base = summary.Messages
	}
	return filled
}
