package logformat

import (
	"strconv"

	"github.com/jevbench/jevbench/transcript"
)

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

// startRequest notes that the model is asked for a reply now, which the log has on line.
func (s *session) startRequest(line int) {
	if s.again {
		return
	}
	request := transcript.Request{At: len(s.Messages), Line: line, AfterGap: s.gap, AfterBreak: s.broken, Rewound: s.rewound}
	s.Requests = append(s.Requests, request)
	s.gap = false
	s.broken = false
	s.rewound = nil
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

// doubtAt says that from here on the stretch may not be what the model saw, as a line of the log shows.
func (s *session) doubtAt(line int, reason string) {
	s.Doubts = append(s.Doubts, transcript.Doubt{At: len(s.Messages), Line: line, Reason: reason})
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
