package logformat

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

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
