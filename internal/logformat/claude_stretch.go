package logformat

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevbench/jevbench/transcript"
)

// clearedNote is what the model sees in place of a result that the host has cleared.
const clearedNote = "[Old tool result content cleared]"

// A claudeConverter turns the threads of one log into stretches, in order.
type claudeConverter struct {
	file       *File
	transcript *transcript.Transcript
	// written says in which stretch each block of a reply was last seen, since a
	// resumed session can log a reply again under a new uuid.
	written map[replyBlock]int
	number  int // of the current stretch, from 1

	*conversation
	lastReply string
	inherited map[string]bool // ids of calls that an earlier stretch made
}

type replyBlock struct{ reply, callID, text string }

func newClaudeConverter(f *File, t *transcript.Transcript) *claudeConverter {
	return &claudeConverter{file: f, transcript: t, written: map[replyBlock]int{}}
}

// stretch converts a thread. previous is the thread before it, if any.
func (c *claudeConverter) stretch(thread, previous []*claudeRecord) transcript.Stretch {
	c.number++
	c.conversation, c.lastReply, c.inherited = newConversation(c.file), "", map[string]bool{}
	c.reserve(len(thread))
	for _, r := range slices.Concat(keptTail(thread, previous), thread) {
		for _, b := range r.Message.Content {
			if b.Type == "tool_use" {
				c.expect(b.ID)
			}
		}
	}

	var stretch transcript.Stretch
	if len(thread) > 0 && thread[0].isBoundary() {
		stretch.Opening, thread = c.open(thread, previous)
	}
	replied, lastRequest := false, ""
	for _, r := range thread {
		if r.Microcompact != nil {
			stretch.Clearings = append(stretch.Clearings,
				transcript.Clearing{At: len(c.messages), IDs: r.Microcompact.ToolIDs, Note: clearedNote})
		}
		if id := r.Message.ID; r.Type == "assistant" && id != lastRequest {
			c.startRequest(r.line)
			c.used(r.Message.Model, r.promptTokens())
			lastRequest = id
		}
		switch old := c.add(r); {
		case replied:
		case old && stretch.Opening != nil:
			// History that is logged again after a compaction is part of its result.
			stretch.Opening.Kept = len(c.messages)
		case r.Type == "assistant" && r.origin("") == transcript.Author:
			promptTokens := &c.transcript.FirstPromptTokens
			if stretch.Opening != nil {
				promptTokens = &stretch.Opening.NextPromptTokens
			}
			*promptTokens, replied = cmp.Or(*promptTokens, r.promptTokens()), true
		}
	}
	stretch.Messages, stretch.Requests = c.messages, c.requests
	return stretch
}

// open adds what the compaction at the head of thread left in the context: the
// summary, the kept tail and the attached files. It returns the rest of the thread.
func (c *claudeConverter) open(thread, previous []*claudeRecord) (*transcript.Compaction, []*claudeRecord) {
	opening := &transcript.Compaction{Duration: summaryTime(thread[0], previous)}
	if metadata := thread[0].Compaction; metadata != nil {
		opening.TokensBefore, opening.TokensAfter = int(metadata.PreTokens), int(metadata.PostTokens)
	}
	end := 1
	for i, r := range thread {
		if r.Type == "assistant" || r.isHumanPrompt() {
			break
		}
		if r.IsCompactSummary || r.attachesFile() {
			end = i + 1
			opening.FilesLogged = opening.FilesLogged || r.attachesFile()
		}
	}
	afterSummary := max(slices.IndexFunc(thread[:end], func(r *claudeRecord) bool { return r.IsCompactSummary }), 0) + 1
	for _, r := range slices.Concat(thread[1:afterSummary], keptTail(thread, previous), thread[afterSummary:end]) {
		c.add(r)
	}
	opening.Kept = len(c.messages)
	return opening, thread[end:]
}

// keptTail returns the records of previous that stay in context after the
// compaction at the head of thread. The log does not write them again.
func keptTail(thread, previous []*claudeRecord) []*claudeRecord {
	if len(thread) == 0 || thread[0].Compaction == nil {
		return nil
	}
	metadata := thread[0].Compaction
	listed := map[string]bool{}
	for _, uuid := range metadata.Preserved.UUIDs {
		listed[uuid] = true
	}
	var tail []*claudeRecord
	within := false
	for _, r := range previous {
		within = within || len(listed) == 0 && r.UUID == metadata.Segment.Head
		if within || listed[r.UUID] {
			tail = append(tail, r)
		}
		within = within && r.UUID != metadata.Segment.Tail
	}
	return tail
}

// summaryTime is the recorded time or, for an automatic compaction, the time
// since the last message. Before a manual one the user may have been away.
func summaryTime(boundary *claudeRecord, previous []*claudeRecord) time.Duration {
	metadata := cmp.Or(boundary.Compaction, &claudeCompaction{})
	if metadata.DurationMs > 0 || metadata.Trigger != "auto" {
		return max(0, time.Duration(metadata.DurationMs*float64(time.Millisecond)))
	}
	for _, r := range slices.Backward(previous) {
		if r.isMessage() {
			return between(r.Timestamp, boundary.Timestamp)
		}
	}
	return 0
}

func (r *claudeRecord) attachesFile() bool {
	return r.Attachment != nil && (r.Attachment.Type == "file" || r.Attachment.Type == "compact_file_reference")
}

// add converts one record, and reports whether it repeats an earlier stretch.
func (c *claudeConverter) add(r *claudeRecord) (old bool) {
	switch {
	case r.attachesFile():
		c.append(transcript.Message{Role: transcript.User, Text: r.Attachment.fileText(), Origin: transcript.Host, Line: r.line})
	case r.Attachment != nil && r.Attachment.Type == "queued_command":
		return c.addBlocks(r, transcript.User, r.Attachment.Prompt)
	case r.Attachment != nil:
		c.leaveOut(attachments)
	case r.isMessage():
		return c.addBlocks(r, transcript.Role(r.Type), r.Message.Content)
	}
	return false
}

func (c *claudeConverter) addBlocks(r *claudeRecord, role transcript.Role, blocks content) (old bool) {
	for _, b := range blocks {
		m := transcript.Message{Role: role, Queued: r.Attachment != nil, Line: r.line}
		switch b.Type {
		case "text":
			m.Text, m.Origin = string(b.Text), r.origin(string(b.Text))
		case "tool_use":
			input := cmp.Or(string(b.Input), "{}")
			m.Uses = []transcript.ToolUse{{ID: b.ID, Tool: b.Name, Kind: kindOfUse(b.Name, input), Input: input}}
		case "tool_result":
			old = old || c.inherited[b.ToolUseID]
			m.Results = []transcript.ToolResult{
				{ID: b.ToolUseID, Text: c.textOf(b.Content), Status: transcript.StatusOf(b.IsError)},
			}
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
				c.file.LeftOut["repeated records"]++
				continue
			default:
				old, c.inherited[b.ID] = true, true
			}
			c.written[key] = c.number
			m.Continues, c.lastReply = reply == c.lastReply, reply
		}
		c.append(m)
	}
	return old
}
