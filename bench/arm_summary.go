package bench

import (
	"context"

	"github.com/jevbench/jevbench/internal/summarise"
	"github.com/jevbench/jevbench/strategy"
)

// answering returns the strategy that has its result already.
func answering(result *strategy.Result, err error) strategy.Strategy {
	return strategy.Func(func(context.Context, *strategy.Past) (*strategy.Result, error) { return result, err })
}

// buildHostSummary makes the arm that replays what the host really kept.
func buildHostSummary(s spec, _ *workshop) ([]Arm, error) {
	replay := func(_ context.Context, t *Trial) strategy.Strategy {
		if t.Case.Host == nil {
			return nil
		}
		result := &strategy.Result{Messages: t.Case.Host, Timing: &strategy.Timing{}}
		if took := t.Case.Compaction.Duration; took > 0 {
			result.Timing.Asker = &took
		}
		return answering(result, nil)
	}
	return []Arm{{Label: s.label(Summarising), For: replay}}, setters{}.apply(s)
}

// buildTopUp makes the arms of summary+recent or recent-only. With a budget they
// take its size, and otherwise that of each arm of the first pruner.
func buildTopUp(s spec, w *workshop) ([]Arm, error) {
	summariser, err := w.first(hostSummary, hostSummary, modelSummary)
	if err != nil {
		return nil, err
	}
	// topUp fills to the size that tokens gives, for each case that has a summary.
	topUp := func(ctx context.Context, t *Trial, tokens func() (int, strategy.Strategy)) strategy.Strategy {
		summary, err := t.compact(ctx, &summariser[0])
		if err != nil {
			return answering(nil, err)
		} else if summary == nil {
			return nil
		}
		size, failed := tokens()
		if failed != nil {
			return failed
		}
		// A summary is never cut. Dropping the case would take from it those where it is at its fullest.
		size = max(size, t.Past.Meter.Size(summary.Messages).Tokens)
		if s.name == recentOnly {
			return summarise.TopUp{Tokens: size}
		}
		return summarise.TopUp{Base: summary.Messages, Tokens: size}
	}

	var arms []Arm
	if len(s.options) > 0 {
		arms, err = ranking(s, Summarising, setters{}, func(ctx context.Context, budget strategy.Budget, t *Trial) strategy.Strategy {
			return topUp(ctx, t, func() (int, strategy.Strategy) { return t.Past.Limit(budget), nil })
		})
	} else {
		var pruners []Arm
		pruners, err = w.first(fastJev, sizeSetters()...)
		for _, pruner := range pruners {
			arm := Arm{Label: s.label(Summarising), program: pruner.program}
			arm.SizeOf, arm.Asker, arm.Evidence, arm.Budget = pruner.Key(), pruner.Asker, pruner.Evidence, pruner.Budget
			arm.For = func(ctx context.Context, t *Trial) strategy.Strategy {
				return topUp(ctx, t, func() (int, strategy.Strategy) {
					pruned, err := t.compact(ctx, &pruner)
					if err != nil || !pruned.Outcome.HasOutput() {
						return 0, answering(pruned, err)
					}
					return t.Past.Meter.Size(pruned.Messages).Tokens, nil
				})
			}
			arms = append(arms, arm)
		}
	}
	for i := range arms {
		arms[i].SummaryOf = summariser[0].Strategy
	}
	return arms, err
}
