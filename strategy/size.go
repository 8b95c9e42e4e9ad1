package strategy

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// AtSize returns the strategy that fits a whole past into a number of tokens, markers included. It gives a rule
// every call and every text as a candidate, with the budget that comes to that size.
//
// The user's prompts are the last to go. They stay whole, newest first, for as long as they fit.
// If the newest does not, the outcome is [Infeasible].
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

// promptsWithin returns the indexes of the user's prompts that stay. The newest is always among them.
func (p *Past) promptsWithin(tokens int) map[int]bool {
	markerTokens := p.Meter.Text(messagesRemoved).Tokens
	spare := tokens - markerTokens
	stay := map[int]bool{}
	for i, m := range slices.Backward(p.Messages) {
		if m.Role != transcript.User || m.Origin != transcript.Author || !m.HasText() {
			continue
		}
		// Each prompt may need a marker after it.
		if cost := p.Meter.Text(m.Text).Tokens + markerTokens; cost <= spare || len(stay) == 0 {
			stay[i] = true
			spare -= cost
		}
	}
	return stay
}

// everythingBut makes a candidate of every call, and of the text of every message that is not one of the prompts.
func (p *Past) everythingBut(prompts map[int]bool) *removable {
	r := &removable{marksGaps: true}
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
		if m := &p.Messages[i]; prompts[i] {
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
