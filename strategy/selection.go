package strategy

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/transcript"
)

// ResultRemoved stands in for a result. Like every marker, it quotes nothing.
const ResultRemoved = "[result removed]"

// callsRemoved stands in for the calls that are gone from between two texts.
func callsRemoved(n int) string {
	if n == 1 {
		return "[1 tool call removed]"
	}
	return "[" + strconv.Itoa(n) + " tool calls removed]"
}

// A Selection builds a pruned past within a budget. It starts with every
// candidate removed, marks all that it leaves out, and charges for the marks.
type Selection struct {
	past *Past
	// Candidates are those of the past. Methods take an index into them.
	Candidates []Candidate

	kept []form
	// removed and markerTokens have an entry for each run of calls.
	removed, markerTokens []int
	spare                 int
}

// A form is what stays of a call. The zero form is nothing.
type form struct {
	input, result string
	tokens        int
	kept          bool
}

func (p *Past) newSelection(budget Budget) *Selection {
	r := p.candidates()
	s := &Selection{
		past: p, Candidates: r.candidates, kept: make([]form, len(r.candidates)), spare: p.Limit(budget) - r.floorTokens,
		removed: slices.Clone(r.runLengths), markerTokens: make([]int, len(r.runLengths)),
	}
	for run, length := range r.runLengths {
		// Charge for the longest marker now: it can only shrink as calls are kept.
		s.markerTokens[run] = p.Meter.Text(callsRemoved(length)).Tokens
		s.spare -= s.markerTokens[run]
	}
	if budget >= 1 {
		// Everything fits, even where a marker would be longer than its calls.
		for i := range s.Candidates {
			s.set(i, s.whole(i))
		}
	}
	return s
}

// Spare returns the tokens that the budget has left.
func (s *Selection) Spare() int { return s.spare }

// Keep keeps a candidate whole, if that fits.
func (s *Selection) Keep(i int) bool { return s.try(i, s.whole(i)) }

// KeepAs keeps a candidate with another input or result, if that fits, or whole
// if that is no larger. The replacements must mark what they leave out.
func (s *Selection) KeepAs(i int, input, result string) bool {
	c := &s.Candidates[i]
	f := s.whole(i)
	if input != c.Use.Input {
		if saving := c.InputTokens - s.past.Meter.Text(input).Tokens; saving > 0 {
			f.input = input
			f.tokens -= saving
		}
	}
	if result != c.Result.Text {
		if saving := c.ResultTokens - s.past.Meter.Text(result).Tokens; saving > 0 {
			f.result = result
			f.tokens -= saving
		}
	}
	return s.try(i, f)
}

func (s *Selection) whole(i int) form {
	c := &s.Candidates[i]
	return form{c.Use.Input, c.Result.Text, c.InputTokens + c.ResultTokens, true}
}

// cost is the number of tokens by which a new form would make the output grow.
func (s *Selection) cost(i int, f form) int {
	cost := f.tokens - s.kept[i].tokens
	if run := s.Candidates[i].run; !s.kept[i].kept && s.removed[run] == 1 {
		cost -= s.markerTokens[run]
	}
	return cost
}

func (s *Selection) try(i int, f form) bool {
	// A call never gives up what it has been allowed to keep.
	if s.kept[i].kept && f.tokens <= s.kept[i].tokens {
		return true
	}
	if s.spare < 0 || s.cost(i, f) > s.spare {
		return false
	}
	s.set(i, f)
	return true
}

func (s *Selection) set(i int, f form) {
	s.spare -= s.cost(i, f)
	if !s.kept[i].kept {
		s.removed[s.Candidates[i].run]--
	}
	s.kept[i] = f
}

// result returns the pruned past, or the outcome [Infeasible] if its markers alone exceed the budget.
func (s *Selection) result() *Result {
	if s.spare < 0 {
		return &Result{Outcome: Infeasible}
	}
	changes := s.past.NoChanges()
	// markers holds the first removed candidate of each run.
	var markers []*Candidate
	for i := range s.Candidates {
		c, f := &s.Candidates[i], &s.kept[i]
		switch {
		case !f.kept:
			changes[c.Number].Remove = true
			if len(markers) == 0 || markers[len(markers)-1].run != c.run {
				markers = append(markers, c)
			}
		case f.tokens < c.InputTokens+c.ResultTokens:
			changes[c.Number] = replace(c.Call, f.input, f.result)
		}
	}

	out := make([]transcript.Message, 0, s.past.Survivors(changes)+len(markers))
	markUpTo := func(message int) {
		for ; len(markers) > 0 && markers[0].UseAt < message; markers = markers[1:] {
			out = append(out, transcript.Message{
				Role: transcript.Assistant, Text: callsRemoved(s.removed[markers[0].run]), Origin: transcript.Host, Continues: true,
			})
		}
	}
	for from, m := range s.past.Rewritten(changes) {
		markUpTo(from)
		out = append(out, m)
	}
	markUpTo(len(s.past.Messages))
	return &Result{Messages: out}
}

// replace returns the change that gives a call another input and result. The
// copy of a result that a use may carry goes when the result changes.
func replace(call transcript.Call, input, result string) pairing.Change {
	return pairing.Change{
		Use: func(use transcript.ToolUse) (transcript.ToolUse, bool) {
			changed := input != call.Use.Input && use.Input == call.Use.Input
			if changed {
				use.Input = input
			}
			if result != call.Result.Text && use.Mirror != nil {
				use.Mirror = nil
				changed = true
			}
			return use, changed
		},
		Result: func(r transcript.ToolResult) (transcript.ToolResult, bool) {
			changed := result != call.Result.Text && r.Text == call.Result.Text
			if changed {
				r.Text = result
			}
			return r, changed
		},
	}
}
