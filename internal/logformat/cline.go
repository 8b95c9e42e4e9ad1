package logformat

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

const cline = "cline"

// clineEnvironment starts the text that Cline adds to each request.
const clineEnvironment = "<environment_details>"

var (
	// clineResult starts a result that is given as text. Its group is the tool.
	clineResult = regexp.MustCompile(`(?s)\A\[([a-z_]+)(?:[ :].*?)?\] Result:(?:\s|\z)`)
	// clineSkipped starts the text that takes the place of a result. Its group is the tool.
	clineSkipped = regexp.MustCompile(`\A(?:Tool|Skipping tool) \[(\w+)`)
	clineFolder  = regexp.MustCompile(`(?m)^# Current Working Directory \((.+)\) Files$`)

	clineFailures = []string{"The tool execution failed with", "Command failed with exit code", "The user denied this operation"}
	// clineUserTags enclose what the user typed.
	clineUserTags = []string{"task", "feedback", "answer", "user_message"}
)

// isFromCline reports whether the entry has text that only Cline and its forks write.
func (e *chatEntry) isFromCline() bool {
	return e.Role == "user" && slices.ContainsFunc(e.Content, func(b block) bool {
		text := string(b.Text)
		tool, _ := cutClineResult(text)
		return strings.HasPrefix(text, clineEnvironment) && strings.Contains(text, "\n# Current ") || slices.Contains(clineTools, tool)
	})
}

// isFromRoo knows the forks of Cline, which have other tools and shorten their history in other ways.
func (e *chatEntry) isFromRoo() bool {
	if e.Others["condenseParent"] != nil || e.Others["truncationParent"] != nil || e.Others["isSummary"] != nil {
		return true
	}
	return e.Role == "user" && slices.ContainsFunc(e.Content, func(b block) bool {
		return strings.HasPrefix(string(b.Text), clineEnvironment) && strings.Contains(string(b.Text), "# Current Mode\n<slug>")
	})
}

// cutClineResult returns the tool that the heading of a result names, and the text after the heading.
// If text is no result, it returns no tool and all of text.
func cutClineResult(text string) (tool, body string) {
	match := clineResult.FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	return match[1], text[len(match[0]):]
}

// A clineTask reads the api_conversation_history.json of Cline's extension, up to its version 3.
type clineTask struct {
	*session
	entries chat
	// awaited are the calls of the latest reply that have no result yet.
	awaited []clineCall
	// textCalls counts the calls that were written as text, which have no ids of their own.
	textCalls int
}

func readClineTask(s *session, entries chat) {
	c := &clineTask{session: s, entries: entries}
	history, err := readClineHistory(s.file, len(entries))
	s.transcript.Session = history.task
	s.transcript.Project = clineProject(entries[0])
	if err != nil {
		s.line = entries[0].line
		s.doubt(err.Error())
	}

	var view clineView
	for i, e := range entries {
		if e.Role == "assistant" && history.requests[i].known && history.requests[i].view != view {
			view = history.requests[i].view
			c.shorten(i, view.deletedEnd, history.edits[:view.edits])
		}
		s.line = e.line
		if c.isSummarising(i, history) {
			continue
		}
		c.message(e, e.Content)
		if e.Role != "assistant" {
			continue
		}
		model, tokens := clineUsage(e)
		s.used(model, cmp.Or(tokens, history.requests[i].tokens))
		if !history.found && slices.ContainsFunc(c.awaited, func(call clineCall) bool { return isClineSummary(call.tool) }) {
			s.doubt("Cline summarised its history, and ui_messages.json, which says what it kept, is not beside the file")
		}
	}
}

// isSummarising reports whether entry i is the model's summary, or the answer to it, and Cline then shortened its history.
// Neither is part of the past that was summarised.
func (c *clineTask) isSummarising(i int, history *clineHistory) bool {
	reply := i
	if c.entries[i].Role != "assistant" {
		reply--
	}
	if reply < 0 || reply+2 >= len(c.entries) || history.requests[reply+2].view.deletedEnd <= history.requests[reply].view.deletedEnd {
		return false
	}
	return hasClineSummary(c.entries[reply].Content)
}

// shorten starts a stretch with what Cline sent to get the reply at index next.
// That is the first two entries and those after deletedEnd, with the texts that it edited.
func (c *clineTask) shorten(next, deletedEnd int, edits []clineEdit) {
	if c.file.refusal != nil {
		return
	}
	edited := map[clinePlace]string{}
	for _, edit := range edits {
		edited[edit.clinePlace] = edit.text
	}
	c.line = c.entries[next].line
	c.file.kept.records += next + len(edits)
	c.compact(transcript.Compaction{TokensBefore: c.lastPromptTokens()}, func() {
		for i, e := range c.entries[:next] {
			if i >= clineHead && i <= deletedEnd {
				c.awaited = nil
				continue
			}
			blocks := withClineEdits(e.Content, i, edited)
			if i == deletedEnd+1 && i > clineHead {
				// The calls of these results were deleted.
				blocks = slices.DeleteFunc(blocks, func(b block) bool { return b.Type == "tool_result" })
			}
			c.line = e.line
			c.message(e, blocks)
		}
	})
}

// clineHead is the number of entries at the start that Cline never deletes.
const clineHead = 2

// withClineEdits returns a copy of the blocks of the entry at index, with the texts that Cline put in their place.
func withClineEdits(blocks []block, index int, edited map[clinePlace]string) []block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		text, isEdited := edited[clinePlace{entry: index, block: i}]
		switch {
		case isEdited && blocks[i].Type == "tool_result":
			blocks[i].Content = textContent(text)
		case isEdited && blocks[i].isText():
			blocks[i].Text = jstext.String(text)
		}
	}
	return blocks
}

// message adds an entry that has these blocks.
func (c *clineTask) message(e *chatEntry, blocks []block) {
	switch e.Role {
	case "assistant":
		c.assistantBlocks(blocks)
	case "user":
		for len(blocks) > 0 {
			blocks = blocks[c.userBlock(blocks):]
		}
	default:
		c.openAIMessage(e)
	}
}

func (c *clineTask) assistantBlocks(blocks []block) {
	c.reply()
	c.awaited = nil
	for _, b := range withClineCalls(blocks) {
		if b.Type != "tool_use" {
			c.say(c.textOf(content{b}))
			continue
		}
		call := clineCall{id: b.ID, tool: b.Name}
		if call.id == "" {
			c.textCalls++
			call.id = "call-" + strconv.Itoa(c.textCalls)
		}
		c.call(call.id, call.tool, b.Input)
		c.awaited = append(c.awaited, call)
	}
}

// userBlock adds the first of blocks, and returns how many it used.
func (c *clineTask) userBlock(blocks []block) int {
	b := blocks[0]
	if b.Type == "tool_result" {
		c.answer(func(call clineCall) bool { return call.id == b.ToolUseID })
		text := c.textOf(b.Content)
		c.result(b.ToolUseID, text, failedIf(b.IsError != nil && *b.IsError || clineFailed(text)))
		return 1
	}

	used := 1
	text := c.textOf(blocks[:1])
	tool, body := cutClineResult(text)
	if tool != "" && body == "" && len(blocks) > 1 {
		// Early versions give the heading a block of its own.
		used = 2
		text = c.textOf(blocks[:2])
	}
	skipped := clineSkipped.FindStringSubmatch(text)
	if skipped != nil {
		tool = skipped[1]
	}
	// A result that comes with an image has no heading.
	hasImage := b.isText() && len(blocks) > 1 && blocks[1].Type == "image" && !strings.Contains(text, "<user_message>")
	if len(c.awaited) == 0 || tool == "" && !hasImage {
		c.tell(text, clineOrigin(text))
		return used
	}
	id := c.answer(func(call clineCall) bool { return call.tool == tool })
	c.result(id, text, failedIf(skipped != nil || clineFailed(text)))
	return used
}

// answer removes the awaited call that matches, and returns its id. If none does, as when
// a heading has another name for its tool, that is the first, since Cline runs calls in order.
func (c *clineTask) answer(matches func(clineCall) bool) string {
	if len(c.awaited) == 0 {
		return ""
	}
	// The bound keeps the time linear.
	const farthest = 32
	at := max(slices.IndexFunc(c.awaited[:min(len(c.awaited), farthest)], matches), 0)
	id := c.awaited[at].id
	copy(c.awaited[1:], c.awaited[:at])
	c.awaited = c.awaited[1:]
	return id
}

func clineFailed(result string) bool {
	_, body := cutClineResult(result)
	return hasAnyPrefix(body, clineFailures)
}

// clineOrigin says who wrote a text under the user's role.
func clineOrigin(text string) transcript.Origin {
	if tool, _ := cutClineResult(text); tool == "summarize_task" {
		return transcript.Summary
	}
	encloses := func(tag string) bool {
		return strings.Contains(text, "<"+tag+">") && strings.Contains(text, "</"+tag+">")
	}
	return hostIf(strings.HasPrefix(text, clineEnvironment) || !slices.ContainsFunc(clineUserTags, encloses))
}

// clineUsage returns the model of a reply and the size of its request, where the entry has them.
func clineUsage(e *chatEntry) (model string, tokens int) {
	var metrics struct {
		Tokens struct {
			Prompt int `json:"prompt"`
			Cached int `json:"cached"`
		} `json:"tokens"`
	}
	_ = unmarshal(e.Others["metrics"], &metrics) // Early versions have none.
	return fieldsOf(e.Others["modelInfo"])["modelId"], metrics.Tokens.Prompt + metrics.Tokens.Cached
}

// clineProject returns the folder that the first request names, or "".
func clineProject(first *chatEntry) string {
	for _, b := range first.Content {
		if match := clineFolder.FindStringSubmatch(string(b.Text)); match != nil {
			return match[1]
		}
	}
	return ""
}

// clineTools are the tools that a model may call by writing tags in its text.
var clineTools = []string{
	"access_mcp_resource", "act_mode_respond", "apply_patch", "ask_followup_question", "attempt_completion", "browser_action",
	"condense", "execute_command", "focus_chain", "generate_explanation", "list_code_definition_names", "list_files",
	"load_mcp_documentation", "new_rule", "new_task", "plan_mode_respond", "plan_mode_response", "read_file", "replace_in_file",
	"report_bug", "search_files", "summarize_task", "use_mcp_tool", "use_skill", "use_subagents", "web_fetch", "web_search",
	"write_to_file",
}

var (
	clineCallTag      = regexp.MustCompile(`<(` + strings.Join(clineTools, "|") + `)>`)
	clineParameterTag = regexp.MustCompile(`<(\w+)>`)
)

type clineCall struct{ id, tool string }

// hasClineSummary reports whether a reply has a call with which the model hands over a summary of the history.
func hasClineSummary(blocks []block) bool {
	return slices.ContainsFunc(withClineCalls(blocks), func(b block) bool { return b.Type == "tool_use" && isClineSummary(b.Name) })
}

func isClineSummary(tool string) bool { return tool == "summarize_task" || tool == "condense" }

// withClineCalls turns the calls in the text of a reply into blocks without ids. A reply that has such blocks has none in its text.
func withClineCalls(blocks []block) []block {
	if slices.ContainsFunc(blocks, func(b block) bool { return b.Type == "tool_use" }) {
		return blocks
	}
	var split []block
	for _, b := range blocks {
		if b.isText() {
			split = append(split, splitClineText(string(b.Text))...)
		} else {
			split = append(split, b)
		}
	}
	return split
}

// splitClineText splits text into prose and calls. A call that is not closed was never run, and stays prose.
func splitClineText(text string) []block {
	var blocks []block
	for {
		tag := clineCallTag.FindStringSubmatchIndex(text)
		if tag == nil {
			break
		}
		tool := text[tag[2]:tag[3]]
		body, rest, closed := strings.Cut(text[tag[1]:], "</"+tool+">")
		if !closed {
			break
		}
		blocks = append(blocks, textContent(strings.TrimSpace(text[:tag[0]]))...)
		blocks = append(blocks, block{Type: "tool_use", Name: tool, Input: clineInput(body)})
		text = rest
	}
	return append(blocks, textContent(strings.TrimSpace(text))...)
}

// clineInput returns the parameters between the tags of a call, as a JSON object of strings.
func clineInput(body string) jstext.JSON {
	var members []jstext.Member
	for {
		tag := clineParameterTag.FindStringSubmatchIndex(body)
		if tag == nil {
			break
		}
		name := body[tag[2]:tag[3]]
		closing := "</" + name + ">"
		value, rest, _ := strings.Cut(body[tag[1]:], closing)
		if name == "content" && strings.Contains(rest, closing) {
			// The text of a file may hold the closing tag itself.
			last := strings.LastIndex(body, closing)
			value, rest = body[tag[1]:last], body[last+len(closing):]
		}
		members = append(members, jstext.Member{Key: name, Value: jstext.Quote(strings.TrimSpace(value))})
		body = rest
	}
	return jstext.JSON(jstext.Object(members...))
}
