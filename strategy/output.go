package strategy

import (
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

// messagesRemoved stands in for any texts and calls in a row that are gone.
const messagesRemoved = "[messages removed]"

// result returns the pruned past, or the outcome [Infeasible] if its markers alone exceed the budget.
func (s *Selection) result() *Result {
	if s.spare < 0 {
		return &Result{Outcome: Infeasible}
	}
	changes, texts := s.changes()
	markers := s.markers()
	out := make([]transcript.Message, 0, s.past.Survivors(changes)+len(markers))
	markUpTo := func(message int) {
		for ; len(markers) > 0 && markers[0].after < message; markers = markers[1:] {
			m := transcript.Message{Role: transcript.Assistant, Text: markers[0].text, Origin: transcript.Host, Continues: true}
			if len(out) == 0 && m.Text == messagesRemoved {
				m = transcript.Message{Role: transcript.User, Text: m.Text, Origin: transcript.Host} // A conversation starts with the user.
			}
			out = append(out, m)
		}
	}
	for from, m := range s.past.Rewritten(changes) {
		markUpTo(from)
		if text, changed := texts[from]; changed {
			m = withText(m, text)
			if m.IsEmpty() {
				continue
			}
		}
		out = append(out, m)
	}
	markUpTo(len(s.past.Messages))
	return &Result{Messages: out}
}

// changes returns those of the calls, and the new text of each message whose text is cut or removed.
func (s *Selection) changes() (_ []pairing.Change, texts map[int]string) {
	changes := s.past.NoChanges()
	texts = map[int]string{}
	for i, text := range s.past.candidates().prompts {
		if text != s.past.Messages[i].Text {
			texts[i] = text
		}
	}
	for i := range s.Candidates {
		c, f := &s.Candidates[i], &s.kept[i]
		switch {
		case f.kept && f.tokens == c.InputTokens+c.ResultTokens:
		case c.IsText:
			texts[c.UseAt] = f.result
		case f.kept:
			changes[c.Number] = replace(c.Call, f.input, f.result)
		default:
			changes[c.Number].Remove = true
		}
	}
	return changes, texts
}

func withText(m transcript.Message, text string) transcript.Message {
	m.Text = text
	m.Extra = ""
	if m.Origin == transcript.Summary {
		m.Origin = transcript.Host // What is left of a summary no longer stands for the history before it.
	}
	return m
}

// A marker follows the message with the first of the candidates that it stands for.
type marker struct {
	after int
	text  string
}

func (s *Selection) markers() (markers []marker) {
	markedRun := -1
	for i, c := range s.Candidates {
		switch marksGaps := s.past.candidates().marksGaps; {
		case s.kept[i].kept:
		case marksGaps && !s.isRemoved(i-1, c.run):
			markers = append(markers, marker{c.UseAt, messagesRemoved})
		case !marksGaps && c.run != markedRun:
			markers = append(markers, marker{c.UseAt, callsRemoved(s.removed[c.run])})
			markedRun = c.run
		}
	}
	return markers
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
