package prune

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

// An entry is one message as Jev sees it.
type entry struct {
	index  int
	role   transcript.Role
	text   string
	calls  []Call
	pinned bool
	// oneLine is set once the calls are in their shortest form.
	oneLine bool
	// removed is set once the entry no longer counts.
	removed bool

	json   string
	tokens int
}

// A state is what Jev is told of a conversation, while it is being fitted.
type state struct {
	wording  *engine.Wording
	messages []transcript.Message
	// opening is the JSON up to the first entry of the history.
	opening  string
	entries  []*entry
	inputCap int
	// stripped marks the messages whose text was collapsed or whose calls were cut to a line.
	stripped []bool
	// tokens is a sum of separately rounded parts, as in the plugin.
	tokens int
	buffer []byte
}

func newState(messages []transcript.Message, calls []Call, opts engine.AskOptions) *state {
	w := opts.Wording
	s := &state{wording: w, messages: messages, stripped: make([]bool, len(messages))}
	context := w.Fill(wordingKey(&opts, "context"))
	s.opening = `{"context":` + jstext.Quote(context) + `,"goal":` + jstext.Quote(goal(messages, opts)) + `,"history":[`
	for i := range messages {
		n := 0
		for n < len(calls) && calls[n].UseAt == i {
			n++
		}
		if m := &messages[i]; n > 0 || m.HasText() {
			e := &entry{index: i, role: m.Role, text: m.Text, calls: calls[:n:n]}
			e.pinned = transcript.IsPinned(i, len(messages), opts.PreserveRecentMessages)
			s.entries = append(s.entries, e)
		}
		calls = calls[n:]
	}
	return s
}

// JSON returns the state as it is sent.
func (s *state) JSON() string {
	entries := list.Map(s.entries, func(e *entry) string { return e.json })
	return s.opening + strings.Join(entries, ",") + "]}"
}

// build writes and counts the entries with inputs cut to inputCap units. It
// gives up once the state has more than limit tokens.
func (s *state) build(inputCap int, limit float64) {
	s.inputCap = inputCap
	s.tokens = estimator.Heuristic(s.opening + "]}")
	for _, e := range s.entries {
		if float64(s.tokens) > limit {
			return
		}
		s.tokens += e.tokens
		// An entry with no input to cut stays as it was last written.
		if e.json == "" || slices.ContainsFunc(e.calls, func(call Call) bool { return len(call.Use.Input) > inputCap }) {
			s.update(e)
		}
	}
}

// update writes and counts an entry again after a change.
func (s *state) update(e *entry) {
	b := strconv.AppendInt(append(s.buffer[:0], `{"i":`...), int64(e.index), 10)
	b = jstext.AppendQuote(append(b, `,"role":`...), string(e.role))
	b = jstext.AppendQuote(append(b, `,"text":`...), e.text)
	separator := `,"tool_calls":[`
	for i := range e.calls {
		b = append(b, separator...)
		separator = ","
		if e.oneLine {
			b = jstext.AppendQuote(b, e.calls[i].line)
		} else {
			b = s.appendStructured(b, &e.calls[i])
		}
	}
	if len(e.calls) > 0 {
		b = append(b, ']')
	}
	b = append(b, '}')
	s.buffer = b

	s.tokens -= e.tokens
	e.json = string(s.buffer)
	e.tokens = estimator.Heuristic(e.json) + 1
	s.tokens += e.tokens
}

func (s *state) appendStructured(b []byte, call *Call) []byte {
	note := s.wording.Fill("resultNote", "status", call.status(), "chars", strconv.Itoa(call.Chars))
	b = jstext.AppendQuote(append(b, `{"id":`...), call.Name)
	b = jstext.AppendQuote(append(b, `,"tool":`...), call.Use.Tool)
	b = jstext.AppendQuote(append(b, `,"input":`...), truncate(s.wording, call.Use.Input, s.inputCap))
	return append(jstext.AppendQuote(append(b, `,"result":`...), note), '}')
}

func (s *state) oneLine(call *Call) string {
	const width = 60
	var fields []string
	for _, member := range jstext.Members(call.Use.Input) {
		var value string
		if strings.HasPrefix(member.Value, `"`) {
			value = jstext.Unquote([]byte(member.Value))
		} else {
			value = truncate(s.wording, jstext.Object(member), 200)
		}
		fields = append(fields, member.Key+"="+squeeze(value, width+1))
	}
	return s.wording.Fill("oneLine", "id", call.Name, "tool", call.Use.Tool,
		"input", truncate(s.wording, strings.Join(fields, " "), width),
		"status", call.status(), "chars", strconv.Itoa(call.Chars))
}

// squeeze replaces each run of whitespace with one space, and stops after limit characters.
func squeeze(s string, limit int) string {
	var text strings.Builder
	afterSpace := false
	for s != "" && limit > 0 {
		r, size := jstext.DecodeRune(s)
		if !jstext.IsSpace(r) {
			text.WriteString(s[:size])
			limit--
		} else if !afterSpace {
			text.WriteByte(' ')
			limit--
		}
		afterSpace = jstext.IsSpace(r)
		s = s[size:]
	}
	return text.String()
}

// goal returns what Jev is told that the user wants.
func goal(messages []transcript.Message, opts engine.AskOptions) string {
	if opts.Goal != "" {
		return opts.Goal
	}
	prompts := list.Map(lastThree(messages, isUserText), func(i int) string { return truncate(opts.Wording, messages[i].Text, 500) })
	return strings.Join(prompts, "\n")
}

// GoalSources returns, in order, the indexes of the messages that the plugin makes its goal of inside
// its host, which does not hand it every message. inferred is false if the goal is an option, or Jev is not asked.
func (p *Plan) GoalSources() (sources []int, inferred bool) {
	if p.options.Goal != "" || len(p.Requests) == 0 {
		return nil, false
	}
	return lastThree(p.Messages, func(m *transcript.Message) bool { return isUserText(m) && m.ReachesPlugin() }), true
}

func isUserText(m *transcript.Message) bool {
	return m.Role == transcript.User && len(m.Results) == 0 && m.HasText()
}

// lastThree returns, in order, the indexes of the last three messages that match.
func lastThree(messages []transcript.Message, matches func(*transcript.Message) bool) []int {
	var found []int
	for i := len(messages) - 1; i >= 0 && len(found) < 3; i-- {
		if matches(&messages[i]) {
			found = append(found, i)
		}
	}
	slices.Reverse(found)
	return found
}
