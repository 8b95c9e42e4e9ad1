package logformat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A session builds the stretches of one conversation from its events, in order. It gives one message for each text, call
// and result, as Claude Code does, so that pinning means the same. It makes call ids unique, and puts each result after its call.
type session struct {
	file *File
	// transcript has the stretches that have ended. A reader fills in what its log says of the session.
	transcript *transcript.Transcript
	// line is where the current event stands in the file.
	line int

	// Stretch is the current one. The fields below are about it alone.
	transcript.Stretch
	calls         map[string]*callsWithID
	emptySections int
	// replying is set while the latest message is the model's, and spoke once the current reply has a message.
	replying, spoke bool
	// gap is set if the model has seen something since the last request that the messages lack.
	gap bool
	// broken is set if a record since the last request lacks its parent.
	broken bool
	// rewound has the sizes of the requests that were left out as rewound, until the next request.
	rewound []int
	// usageIsSum is set once a tool has run on the provider's side. The next usage adds up several passes, and is no request's size.
	usageIsSum bool
	// again is set while what an earlier stretch had is added, which is not counted twice.
	again bool
}

// newSession starts a session, which joins the file when its first stretch ends.
func newSession(f *File, format string) *session {
	f.Format = cmp.Or(f.Format, format)
	return &session{file: f, transcript: &transcript.Transcript{}, calls: map[string]*callsWithID{}}
}

// startStretch replaces the current stretch with an empty one.
func (s *session) startStretch() {
	*s = session{file: s.file, transcript: s.transcript, line: s.line, calls: map[string]*callsWithID{}}
}

// unknown counts the current record as one of a type that the reader does not know.
func (s *session) unknown(recordType string) {
	if !s.again {
		s.file.unknown(s.line, recordType)
	}
}

// reply notes that the model is asked now, and starts its reply.
func (s *session) reply() {
	s.replying = true
	s.spoke = false
	if s.again {
		return
	}
	request := transcript.Request{At: len(s.Messages), Line: s.line, AfterGap: s.gap, AfterBreak: s.broken, Rewound: s.rewound}
	s.Requests = append(s.Requests, request)
	s.gap = false
	s.broken = false
	s.rewound = nil
}

func (s *session) add(m transcript.Message) {
	if m.IsEmpty() {
		return
	}
	m.Line = s.line
	s.replying = m.Role == transcript.Assistant
	if s.replying {
		m.Continues = s.spoke
		s.spoke = true
	}
	s.append(m)
}

// tell adds text under the user's role.
func (s *session) tell(text string, origin transcript.Origin) {
	s.add(transcript.Message{Role: transcript.User, Text: text, Origin: origin})
}

// say adds text of the model's.
func (s *session) say(text string) { s.add(transcript.Message{Role: transcript.Assistant, Text: text}) }

// call and result take an empty id for one that pairs by order.
func (s *session) call(id, tool string, arguments jstext.JSON) {
	input := inputOf(arguments)
	use := transcript.ToolUse{ID: cmp.Or(id, "call"), Tool: tool, Kind: kindOfUse(tool, input), Input: input}
	s.add(transcript.Message{Role: transcript.Assistant, Uses: []transcript.ToolUse{use}})
}

func (s *session) result(id, text string, status transcript.Status) {
	s.add(transcript.Message{Role: transcript.User, Results: []transcript.ToolResult{{ID: cmp.Or(id, "call"), Text: text, Status: status}}})
}

// command adds the call of an agent that writes its shell commands as text.
func (s *session) command(line string) {
	s.call("", "bash", jstext.JSON(`{"command":`+jstext.Quote(strings.TrimSpace(line))+"}"))
}

// compact starts a stretch, whose first messages are those that kept adds. If it goes over earlier
// records to do so, it counts them in the file's [keptTotal].
func (s *session) compact(opening transcript.Compaction, kept func()) {
	if s.file.refusal != nil {
		return
	}
	line := s.line
	s.end()
	s.again = true
	kept()
	s.again = false
	s.replying = false
	s.file.countKept(line, 0, s.Messages)
	opening.Kept = len(s.Messages)
	opening.FilesLogged = true
	opening.Duration = max(opening.Duration, 0)
	s.Opening = &opening
}

// justCompacted reports whether the stretch follows a compaction, and has since gained no reply and nothing that the user typed.
func (s *session) justCompacted() bool {
	isTyped := func(m transcript.Message) bool { return m.Origin == transcript.Author }
	return s.Opening != nil && len(s.Requests) == 0 && !slices.ContainsFunc(s.Messages[s.Opening.Kept:], isTyped)
}

// lastPromptTokens is the size of the latest request that has one, or 0.
func (s *session) lastPromptTokens() int {
	if at := lastIndex(s.Requests, hasSize); at >= 0 {
		return s.Requests[at].Tokens
	}
	return 0
}

// end adds the current stretch to the transcript.
func (s *session) end() {
	t := s.transcript
	first := 0
	if at := slices.IndexFunc(s.Requests, hasSize); at >= 0 {
		first = s.Requests[at].Tokens
	}
	if s.Opening != nil {
		s.Opening.NextPromptTokens = first
	} else if len(t.Stretches) == 0 {
		t.FirstPromptTokens = first
	}
	if len(t.Stretches) == 0 {
		s.file.Sessions = append(s.file.Sessions, t)
	}
	t.Stretches = append(t.Stretches, s.Stretch)
	s.startStretch()
}

// doubt says that from here on the stretch may not be what the model saw. Its cases are then not scored.
// reason is a clause that says what is wrong, and quotes nothing from the log but ids.
func (s *session) doubt(reason string) {
	s.Doubts = append(s.Doubts, transcript.Doubt{At: len(s.Messages), Line: s.line, Reason: reason})
}

// callsWithID tracks the calls that a log gives one id.
type callsWithID struct {
	made       int
	unanswered []string             // unique ids, oldest first
	early      []transcript.Message // results that were written before the first call
}

func (s *session) leaveOut(kind string) {
	s.gap = true
	if !s.again {
		s.file.LeftOut[kind]++
	}
}

// passRewound notes that requests of these sizes, which the log has before the next one, were left out as rewound.
func (s *session) passRewound(sizes ...int) {
	for _, tokens := range sizes {
		if tokens > 0 && !s.again {
			s.rewound = append(s.rewound, tokens)
		}
	}
}

// used gives the size of the latest request, in the model's own tokens.
func (s *session) used(model string, tokens int) {
	if n := len(s.Requests); n > 0 && tokens > 0 && !s.again && !s.usageIsSum {
		s.Requests[n-1].Model = model
		s.Requests[n-1].Tokens = tokens
	}
	s.usageIsSum = false
}

// expect announces that a call with this id will be appended, so that its
// result can wait for it.
func (s *session) expect(id string) {
	if s.calls[id] == nil {
		s.calls[id] = &callsWithID{}
	}
}

func (s *session) append(m transcript.Message) {
	switch {
	case len(m.Uses) > 0:
		s.appendUse(m)
	case len(m.Results) > 0:
		s.appendResult(m)
	default:
		s.Messages = append(s.Messages, m)
	}
}

func (s *session) appendUse(m transcript.Message) {
	use := &m.Uses[0]
	s.expect(use.ID)
	calls := s.calls[use.ID]
	calls.made++
	if calls.made > 1 {
		use.ID += "#" + strconv.Itoa(calls.made)
	}
	calls.unanswered = append(calls.unanswered, use.ID)
	s.Messages = append(s.Messages, m)
	for _, result := range calls.early {
		s.appendResult(result)
	}
	calls.early = nil
}

// appendResult pairs a result with the nearest unanswered call of its id.
func (s *session) appendResult(m transcript.Message) {
	switch calls := s.calls[m.Results[0].ID]; {
	case calls == nil:
		s.Messages = append(s.Messages, m)
	case calls.made == 0:
		calls.early = append(calls.early, m)
	case len(calls.unanswered) == 0:
		s.file.LeftOut[repeatedRecords]++
	default:
		last := len(calls.unanswered) - 1
		m.Results[0].ID = calls.unanswered[last]
		calls.unanswered = calls.unanswered[:last]
		s.Messages = append(s.Messages, m)
	}
}

// A section is a run of a stretch's messages that the host may later replace as a whole.
type section struct {
	span transcript.Span
	// current is what stands in the span's place now.
	current []transcript.Message
}

// addSection returns the section of the messages that add adds.
func (s *session) addSection(add func()) *section {
	start := len(s.Messages)
	add()
	span := transcript.Span{Start: start, End: len(s.Messages)}
	if span.Start == span.End {
		s.emptySections++
		span.Rank = s.emptySections
	}
	return &section{span: span, current: s.Messages[start:]}
}

// replaceSection puts the messages that add adds in the place of a section of this stretch, from now on.
func (s *session) replaceSection(target *section, add func()) {
	if s.file.refusal != nil {
		return
	}
	with := s.collect(add)
	s.file.countKept(s.line, len(with)+target.span.End-target.span.Start, with)
	adoptIDs(with, s.Messages[target.span.Start:target.span.End])
	if slices.EqualFunc(with, target.current, sameMessage) {
		return
	}
	target.current = with
	if n := len(s.Clearings); n == 0 || s.Clearings[n-1].At != len(s.Messages) {
		s.Clearings = append(s.Clearings, transcript.Clearing{At: len(s.Messages)})
	}
	latest := &s.Clearings[len(s.Clearings)-1]
	latest.Replacements = append(latest.Replacements, transcript.Replacement{Span: target.span, With: with})
}

// collect returns the messages that add adds, and leaves the session as it was.
func (s *session) collect(add func()) []transcript.Message {
	saved := *s
	s.startStretch()
	s.again = true
	add()
	messages := s.Messages
	*s = saved
	return messages
}

// adoptIDs gives the calls and results of messages the ids that they have in original,
// where a repeated id has gained a suffix such as "#2".
func adoptIDs(messages, original []transcript.Message) {
	unique := map[string]string{}
	note := func(id string) {
		unique[id] = id
		if at := strings.LastIndexByte(id, '#'); at >= 0 && unique[id[:at]] == "" {
			unique[id[:at]] = id
		}
	}
	for _, m := range original {
		for _, use := range m.Uses {
			note(use.ID)
		}
		for _, result := range m.Results {
			note(result.ID)
		}
	}
	for _, m := range messages {
		for i, use := range m.Uses {
			m.Uses[i].ID = cmp.Or(unique[use.ID], use.ID)
		}
		for i, result := range m.Results {
			m.Results[i].ID = cmp.Or(unique[result.ID], result.ID)
		}
	}
}

// sameMessage reports whether a model could not tell two messages apart.
func sameMessage(a, b transcript.Message) bool {
	sameResult := func(a, b transcript.ToolResult) bool { return a.ID == b.ID && a.Text == b.Text }
	return a.Role == b.Role && a.Text == b.Text && slices.Equal(a.Uses, b.Uses) && slices.EqualFunc(a.Results, b.Results, sameResult)
}
