package logformat

import (
	"cmp"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A responseItem is one of the Responses API.
type responseItem struct {
	Type      string       `json:"type"`
	Role      string       `json:"role"`
	Content   content      `json:"content"`
	Name      string       `json:"name"`
	CallID    string       `json:"call_id"`
	Arguments jstext.JSON  `json:"arguments"`
	Input     jstext.JSON  `json:"input"`
	Action    jstext.JSON  `json:"action"`
	Output    looseContent `json:"output"`
}

func (it *responseItem) isCall() bool {
	return it.Type == "function_call" || it.Type == "custom_tool_call" || it.Type == "local_shell_call"
}

// isFromAgent reports whether the item is a message from another agent. Some versions of Codex log that as JSON under the model's role.
func (it *responseItem) isFromAgent() bool {
	if it.Role != "assistant" || len(it.Content) != 1 {
		return it.Type == "agent_message"
	}
	text := string(it.Content[0].Text)
	return strings.HasPrefix(text, `{"author":`) && fieldsOf(text).has("recipient", "content")
}

// item adds one of the Responses API, in which a reply is a run of the model's items.
func (s *session) item(it *responseItem) {
	if it.isFromAgent() {
		s.tell(s.textOf(it.Content), transcript.Host)
		return
	}
	isCall := it.isCall()
	if !s.replying && (isCall || it.Type == "reasoning" || it.Role == "assistant") {
		s.reply()
	}
	switch {
	case isCall:
		s.call(it.CallID, cmp.Or(it.Name, "local_shell"), cmp.Or(it.Arguments, it.Input, it.Action))
	case it.Type == "function_call_output" || it.Type == "custom_tool_call_output":
		text := s.textOf(it.Output)
		s.result(it.CallID, text, failedIf(codexFailed(text)))
	case it.Role == "assistant":
		s.say(s.textOf(it.Content))
	case it.Role == "user":
		text := s.textOf(it.Content)
		s.tell(text, hostIf(hasAnyPrefix(text, codexOpenings)))
	case it.Role != "":
		s.leaveOut(systemPrompts)
	case it.Type == "reasoning":
		s.leaveOut(thinking)
	case strings.HasPrefix(it.Type, "web_search") || it.Type == "image_generation_call":
		s.leaveOut(otherBlocks)
		s.usageIsSum = true
	case strings.HasSuffix(it.Type, "compaction") || strings.HasPrefix(it.Type, "tool_search"):
		s.leaveOut(otherBlocks)
	default:
		s.unknown(it.Type)
	}
}
