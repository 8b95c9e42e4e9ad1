package trial

import (
	"context"
	"fmt"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/strategy"
)

// A Limit is the most that an arm's output may have: a budget or a size. The zero value is no limit.
type Limit struct {
	Budget *float64
	spec.Size
}

// TokensOf returns a size in a trial. It returns 0 for that of the summary if the case has none.
func (t *Trial) TokensOf(size spec.Size) int {
	if size.OfSummary {
		return t.Past.Meter.Size(t.Case.Host).Tokens
	}
	return size.Tokens
}

// overLimit is the error of a strategy whose output is too large to be scored.
type overLimit struct{ tokens, limit int }

func (e overLimit) Outcome() strategy.Outcome { return "over_limit" }

func (e overLimit) Error() string {
	return fmt.Sprintf("its output has %s o200k tokens, and its limit is %s", prose.Count(e.tokens), prose.Count(e.limit))
}

// Within returns the arm whose strategy is told a limit, in [strategy.Past.MaxTokens], and fails if its output is larger.
// It is for strategies from outside, which need not keep to a limit by themselves.
func (a Arm) Within(limit Limit) Arm {
	if limit == (Limit{}) {
		return a
	}
	unlimited := a.For
	a.Budget = limit.Budget
	a.For = func(ctx context.Context, t *Trial) strategy.Strategy {
		tokens := t.TokensOf(limit.Size)
		if limit.Budget != nil {
			tokens = t.Past.Limit(strategy.Budget(*limit.Budget))
		} else if tokens == 0 {
			return nil
		}
		return heldTo(tokens, unlimited(ctx, t))
	}
	return a
}

func heldTo(tokens int, s strategy.Strategy) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		told := *past
		told.MaxTokens = tokens
		result, err := s.Compact(ctx, &told)
		if err != nil {
			return nil, err
		}
		if size := past.Meter.Size(result.Messages).Tokens; size > tokens {
			return nil, overLimit{size, tokens}
		}
		return result, nil
	})
}
