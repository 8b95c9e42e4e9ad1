package prune

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jstext"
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
	s.opening = `{"context":` + jstext.Quote(w.Fill(asking(&opts, "context"))) + `,"goal":` + jstext.Quote(goal(messages, opts)) + `,"history":[`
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
	parts := append(make([]string, 0, 2*len(s.entries)+2), s.opening)
	for i, e := range s.entries {
		if i > 0 {
			parts = append(parts, ",")
		}
		parts = append(parts, e.json)
	}
	return strings.Join(append(parts, "]}"), "")
}

// build writes and counts the entries with inputs cut to inputCap units. It
// gives up once the state has more than limit tokens.
func (s *state) build(inputCap int, limit float64) {
	s.inputCap, s.tokens = inputCap, estimator.Heuristic(s.opening+"]}")
	for _, e := range s.entries {
		if float64(s.tokens) > limit {
			return
		}
		s.tokens += e.tokens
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
		b, separator = append(b, separator...), ","
		if e.oneLine {
			if e.calls[i].line == "" {
				e.calls[i].line = s.oneLine(&e.calls[i])
			}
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
	for inSpace := false; s != "" && limit > 0; {
		r, size := jstext.DecodeRune(s)
		char, wasInSpace := s[:size], inSpace
		if s, inSpace = s[size:], jstext.IsSpace(r); inSpace {
			char = " "
		}
		if !inSpace || !wasInSpace {
			text.WriteString(char)
			limit--
		}
	}
	return text.String()
}
