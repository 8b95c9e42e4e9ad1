package strategy

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/prune"
)

// A price is the tokens that a call adds to the output if its result is cut, and if it is whole.
type price struct{ cut, whole int }

// A pricesKey is all that the prices of a past's calls depend on.
type pricesKey struct {
	plan      *prune.Plan
	headChars int
}

// A step raises a call to an action. Its score is Jev's answer for that action.
type step struct {
	score  float64
	call   int
	action prune.Action
}

// byRank does what lowering the threshold step by step would do, but passes over
// any step that the budget cannot pay for. Of equal scores the newest goes first.
// It returns nil if the budget is too small even with every call deleted.
func (s FastJev) byRank(past *Past, plan *prune.Plan, scores []prune.Score) *Result {
	key := pricesKey{plan, s.Options.TruncateHeadChars}
	prices := once(past.prices, key, func() ([]price, error) { return s.price(past, plan), nil }).value
	limit := past.Limit(*s.Budget)
	allowance := limit - past.Limit(1)
	steps := make([]step, 0, 2*len(scores))
	for i, score := range scores {
		if plan.Calls[i].Asked {
			steps = append(steps, step{score.KeepResult, i, prune.Keep}, step{score.KeepCall, i, prune.DropResult})
			allowance += prices[i].whole
		}
	}
	slices.SortFunc(steps, func(a, b step) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(b.call, a.call), cmp.Compare(b.action, a.action))
	})

	// What markers and rendering cost is known only afterwards, so an excess is taken off and the choice made again.
	for {
		actions, spent := takeSteps(plan, steps, prices, allowance)
		result := s.output(plan.CarryOut(actions, scores, s.Options))
		excess := past.Meter.Size(result.Messages).Tokens - limit
		switch {
		case excess <= 0:
			return result
		case spent == 0:
			return nil
		}
		allowance = spent - excess
	}
}

func (s FastJev) price(past *Past, plan *prune.Plan) []price {
	prices := make([]price, len(plan.Calls))
	for i, call := range plan.Calls {
		input := past.Meter.Text(call.Use.Input).Tokens
		short, _ := prune.Shorten(&s.Options, call.Result.Text, call.Result.Status)
		prices[i] = price{input + past.Meter.Text(short).Tokens, input + past.Meter.Text(call.Result.Text).Tokens}
		if s.Options.DrawerDir != "" {
			// The input and a label stay in any case.
			prices[i] = price{0, max(prices[i].whole-input-past.Meter.Text(prune.DrawerLabel(&s.Options, &call)).Tokens, 0)}
		}
	}
	return prices
}

// takeSteps takes the steps in order while they fit, and returns each call's action with the tokens spent.
func takeSteps(plan *prune.Plan, steps []step, prices []price, allowance int) (actions []prune.Action, spent int) {
	actions = slices.Repeat([]prune.Action{prune.Keep}, len(plan.Calls))
	for _, s := range steps {
		actions[s.call] = prune.DropCall
	}
	paid := make([]int, len(actions))
	for _, s := range steps {
		extra := prices[s.call].whole - paid[s.call]
		if s.action == prune.DropResult {
			extra = prices[s.call].cut - paid[s.call]
		}
		if actions[s.call] != prune.Keep && spent+extra <= allowance {
			actions[s.call] = s.action
			paid[s.call] += extra
			spent += extra
		}
	}
	return actions, spent
}
