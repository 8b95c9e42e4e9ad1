package logformat

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/internal/textfile"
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
		c.line = thread[0].line
		c.doubt("the log starts in the middle of a conversation, whose earlier records are not in the file")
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
		c.line = r.line
		c.passRewound(r.rewound...)
		c.broken = c.broken || c.log.lacksParent(r)
		if c.leavesStretch(r, replied) {
			c.doubt("the conversation goes back to before the last compaction")
		}
		if r.Microcompact != nil {
			c.Clearings = append(c.Clearings, transcript.Clearing{At: len(c.Messages), IDs: r.Microcompact.ToolIDs, Note: clearedNote})
		}
		if r.isReply() && r.Message.ID != lastRequest {
			c.reply()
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
		c.addAttachment(r)
	case r.Subtype == "local_command" && stringOrNothing(r.Content) != "":
		c.append(transcript.Message{Role: transcript.User, Text: stringOrNothing(r.Content), Origin: transcript.Host, Line: r.line})
	case r.isMessage():
		return c.addBlocks(r, transcript.Role(r.Type), r.Message.Content)
	}
	return false
}

// addAttachment adds the excerpts that an attachment has, and leaves out anything else.
func (c *claudeConverter) addAttachment(r *claudeRecord) {
	texts := r.startHookTexts()
	excerpts := list.Filter(texts, quotation.In)
	for _, text := range excerpts {
		c.append(transcript.Message{Role: transcript.User, Text: text, Origin: transcript.Host, Meta: true, Line: r.line})
	}
	if len(excerpts) == 0 || len(excerpts) < len(texts) {
		c.leaveOut(attachments)
	}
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

// A claudeCompaction is what a boundary says of itself.
type claudeCompaction struct {
	Trigger    string  `json:"trigger"`
	PreTokens  float64 `json:"preTokens"`
	PostTokens float64 `json:"postTokens"`
	DurationMs float64 `json:"durationMs"`
	// Segment and Preserved are two ways to name the records that stay. These follow the record that is their Anchor.
	Segment struct {
		Head   string `json:"headUuid"`
		Tail   string `json:"tailUuid"`
		Anchor string `json:"anchorUuid"`
	} `json:"preservedSegment"`
	Preserved struct {
		UUIDs  []string `json:"uuids"`
		Anchor string   `json:"anchorUuid"`
	} `json:"preservedMessages"`
}

// splitOpening divides a thread that starts at a boundary. kept is what the compaction left in the
// context, in order: the summary, the preserved records, the attached files and the excerpts of jevbench's hook.
// previous is the context before it.
func splitOpening(thread, previous []*claudeRecord) (kept, rest []*claudeRecord) {
	boundary := thread[0]
	metadata := cmp.Or(boundary.Compaction, &claudeCompaction{})
	// A fork writes the preserved records out after the summary. Other logs only name them.
	written := metadata.preserved(thread)
	end := 1
	for i, r := range thread {
		isWritten := len(written) > 0 && r == written[0]
		if isWritten {
			written = written[1:]
		} else if r.Type == "assistant" || r.isHumanPrompt() {
			break
		}
		if isWritten || r.IsCompactSummary || r.attachesFile() || slices.ContainsFunc(r.startHookTexts(), quotation.In) {
			end = i + 1
		}
	}
	opening := thread[1:end]
	anchor := 0
	if cmp.Or(metadata.Preserved.Anchor, metadata.Segment.Anchor) != boundary.UUID {
		anchor = slices.IndexFunc(opening, func(r *claudeRecord) bool { return r.IsCompactSummary }) + 1
	}
	return slices.Concat(opening[:anchor], metadata.preserved(previous), opening[anchor:]), thread[end:]
}

// preserved returns those of records that stay in context after the compaction.
func (c *claudeCompaction) preserved(records []*claudeRecord) (kept []*claudeRecord) {
	listed := map[string]bool{}
	for _, uuid := range c.Preserved.UUIDs {
		listed[uuid] = true
	}
	within := false
	for _, r := range records {
		within = within || len(listed) == 0 && r.UUID == c.Segment.Head
		if within || listed[r.UUID] {
			kept = append(kept, r)
		}
		within = within && r.UUID != c.Segment.Tail
	}
	return kept
}

// describeCompaction returns what the log says of the compaction at boundary, which kept some records.
func describeCompaction(boundary *claudeRecord, kept, previous []*claudeRecord) *transcript.Compaction {
	metadata := cmp.Or(boundary.Compaction, &claudeCompaction{})
	compaction := &transcript.Compaction{
		TokensBefore: int(metadata.PreTokens),
		TokensAfter:  int(metadata.PostTokens),
		FilesLogged:  slices.ContainsFunc(kept, (*claudeRecord).attachesFile),
		Duration:     max(0, time.Duration(metadata.DurationMs*float64(time.Millisecond))),
	}
	// The time since the last message can stand in, except before a manual compaction, when the user may have been away.
	last := lastIndex(previous, (*claudeRecord).isMessage)
	if compaction.Duration == 0 && metadata.Trigger == "auto" && last >= 0 {
		compaction.Duration = between(previous[last].Timestamp, boundary.Timestamp)
	}
	return compaction
}

// claudeForkType is the record by which a subagent's log points to its parent's context, in place of a copy.
const claudeForkType = "fork-context-ref"

// forkedContext returns the context that a subagent inherited. Its log lies in SESSION/subagents, and the parent's is SESSION.jsonl.
func (f *File) forkedContext(fork *claudeRecord) ([]transcript.Message, error) {
	name := filepath.Base(fork.ParentSession) + ".jsonl"
	if f.opener == nil {
		return nil, errParentAbsent(name)
	}
	parent := newFile(name)
	var log *claudeLog
	path := filepath.Join(f.Name, "..", "..", "..", name)
	for _, ending := range []string{"", ".gz", ".zst"} {
		err := textfile.WithText(path+ending, func(r *bufio.Reader) error {
			log = parent.readClaudeRecords(r)
			return nil
		})
		if err == nil {
			break
		}
	}
	if log == nil {
		return nil, errParentAbsent(name)
	}
	last := slices.Index(log.records, log.byUUID[fork.ParentLast])
	if last < 0 || parent.refusal != nil {
		return nil, cmp.Or(parent.refusal, errors.New("the point at which it forked is not in "+name))
	}
	log.fork = nil
	session := parent.claudeSession(log, parent.dropSidechains(log.records[:last+1]))
	check(session)
	stretch := session.Stretches[len(session.Stretches)-1]
	if len(stretch.Doubts) > 0 {
		doubt := stretch.Doubts[0]
		return nil, fmt.Errorf("it starts from %s, where at line %d %s", name, doubt.Line, doubt.Reason)
	}
	return stretch.Context(len(stretch.Messages)), nil
}

// inherit starts the stretch with the context that the fork points to, or else doubts it.
func (c *claudeConverter) inherit(fork *claudeRecord) {
	c.line = fork.line
	messages, err := c.file.forkedContext(fork)
	if err != nil {
		c.doubt(err.Error())
	}
	for _, m := range messages {
		m.Line = fork.line
		c.append(m)
	}
}
