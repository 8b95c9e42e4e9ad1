package logformat

import (
	"cmp"
	"slices"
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

// reply starts a reply of the model's.
func (s *session) reply() {
	s.startRequest(s.line)
	s.replying = true
	s.spoke = false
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
func (s *session) doubt(reason string) { s.doubtAt(s.line, reason) }
