package logformat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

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
