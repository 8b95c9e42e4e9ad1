package strategy

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/prune"
)

// A price is what it costs in tokens to have a call with its result cut, and whole, and not deleted.
type price struct{ cut, whole int }

// pricing is all that prices depend on.
type pricing struct {
	plan *prune.Plan
	head int
}

// A claim is one answer: a score for raising a call to an action.
type claim struct {
	score  float64
	call   int
	action prune.Action
}

// byRank does what lowering the threshold step by step would do, but passes over
// any step that the budget cannot pay for. Of equal scores the newest goes first.
// It returns nil if the budget is too small even with every call deleted.
func (s FastJev) byRank(past *Past, plan *prune.Plan, scores []prune.Score) *Result {
	prices := once(past.prices, pricing{plan, s.Options.TruncateHeadChars}, func() ([]price, error) { return s.price(past, plan), nil }).value
	limit := past.Limit(*s.Budget)
	allowance := limit - past.Limit(1)
	claims := make([]claim, 0, 2*len(scores))
	for i, score := range scores {
		if plan.Calls[i].Asked {
			claims = append(claims, claim{score.KeepResult, i, prune.Keep}, claim{score.KeepCall, i, prune.DropResult})
			allowance += prices[i].whole
		}
	}
	slices.SortFunc(claims, func(a, b claim) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(b.call, a.call), cmp.Compare(b.action, a.action))
	})

	// What markers and rendering cost is known only afterwards, so an excess is taken off and the choice made again.
	for {
		actions, spent := grant(plan, claims, prices, allowance)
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

// grant meets claims in order while they fit, and returns each call's action with the tokens spent.
func grant(plan *prune.Plan, claims []claim, prices []price, allowance int) (actions []prune.Action, spent int) {
	actions = make([]prune.Action, len(plan.Calls))
	for i := range actions {
		if actions[i] = prune.DropCall; !plan.Calls[i].Asked {
			actions[i] = prune.Keep
		}
	}
	paid := make([]int, len(actions))
	for _, c := range claims {
		cost := prices[c.call].whole
		if c.action == prune.DropResult {
			cost = prices[c.call].cut
		}
		if actions[c.call] != prune.Keep && spent+cost-paid[c.call] <= allowance {
			actions[c.call], spent, paid[c.call] = c.action, spent+cost-paid[c.call], cost
		}
	}
	return actions, spent
}
