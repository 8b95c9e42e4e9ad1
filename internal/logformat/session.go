package logformat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A session builds the stretches of one conversation from its events, in order. Like Claude
// Code's reader, it gives one message for each text, call and result, so that pinning means the same.
type session struct {
	*conversation
	// transcript has the stretches that have ended. A reader fills in what its log says of the session.
	transcript *transcript.Transcript
	stretch    transcript.Stretch
	// emptySections counts those of the stretch.
	emptySections int
	// line is where the current event stands in the file.
	line int
	// replying is set while the latest message is the model's, and spoke once the current reply has a message.
	replying, spoke bool
}

// newSession starts a session, which joins the file when its first stretch ends.
func newSession(f *File, format string) *session {
	f.Format = cmp.Or(f.Format, format)
	return &session{conversation: newConversation(f), transcript: &transcript.Transcript{}}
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
	s.file.countKept(line, 0, s.messages)
	opening.Kept = len(s.messages)
	opening.FilesLogged = true
	opening.Duration = max(opening.Duration, 0)
	s.stretch.Opening = &opening
}

// lastPromptTokens is the size of the latest request that has one, or 0.
func (s *session) lastPromptTokens() int {
	for _, request := range slices.Backward(s.requests) {
		if request.Tokens > 0 {
			return request.Tokens
		}
	}
	return 0
}

// end adds the current stretch to the transcript.
func (s *session) end() {
	t := s.transcript
	first := 0
	if at := slices.IndexFunc(s.requests, func(r transcript.Request) bool { return r.Tokens > 0 }); at >= 0 {
		first = s.requests[at].Tokens
	}
	if s.stretch.Opening != nil {
		s.stretch.Opening.NextPromptTokens = first
	} else if len(t.Stretches) == 0 {
		t.FirstPromptTokens = first
	}
	if len(t.Stretches) == 0 {
		s.file.Sessions = append(s.file.Sessions, t)
	}
	s.finish(&s.stretch)
	t.Stretches = append(t.Stretches, s.stretch)
	*s = session{conversation: newConversation(s.file), transcript: t, line: s.line}
}

// doubt says that from here on the stretch may not be what the model saw. Its cases are then not scored.
// reason is a clause that says what is wrong, and quotes nothing from the log but ids.
func (s *session) doubt(reason string) { s.doubtAt(s.line, reason) }
