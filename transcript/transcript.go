package transcript

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// A Transcript is one agent's whole session.
type Transcript struct {
	// Format names the kind of file that it was read from.
	Format string
	// Project tells apart the code bases that sessions worked on. It may be
	// empty, and may be a private path: show it only as a hash.
	Project string
	// Session is the host's id for the session, or empty. Parent is set for a subagent: it is
	// the id of the session that started it.
	Session, Parent string
	// Stretches are the runs of conversation between the host's compactions.
	Stretches []Stretch
	// FirstPromptTokens is the size of the first request in the host's own tokens,
	// system prompt and tool definitions included, or 0 if it recorded none.
	FirstPromptTokens int
	// Synthetic marks a generated transcript, which tests mechanics only.
	Synthetic bool
	// Planted lists the facts put into a synthetic transcript's only stretch.
	Planted []Planted
}

// A Stretch is a conversation as it grew from one compaction to the next.
type Stretch struct {
	Messages []Message
	// Opening is the compaction that began the stretch, if one did.
	Opening *Compaction
	// Clearings are the moments at which the host blanked old results or edited earlier messages, in order.
	Clearings []Clearing
	// Requests are those that the log shows the model to have been sent, in order.
	Requests []Request
	// Doubts are the places at which the log disagrees with Messages, in order.
	Doubts []Doubt
}

// A Doubt is a sign that from one place on, a stretch is not what the model saw.
type Doubt struct {
	// At is the number of messages before that place, and Line is where the log shows the sign.
	At, Line int
	// Reason says what the sign is. It quotes no text of the conversation.
	Reason string
	// Surplus is set if nothing is known to be missing: the stretch only has more than the model was still shown.
	Surplus bool
}

// Trusted returns how many of the stretch's messages come before its first doubt.
func (s *Stretch) Trusted() int {
	if len(s.Doubts) == 0 {
		return len(s.Messages)
	}
	return s.Doubts[0].At
}

// DoubtAt returns the stretch's first doubt if no more than n messages come before it, and otherwise nil.
func (s *Stretch) DoubtAt(n int) *Doubt {
	if len(s.Doubts) == 0 || n < s.Doubts[0].At {
		return nil
	}
	return &s.Doubts[0]
}

// A Request is one that the host sent to its model for a reply.
type Request struct {
	// At is the number of messages that the stretch had at the time.
	At int
	// Line is the line of the file on which the reply starts, or 0.
	Line int
	// Tokens is the size of the whole prompt in Model's own tokens, or 0 if that is unknown.
	Tokens int
	Model  string
	// AfterGap is set if the prompt has gained something since the last request that no message has, such as thinking.
	AfterGap bool
	// AfterBreak is set if a record since the last request names a parent that the log lacks.
	AfterBreak bool
	// Rewound has the Tokens of the requests that the log has just before this one, and that were left out as rewound.
	Rewound []int
}

// A Compaction is one that the host really made.
type Compaction struct {
	// Kept is how many messages at the start of the stretch are the host's
	// result: its summary, the tail that it kept and the files that it attached.
	Kept int
	// FilesLogged says whether the log shows all that the host kept, such as files that it attached again.
	FilesLogged bool
	// TokensBefore, TokensAfter and NextPromptTokens are in the host's own
	// tokens, and 0 where it recorded none.
	TokensBefore, TokensAfter, NextPromptTokens int
	// Duration is how long the summary took, or 0 if that is unknown.
	Duration time.Duration
}

// A Clearing is a change that the host made to earlier messages, which holds from that moment on.
type Clearing struct {
	// At is the number of messages that the stretch had at the time.
	At int
	// IDs names the results whose text became Note.
	IDs  []string
	Note string
	// Replacements are for any other change. One that has the Span of an earlier one takes its place.
	Replacements []Replacement
}

// A Span is the part of a stretch's Messages from Start up to End, which is excluded.
type Span struct {
	Start, End int
	// Rank tells apart, and orders, empty spans that lie at one place.
	Rank int
}

// A Replacement puts other messages, or none, in the place of a span. An empty span marks an insertion.
// Within a stretch, two spans are either equal or do not overlap.
type Replacement struct {
	Span
	With []Message
}

// Context returns what the model saw when the stretch had n messages. After a [Replacement] that may be
// more or fewer than n. The result has no spare capacity, so it gives no access to later messages.
func (s *Stretch) Context(n int) []Message {
	notes := map[string]string{}
	replaced := map[Span][]Message{}
	for _, clearing := range s.Clearings {
		if clearing.At > n {
			continue
		}
		for _, id := range clearing.IDs {
			notes[id] = clearing.Note
		}
		for _, r := range clearing.Replacements {
			replaced[r.Span] = r.With
		}
	}
	if len(notes) == 0 && len(replaced) == 0 {
		return s.Messages[:n:n]
	}
	context := copyReplacing(s.Messages[:n], replaced)
	for i := range context {
		results := slices.Clone(context[i].Results)
		for j := range results {
			if note, cleared := notes[results[j].ID]; cleared {
				results[j].Text = note
			}
		}
		context[i].Results = results
	}
	return context
}

func copyReplacing(messages []Message, replaced map[Span][]Message) []Message {
	spans := slices.SortedFunc(maps.Keys(replaced), func(a, b Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End, a.Rank-b.Rank) })
	copied := make([]Message, 0, len(messages))
	next := 0
	for _, span := range spans {
		copied = append(copied, messages[next:span.Start]...)
		copied = append(copied, replaced[span]...)
		next = span.End
	}
	return slices.Clip(append(copied, messages[next:]...))
}

// HasMessages reports whether any stretch has a message.
func (t *Transcript) HasMessages() bool {
	return slices.ContainsFunc(t.Stretches, func(s Stretch) bool { return len(s.Messages) > 0 })
}

// ToolCalls counts the tool uses that the agent made. One that a compaction
// carried into the next stretch counts once.
func (t *Transcript) ToolCalls() int {
	n := 0
	for _, stretch := range t.Stretches {
		for _, m := range stretch.Messages[stretch.Inherited():] {
			n += len(m.Uses)
		}
	}
	return n
}

// Compactions counts the compactions that the host made.
func (t *Transcript) Compactions() int {
	n := 0
	for _, stretch := range t.Stretches {
		if stretch.Opening != nil {
			n++
		}
	}
	return n
}

// Inherited is the number of leading messages that the opening compaction left.
func (s *Stretch) Inherited() int {
	if s.Opening == nil {
		return 0
	}
	return s.Opening.Kept
}
