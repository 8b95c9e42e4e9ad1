package logformat

import (
	"bufio"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

// A codexReader reads one session of a rollout. It first collects the history, since a rollback can undo any of it.
type codexReader struct {
	*session
	// history has the records that no rollback has undone, and turns the position at which each turn of the user's starts.
	history []*codexRecord
	turns   []int
	// started is the position of the newest task_started event, until a prompt claims it. Otherwise it is 0.
	started int
	// ids has the session's own, and those of the sessions that it was forked from, whose headers it may copy.
	ids map[string]bool

	model string
	// lastItemTime is the timestamp of the newest item, and contextTokens the size of the context after the newest reply.
	lastItemTime  string
	contextTokens int
}

func newCodexReader(f *File) *codexReader {
	return &codexReader{session: newSession(f, "codex"), ids: map[string]bool{}}
}

func readCodexLog(r *bufio.Reader, f *File) error {
	c := newCodexReader(f)
	f.eachCodexRecord(r, func(record *codexRecord) {
		if record.Type != "session_meta" {
			c.note(record)
			return
		}
		if len(c.ids) > 0 && !c.ids[record.Payload.ID] {
			c.convert()
			c = newCodexReader(f)
		}
		c.header(record)
	})
	c.convert()
	return nil
}

// header takes in a session_meta record. The first one describes the session.
func (c *codexReader) header(r *codexRecord) {
	h := &r.Payload.codexHeader
	if len(c.ids) == 0 {
		c.transcript.Session = h.ID
		c.transcript.Parent = h.parent()
		c.transcript.Project = h.Cwd
		if h.Base != nil {
			c.inherit(r)
		}
	}
	c.ids[h.ID] = true
	c.ids[h.ForkedFrom] = true
}

// convert adds the history to the session, and ends it.
func (c *codexReader) convert() {
	for _, r := range withoutSummaryReplies(c.history) {
		c.line = r.line
		if r.doubt != "" {
			c.doubt(r.doubt)
		}
		c.passRewound(r.rewound...)
		c.read(r)
	}
	c.end()
}

func (c *codexReader) read(r *codexRecord) {
	switch it := r.item(); {
	case it != nil && it.hasExcerpts() && c.justCompacted():
		c.tell(c.textOf(it.Content), transcript.Host)
		c.Opening.Kept = len(c.Messages)
	case it != nil:
		c.item(it)
		c.lastItemTime = r.Timestamp
	case r.Type == "turn_context":
		c.transcript.Project = cmp.Or(c.transcript.Project, r.Payload.Cwd)
		c.model = cmp.Or(r.Payload.Model, c.model)
	case r.isCompaction():
		c.compacted(r)
	case r.isEvent("token_count"):
		c.counted(r)
	case r.isEvent("thread_rolled_back"):
		c.replying = false
		c.gap = true
	case r.Type == "event_msg":
		c.unknown("event_msg/" + r.Payload.Type)
	}
}

// hasExcerpts reports whether the item has the form in which Codex logs the text of jevbench's hook.
func (it *responseItem) hasExcerpts() bool {
	return it.Role == "developer" && len(it.Content) == 1 && quotation.In(string(it.Content[0].Text))
}

func (c *codexReader) counted(r *codexRecord) {
	switch usage := r.Payload.Info.Last; {
	case usage.Input > 0:
		// The count is written again when nothing has been asked, as after a rollback.
		if usage.Total != c.contextTokens {
			c.used(c.model, usage.Input)
		}
		c.contextTokens = usage.Total
	case usage.Total > 0 && c.Opening != nil && len(c.Requests) == 0:
		c.Opening.TokensAfter = usage.Total
	}
}

// withoutSummaryReplies removes the reply in which the model wrote a summary. It is logged just before
// its compaction, but answers a request of the host's and is no part of the conversation.
func withoutSummaryReplies(records []*codexRecord) []*codexRecord {
	kept := records[:0]
	for _, r := range records {
		if r.isCompaction() {
			kept = kept[:summaryReplyStart(kept, string(r.Payload.Summary))]
		}
		kept = append(kept, r)
	}
	return kept
}

// summaryReplyStart returns the position of the last reply if it ends with the summary's text, and otherwise len(records).
func summaryReplyStart(records []*codexRecord, summary string) int {
	start := len(records)
	for i, r := range slices.Backward(records) {
		it := r.item()
		found := start < len(records)
		switch {
		case it == nil && !r.isCompaction() && !found:
		case it != nil && found && it.Type == "reasoning", it != nil && !found && it.endsSummary(summary):
			start = i
		default:
			return start
		}
	}
	return start
}

// endsSummary reports whether the item is the model's text with which summary ends.
func (it *responseItem) endsSummary(summary string) bool {
	if it.Role != "assistant" || len(it.Content) == 0 {
		return false
	}
	text := strings.TrimSpace(string(it.Content[len(it.Content)-1].Text))
	return text != "" && strings.HasSuffix(strings.TrimSpace(summary), text)
}

// compacted adds no summary if that is encrypted, as it is with OpenAI's own models.
func (c *codexReader) compacted(r *codexRecord) {
	opening := transcript.Compaction{TokensBefore: c.contextTokens}
	// Between turns the user may have been away.
	if n := len(c.Messages); n > 0 && len(c.Messages[n-1].Results) > 0 {
		opening.Duration = between(c.lastItemTime, r.Timestamp)
	}
	summary := string(r.Payload.Summary)
	prompts := c.recentPrompts()
	c.compact(opening, func() {
		if r.Payload.Replacement == nil {
			c.Messages = prompts
		}
		for _, it := range r.Payload.Replacement {
			switch {
			case summary != "" && len(it.Content) > 0 && strings.Contains(string(it.Content[0].Text), summary):
				c.tell(c.textOf(it.Content), transcript.Summary)
				summary = ""
			case it.hasExcerpts():
				c.tell(c.textOf(it.Content), transcript.Host)
			default:
				c.item(&it)
			}
		}
		c.tell(summary, transcript.Summary)
	})
}

// recentPrompts returns what Codex keeps where it does not log that: about 20,000 tokens of the user's messages.
func (c *codexReader) recentPrompts() (prompts []transcript.Message) {
	room := 4 * 20_000
	for _, m := range slices.Backward(c.Messages) {
		if m.IsPrompt() && m.Origin == transcript.Author {
			room -= len(m.Text)
			if room < 0 {
				break
			}
			prompts = append(prompts, m)
		}
	}
	slices.Reverse(prompts)
	return prompts
}

// between returns the time from one timestamp to another, or 0 if either is unreadable.
func between(from, to string) time.Duration {
	start, startErr := time.Parse(time.RFC3339, from)
	end, endErr := time.Parse(time.RFC3339, to)
	if startErr != nil || endErr != nil {
		return 0
	}
	return max(0, end.Sub(start))
}

// note adds a record to the history, or applies it if it is a rollback.
func (c *codexReader) note(r *codexRecord) {
	switch {
	case !r.isUsed():
		return
	case r.isEvent("thread_rolled_back"):
		c.rollBack(r)
		return
	case r.isEvent("task_started"):
		c.started = len(c.history)
		return
	case r.isPrompt():
		// A later turn owns the context and the compaction that come before its prompt. Those of the first outlast it.
		start := len(c.history)
		if c.started > 0 && len(c.turns) > 0 {
			start = c.started
		}
		c.turns = append(c.turns, start)
		c.started = 0
	}
	c.history = append(c.history, r)
}

// rollBack removes the newest turns, with any compaction among them.
func (c *codexReader) rollBack(r *codexRecord) {
	remaining := max(len(c.turns)-max(r.Payload.Turns, 0), 0)
	at := len(c.history)
	if remaining < len(c.turns) {
		at = c.turns[remaining]
	}
	for _, undone := range c.history[at:] {
		r.rewound = append(r.rewound, undone.Payload.Info.Last.Input)
		if it := undone.item(); it != nil && it.Type != "reasoning" {
			c.file.LeftOut[Abandoned]++
			if it.isCall() {
				c.file.LeftOut[AbandonedCalls]++
			}
		}
	}
	if r.Payload.Turns > len(c.turns) && slices.ContainsFunc(c.history[:at], (*codexRecord).isCompaction) {
		r.doubt = "a rollback goes back further than the log does"
	}
	c.history = append(c.history[:at], r)
	c.turns = c.turns[:remaining]
	c.started = 0
}
