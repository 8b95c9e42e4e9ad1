package strategy

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// AtSize returns the strategy that fits a whole past into a number of tokens, markers included. It gives a rule
// every call and every text as a candidate, with the budget that comes to that size.
//
// The user's prompts are the last to go. Each stays whole if it fits, newest first. Each of the others then keeps its start and
// its end, in half of the room that is left. If the newest does not fit whole, the outcome is [Infeasible].
func AtSize(tokens int, rule func(Budget) Strategy) Strategy {
	return Func(func(ctx context.Context, past *Past) (*Result, error) {
		if past.Limit(1) <= tokens {
			return &Result{Messages: past.Messages}, nil
		}
		unpinned := *past
		unpinned.removable = past.everythingBut(past.promptsWithin(tokens))
		budget := unpinned.BudgetOf(tokens)
		if budget < 0 {
			return &Result{Outcome: Infeasible}, nil
		}
		return rule(budget).Compact(ctx, &unpinned)
	})
}

// promptsWithin returns what stays of the user's prompts, by the index of their message. The newest is always among them.
func (p *Past) promptsWithin(tokens int) map[int]string {
	// Each prompt may need a marker after it, and the first one before it.
	markerTokens := p.Meter.Text(messagesRemoved).Tokens
	spare := tokens - markerTokens
	stay := map[int]string{}
	keepIfFits := func(i int, text string) bool {
		cost := p.Meter.Text(text).Tokens + markerTokens
		if cost > spare && len(stay) > 0 {
			return false
		}
		stay[i] = text
		spare -= cost
		return true
	}
	var tooLong []int
	for i, m := range slices.Backward(p.Messages) {
		if m.Role == transcript.User && m.Origin == transcript.Author && m.HasText() && !keepIfFits(i, m.Text) {
			tooLong = append(tooLong, i)
		}
	}
	for _, i := range tooLong {
		text := p.Messages[i].Text
		if size := len(text) * (spare / 2) / p.Meter.Text(text).Tokens; size >= minEnds {
			keepIfFits(i, ends(text, size))
		}
	}
	return stay
}

// everythingBut makes a candidate of every call, and of the text of every message that is not one of the prompts.
func (p *Past) everythingBut(prompts map[int]string) *removable {
	r := &removable{marksGaps: true, prompts: prompts}
	newRun := true
	add := func(c Candidate) {
		if newRun {
			r.runLengths = append(r.runLengths, 0)
			newRun = false
		}
		c.run = len(r.runLengths) - 1
		r.runLengths[c.run]++
		r.candidates = append(r.candidates, c)
	}
	seen := map[string]bool{}
	calls := p.Calls
	for i := range p.Messages {
		if m := &p.Messages[i]; prompts[i] != "" {
			newRun = true
		} else if m.HasText() {
			call := transcript.Call{Use: &transcript.ToolUse{}, Result: &transcript.ToolResult{Text: m.Text}, UseAt: i, ResultAt: i}
			add(Candidate{Call: call, IsText: true})
		}
		for ; len(calls) > 0 && calls[0].UseAt == i; calls = calls[1:] {
			if id := calls[0].Use.ID; !seen[id] {
				seen[id] = true
				add(Candidate{Call: calls[0]})
			}
		}
	}
	r.measure(p)
	return r
}
