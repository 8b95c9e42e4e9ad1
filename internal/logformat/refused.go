package logformat

import (
	"archive/tar"
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

// errNotRead is the error for the log of an agent that has no reader. It does not wrap
// [ErrNotTranscript], since the user would expect such a file to be measured and must be told.
func errNotRead(what string) error {
	return fmt.Errorf("it is %s, which jevbench does not read", what)
}

var iFlowSession = regexp.MustCompile(`^session-[0-9a-f]{8}-[0-9a-f]{4}-`)

// unreadFormats are known by one object: a record, a whole document or the first element of a list.
// Several would otherwise pass for a format that we read.
var unreadFormats = []struct {
	what    string
	matches func(fields) bool
}{
	{"a log of Qwen Code", func(r fields) bool {
		return r.has("uuid", "sessionId") && (r.has("message.parts") || r.has("systemPayload"))
	}},
	{"a log of iFlow CLI", func(r fields) bool {
		return r.has("parentUuid") && iFlowSession.MatchString(r["sessionId"])
	}},
	{"a thread of Amp", func(r fields) bool {
		return r.has("v", "messages") && strings.HasPrefix(r["id"], "T-")
	}},
	{"a session of Goose", func(r fields) bool {
		return r.has("working_dir", "message_count") || r.has("working_dir", "conversation")
	}},
	{"a log of Factory Droid", func(r fields) bool {
		return r["type"] == "session_start" && r.has("id", "title")
	}},
	{"a transcript of Cursor", func(r fields) bool {
		return r["role"] == "user" && r.has("message.content") && !r.has("parentUuid")
	}},
	{"a log of Kiro CLI", func(r fields) bool {
		return r["kind"] == "Prompt" && r.has("version", "data.content")
	}},
	{"a session of Continue or Kiro", func(r fields) bool {
		return r.has("sessionId", "workspaceDirectory", "history")
	}},
	{"a log of Antigravity", func(r fields) bool {
		return r["type"] == "USER_INPUT" && r.has("step_index", "source")
	}},
	{"a log of Kimi CLI", func(r fields) bool {
		return r["message.type"] == "TurnBegin" && r.has("message.payload")
	}},
	{"a session of Copilot Chat in VS Code", func(r fields) bool {
		return r.has("requests", "responderUsername") || r.has("v.requests", "v.sessionId")
	}},
	{"a dump of Hermes Agent's database", func(r fields) bool {
		return r.has("role", "tool_name", "finish_reason", "display_kind")
	}},
	{"a dump of OpenCode's parts without their messages", func(r fields) bool {
		return r.has("type", "_role")
	}},
	{"a dump of LangChain messages", func(r fields) bool {
		isMessage := slices.Contains([]string{"human", "ai"}, r["type"]) && (r.has("content") || r.has("data.content"))
		return isMessage || r.has("lc", "kwargs.content") ||
			r.has("type", "content", "additional_kwargs") || r.has("type", "data.additional_kwargs")
	}},
	{geminiContents, func(r fields) bool {
		return r.has("contents", "generationConfig") || r.has("role", "parts") && r["role"] == "model"
	}},
	{"an agent's stream-json output", func(r fields) bool {
		return r["type"] == "system" && r["subtype"] == "init" && r.has("session_id")
	}},
	{"the output of `codex exec --json`", func(r fields) bool {
		return r["type"] == "thread.started" && r.has("thread_id")
	}},
}

const geminiContents = "a list of Gemini API contents"

// refuseUnread returns an error if the object is of a format that we know and do not read.
func refuseUnread(object fields) error {
	for _, format := range unreadFormats {
		if format.matches(object) {
			return errNotRead(format.what)
		}
	}
	return nil
}

// dialects give a name to a message that is already known to be unreadable. The first to match is right.
var dialects = []struct {
	what    string
	pattern *regexp.Regexp
}{
	{"a thread of Amp", regexp.MustCompile(`"toolUseID"\s*:`)},
	{"a session of Goose", regexp.MustCompile(`"type"\s*:\s*"(toolRequest|toolResponse)"`)},
	{"a list of Pi's messages without their session", regexp.MustCompile(`"(type|role)"\s*:\s*"(toolCall|toolResult)"`)},
	{"a list of Bedrock Converse messages", regexp.MustCompile(`"(toolUse|toolResult|reasoningContent)"\s*:`)},
	{"a list of items of the OpenAI Agents SDK for JavaScript", regexp.MustCompile(`"callId"\s*:`)},
	{"a list of Vercel AI SDK messages", regexp.MustCompile(`"toolInvocations"\s*:|"type"\s*:\s*"tool-|"parts"\s*:\s*\[\s*\{\s*"type"`)},
	{geminiContents, regexp.MustCompile(`"parts"\s*:\s*\[\s*\{\s*"(text|functionCall|functionResponse|inlineData)"`)},
	{"a dump of LangChain messages", regexp.MustCompile(`"type"\s*:\s*"tool_call"|"additional_kwargs"\s*:`)},
}

// errDialect is the error for a message that has something we do not know, such as `a block of type "x"`.
func errDialect(message []byte, unknown string) error {
	for _, dialect := range dialects {
		if dialect.pattern.Match(message) {
			return errNotRead(dialect.what)
		}
	}
	return errUnknownForm(unknown)
}

func errUnknownForm(unknown string) error {
	return fmt.Errorf("the conversation is in a form that jevbench does not read: it has %s", unknown)
}

// refuseArchive returns an error if head, which has been unpacked, starts an archive.
// The logs in a tar file lie there as plain text, and would otherwise be read as one.
func refuseArchive(head []byte) error {
	kind := "zip"
	if !bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		kind = "tar"
		if _, err := tar.NewReader(bytes.NewReader(head)).Next(); err != nil {
			return nil //nolint:nilerr // The error says that it is no tar file.
		}
	}
	return fmt.Errorf("it is a %s archive; unpack it to have any logs in it read", kind)
}

var (
	chatRoles = []string{"system", "developer", "user", "assistant", "tool", "function"}
	// foreignRoles are other dialects' names for the user, the model and a tool. Any further role is an unknown record.
	foreignRoles = []string{"human", "ai", "bot", "gpt", "model", "toolresult", "tool_result", "tool_call", "ipython", "observation"}
	// leftOutBlocks are the types of block, other than text, that a chat may have and a transcript has not.
	leftOutBlocks = []string{
		"thinking", "redacted_thinking", "reasoning", "refusal",
		"image", "image_url", "input_image", "audio", "audio_url", "input_audio", "video", "video_url", "media",
		"file", "input_file", "document", "search_result", "container_upload", "server_tool_use", "mcp_tool_use",
	}
	// foreignMember matches the members in which other dialects have a message's content, calls or results.
	foreignMember = regexp.MustCompile(`(?i)^(parts|function_?calls|toolCallId` +
		`|tool_?(calls?|invocations|results?|uses?|requests|responses|call_?states))$`)
)

// isForeignRole also knows our own roles in another spelling, such as "USER".
func isForeignRole(role string) bool {
	plain := strings.ToLower(strings.TrimSpace(role))
	return slices.Contains(foreignRoles, plain) || plain != role && slices.Contains(chatRoles, plain)
}

// refuseDialect returns an error, with its line, if the chat has text, calls or results in a form that we would pass over.
func (c chat) refuseDialect() (line int, _ error) {
	for _, e := range c {
		if e.isFromRoo() {
			return e.line, errNotRead("a task of Roo Code or Kilo Code")
		}
		if unknown := e.unknownPart(); unknown != "" {
			return e.line, errDialect(e.raw, unknown)
		}
	}
	// The calls are then written in the model's text, in some agent's own way.
	result := slices.IndexFunc(c, (*chatEntry).isResult)
	if result >= 0 && !slices.ContainsFunc(c, (*chatEntry).hasCall) {
		return c[result].line, errUnknownForm("results of tools, and no calls")
	}
	return 0, nil
}

func (e *chatEntry) isResult() bool { return e.Role == "tool" || e.Role == "function" }

func (e *chatEntry) hasCall() bool {
	isCall := func(b block) bool { return b.Type == "tool_use" }
	return len(e.Calls) > 0 || e.Function != nil || strings.HasSuffix(e.Type, "_call") || slices.ContainsFunc(e.Content, isCall)
}

// unknownPart describes the first part of the entry that is of another dialect, or returns "".
func (e *chatEntry) unknownPart() string {
	if e.Role == "" {
		return e.unknownItem()
	}
	if isForeignRole(e.Role) {
		return "the role " + quoteName(e.Role)
	}
	if name := foreignMemberOf(e.Others); name != "" {
		return "the member " + quoteName(name)
	}
	if slices.ContainsFunc(e.Calls, func(c chatCall) bool { return c.Function.Name == "" && c.Custom == nil }) {
		return `a call without a "function"`
	}
	for i := range e.Content {
		if unknown := unknownBlock(&e.Content[i], e.isResult()); unknown != "" {
			return unknown
		}
	}
	return ""
}

// foreignMemberOf returns the name of a member that holds another dialect's content, or "".
func foreignMemberOf(members map[string]jsontext.Value) string {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		isEmpty := slices.Contains([]string{"null", "[]", "{}", `""`}, string(members[name]))
		if !isEmpty && foreignMember.MatchString(name) {
			return name
		}
	}
	return ""
}

// unknownItem is [chatEntry.unknownPart] for an entry that is no message. Most such are notes, and count as unknown records.
func (e *chatEntry) unknownItem() string {
	if e.Others["callId"] != nil {
		return `the member "callId"`
	}
	if !isResponseItem(e.Type) && suggestsCall(e.Type) {
		return "an item of type " + quoteName(e.Type)
	}
	return ""
}

// unknownBlock describes a block that we cannot read, or returns "". The content of a result may be any JSON.
func unknownBlock(b *block, isResult bool) string {
	switch {
	case b.Type == jsonBlock && !isResult && strings.HasPrefix(string(b.Text), "["):
		return "a block without a type, or with members of another shape"
	case b.isText():
		return ""
	case b.Type == "tool_use" && b.Name == "":
		return `a "tool_use" block without a "name"`
	case b.Type == "tool_result" && b.ToolUseID == "":
		return `a "tool_result" block without a "tool_use_id"`
	case b.Type == "tool_result" && slices.ContainsFunc(b.Content, block.isShapeless):
		return `a "tool_result" block whose content is neither text nor blocks`
	case isResult && suggestsCall(b.Type):
		return "a block of type " + quoteName(b.Type)
	// The results of the provider's own tools have types such as "web_search_tool_result".
	case isResult, slices.Contains(anthropicBlocks, b.Type), slices.Contains(leftOutBlocks, b.Type), strings.HasSuffix(b.Type, "_tool_result"):
		return ""
	}
	return "a block of type " + quoteName(b.Type)
}

// suggestsCall reports whether a type may be that of a call or a result.
func suggestsCall(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "tool") || strings.Contains(name, "call")
}

// quoteName quotes a name from a file, which may be of any length.
func quoteName(name string) string { return fmt.Sprintf("%q", jstext.First(name, 40)) }
