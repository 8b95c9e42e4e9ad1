package window

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

// A Conversation is an unbroken part of a transcript, as it would have grown with no compaction by its host.
type Conversation struct {
	Messages []transcript.Message
	// compactions are those that the host really made, in order.
	compactions []hostCompaction
}

// A hostCompaction put kept in the place of the context, when the conversation had at messages.
type hostCompaction struct {
	at   int
	kept []transcript.Message
}

// Conversations returns those of a transcript. None is empty.
// One ends where its log shows that messages are missing. The next stretch then starts another.
func Conversations(t *transcript.Transcript) []Conversation {
	var all []Conversation
	broken := true
	for s, stretch := range t.Stretches {
		messages := stretch.Messages
		at := slices.IndexFunc(stretch.Doubts, func(d transcript.Doubt) bool { return !d.Surplus })
		if at >= 0 {
			messages = messages[:stretch.Doubts[at].At]
		}
		if stretch.Opening == nil || broken {
			all = append(all, Conversation{Messages: slices.Clone(messages)})
		} else {
			all[len(all)-1].extend(messages, min(stretch.Inherited(), len(messages)), "."+strconv.Itoa(s))
		}
		broken = at >= 0 || len(all[len(all)-1].Messages) == 0
	}
	return list.Filter(all, func(c Conversation) bool { return len(c.Messages) > 0 })
}

// extend adds a stretch, whose first messages are inherited from the host's compaction.
func (c *Conversation) extend(stretch []transcript.Message, inherited int, idSuffix string) {
	renamed := make([]transcript.Message, len(stretch))
	for i, m := range stretch {
		renamed[i] = withIDSuffix(m, idSuffix)
	}
	c.compactions = append(c.compactions, hostCompaction{len(c.Messages), renamed[:inherited]})
	c.Messages = append(c.Messages, renamed[inherited:]...)
}

// withIDSuffix keeps ids apart that are unique only within a stretch.
func withIDSuffix(m transcript.Message, suffix string) transcript.Message {
	m.Uses = slices.Clone(m.Uses)
	m.Results = slices.Clone(m.Results)
	for i := range m.Uses {
		m.Uses[i].ID += suffix
	}
	for i := range m.Results {
		m.Results[i].ID += suffix
	}
	return m
}
