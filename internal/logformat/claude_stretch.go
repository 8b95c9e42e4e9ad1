package logformat

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// clearedNote is what the model sees in place of a result that the host has cleared.
const clearedNote = "[Old tool result content cleared]"

// A claudeConverter turns the threads of one session into stretches, in order.
type claudeConverter struct {
	*session
	log *claudeLog
	// previous has the records of the last stretch, in the order that the model saw them.
	previous []*claudeRecord
	// written says in which stretch each block of a reply was last seen, since a
	// resumed session can log a reply again under a new uuid.
	written map[replyBlock]int
	number  int // of the current stretch, from 1
	// lastReplyLine is where the newest reply starts, in this stretch or an earlier one.
	lastReplyLine int

	lastReply string
	inherited map[string]bool // ids of calls that an earlier stretch made
}

type replyBlock struct{ reply, callID, text string }

// addStretch converts the next thread.
func (c *claudeConverter) addStretch(thread []*claudeRecord) {
	c.startStretch()
	var kept []*claudeRecord
	if len(thread) > 0 && thread[0].isBoundary() {
		boundary := thread[0]
		c.line = boundary.line
		kept, thread = splitOpening(thread, c.previous)
		c.Opening = describeCompaction(boundary, kept, c.previous)
	}
	c.start(slices.Concat(kept, thread))
	switch {
	case c.Opening != nil:
		c.addKept(kept)
	case c.log.fork != nil:
		c.inherit(c.log.fork)
	case c.log.startsMidway(thread):
		c.doubtAt(thread[0].line, "the log starts in the middle of a conversation, whose earlier records are not in the file")
	}
	c.addThread(thread)
	c.transcript.Stretches = append(c.transcript.Stretches, c.Stretch)
}

// startsMidway reports whether a thread goes on from a record that the log lacks, unless its first request leaves no room for one.
func (log *claudeLog) startsMidway(thread []*claudeRecord) bool {
	// usualPrefix is about what the system prompt and the built-in tools take.
	const usualPrefix = 25_000
	if len(thread) == 0 || !log.lacksParent(thread[0]) {
		return false
	}
	first := slices.IndexFunc(thread, func(r *claudeRecord) bool { return r.promptTokens() > 0 })
	return first < 0 || thread[first].promptTokens() > usualPrefix
}

// start begins a stretch that will have these records.
func (c *claudeConverter) start(records []*claudeRecord) {
	c.number++
	c.previous = records
	c.lastReply = ""
	c.inherited = map[string]bool{}
	c.Messages = make([]transcript.Message, 0, len(records))
	for _, r := range records {
		r.stretch = c.number
		for _, b := range r.Message.Content {
			if b.Type == "tool_use" {
				c.expect(b.ID)
			}
		}
	}
}

// addKept adds what the compaction on the current line left in the context.
func (c *claudeConverter) addKept(kept []*claudeRecord) {
	for _, r := range kept {
		c.add(r)
	}
	c.Opening.Kept = len(c.Messages)
	c.file.countKept(c.line, len(kept), c.Messages)
	if c.file.refusal != nil {
		c.previous = nil
	}
}

func (c *claudeConverter) addThread(thread []*claudeRecord) {
	replied := false
	lastRequest := ""
	for _, r := range thread {
		c.passRewound(r.rewound...)
		c.broken = c.broken || c.log.lacksParent(r)
		if c.leavesStretch(r, replied) {
			c.doubtAt(r.line, "the conversation goes back to before the last compaction")
		}
		if r.Microcompact != nil {
			c.Clearings = append(c.Clearings, transcript.Clearing{At: len(c.Messages), IDs: r.Microcompact.ToolIDs, Note: clearedNote})
		}
		if r.isReply() && r.Message.ID != lastRequest {
			c.startRequest(r.line)
			c.used(r.Message.Model, r.promptTokens())
			lastRequest = r.Message.ID
			c.lastReplyLine = r.line
		}
		old := c.add(r)
		switch {
		case replied:
		case old && c.Opening != nil:
			// History that is logged again after a compaction is part of its result.
			c.Opening.Kept = len(c.Messages)
		case r.isReply():
			replied = true
			promptTokens := &c.transcript.FirstPromptTokens
			if c.Opening != nil {
				promptTokens = &c.Opening.NextPromptTokens
			}
			*promptTokens = cmp.Or(*promptTokens, r.promptTokens())
		}
	}
}

// leavesStretch reports whether r is a prompt that follows a record which a compaction has removed.
// Before the stretch has a reply, a prompt may still point to where the last one ended.
func (c *claudeConverter) leavesStretch(r *claudeRecord, replied bool) bool {
	parent := c.log.byUUID[r.Parent.uuid]
	if parent == nil || parent.stretch == 0 || parent.stretch == c.number || !r.isHumanPrompt() {
		return false
	}
	return replied || parent.line < c.lastReplyLine
}

// add converts one record, and reports whether it repeats an earlier stretch.
func (c *claudeConverter) add(r *claudeRecord) (old bool) {
	switch {
	case r.unsent:
		c.leaveOut("failed or retracted replies")
	case r.attachesFile():
		c.append(transcript.Message{Role: transcript.User, Text: r.fileText(), Origin: transcript.Host, Meta: true, Line: r.line})
	case r.Attachment != nil && r.Attachment.Type == "queued_command":
		return c.addBlocks(r, transcript.User, r.Attachment.Prompt)
	case r.Attachment != nil:
		c.leaveOut(attachments)
	case r.Subtype == "local_command" && stringOrNothing(r.Content) != "":
		c.append(transcript.Message{Role: transcript.User, Text: stringOrNothing(r.Content), Origin: transcript.Host, Line: r.line})
	case r.isMessage():
		return c.addBlocks(r, transcript.Role(r.Type), r.Message.Content)
	}
	return false
}

func (c *claudeConverter) addBlocks(r *claudeRecord, role transcript.Role, blocks content) (old bool) {
	for _, b := range blocks {
		m := transcript.Message{Role: role, Queued: r.Attachment != nil, Meta: r.IsMeta, Line: r.line}
		switch b.Type {
		case "text":
			m.Text = string(b.Text)
			m.Origin = r.origin(m.Text)
		case "tool_use":
			input := cmp.Or(string(b.Input), "{}")
			m.Uses = []transcript.ToolUse{{ID: b.ID, Tool: b.Name, Kind: kindOfUse(b.Name, input), Input: input}}
		case "tool_result":
			old = old || c.inherited[b.ToolUseID]
			text := cmp.Or(c.log.replacements[b.ToolUseID], c.textOf(b.Content))
			m.Results = []transcript.ToolResult{{ID: b.ToolUseID, Text: text, Status: transcript.StatusOf(b.IsError)}}
		default:
			c.leaveOutBlock(&b)
			continue
		}
		if m.IsEmpty() {
			continue
		}
		if reply := r.Message.ID; role == transcript.Assistant && reply != "" {
			key := replyBlock{reply, b.ID, m.Text}
			switch c.written[key] {
			case 0:
			case c.number:
				c.file.LeftOut[repeatedRecords]++
				continue
			default:
				old = true
				c.inherited[b.ID] = true
			}
			c.written[key] = c.number
			m.Continues = reply == c.lastReply
			c.lastReply = reply
		}
		c.append(m)
	}
	return old
}
