package logformat

import (
	"strconv"

	"github.com/jevbench/jevbench/transcript"
)

// A conversation collects the messages of a log, each with at most one use or
// result. It makes call ids unique, and puts each result after its call.
type conversation struct {
	file     *File
	messages []transcript.Message
	calls    map[string]*callsWithID
	requests []transcript.Request
	doubts   []transcript.Doubt
	// gap is set if the model has seen something since the last request that messages lack.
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

// callsWithID tracks the calls that a log gives one id.
type callsWithID struct {
	made       int
	unanswered []string             // unique ids, oldest first
	early      []transcript.Message // results that were written before the first call
}

func newConversation(f *File) *conversation {
	return &conversation{file: f, calls: map[string]*callsWithID{}}
}

func (c *conversation) leaveOut(kind string) {
	c.gap = true
	if !c.again {
		c.file.LeftOut[kind]++
	}
}

// startRequest notes that the model is asked for a reply now, which the log has on line.
func (c *conversation) startRequest(line int) {
	if c.again {
		return
	}
	request := transcript.Request{At: len(c.messages), Line: line, AfterGap: c.gap, AfterBreak: c.broken, Rewound: c.rewound}
	c.requests = append(c.requests, request)
	c.gap = false
	c.broken = false
	c.rewound = nil
}

// passRewound notes that requests of these sizes, which the log has before the next one, were left out as rewound.
func (c *conversation) passRewound(sizes ...int) {
	for _, tokens := range sizes {
		if tokens > 0 && !c.again {
			c.rewound = append(c.rewound, tokens)
		}
	}
}

// used gives the size of the latest request, in the model's own tokens.
func (c *conversation) used(model string, tokens int) {
	if n := len(c.requests); n > 0 && tokens > 0 && !c.again && !c.usageIsSum {
		c.requests[n-1].Model = model
		c.requests[n-1].Tokens = tokens
	}
	c.usageIsSum = false
}

// doubtAt says that from here on the stretch may not be what the model saw, as a line of the log shows.
func (c *conversation) doubtAt(line int, reason string) {
	c.doubts = append(c.doubts, transcript.Doubt{At: len(c.messages), Line: line, Reason: reason})
}

// finish gives a stretch what has been collected.
func (c *conversation) finish(stretch *transcript.Stretch) {
	stretch.Messages = c.messages
	stretch.Requests = c.requests
	stretch.Doubts = c.doubts
}

// expect announces that a call with this id will be appended, so that its
// result can wait for it.
func (c *conversation) expect(id string) {
	if c.calls[id] == nil {
		c.calls[id] = &callsWithID{}
	}
}

func (c *conversation) append(m transcript.Message) {
	switch {
	case len(m.Uses) > 0:
		c.appendUse(m)
	case len(m.Results) > 0:
		c.appendResult(m)
	default:
		c.messages = append(c.messages, m)
	}
}

func (c *conversation) appendUse(m transcript.Message) {
	use := &m.Uses[0]
	c.expect(use.ID)
	calls := c.calls[use.ID]
	calls.made++
	if calls.made > 1 {
		use.ID += "#" + strconv.Itoa(calls.made)
	}
	calls.unanswered = append(calls.unanswered, use.ID)
	c.messages = append(c.messages, m)
	for _, result := range calls.early {
		c.appendResult(result)
	}
	calls.early = nil
}

// appendResult pairs a result with the nearest unanswered call of its id.
func (c *conversation) appendResult(m transcript.Message) {
	switch calls := c.calls[m.Results[0].ID]; {
	case calls == nil:
		c.messages = append(c.messages, m)
	case calls.made == 0:
		calls.early = append(calls.early, m)
	case len(calls.unanswered) == 0:
		c.file.LeftOut[repeatedRecords]++
	default:
		last := len(calls.unanswered) - 1
		m.Results[0].ID = calls.unanswered[last]
		calls.unanswered = calls.unanswered[:last]
		c.messages = append(c.messages, m)
	}
}
