package logformat

import (
	"cmp"
	"slices"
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

// The types of item in the Responses API, other than a message.
var (
	// commonItems are those that [session.item] reads.
	commonItems = []string{
		"function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output", "local_shell_call",
		"reasoning", "compaction", "web_search_call", "image_generation_call", "tool_search_call", "tool_search_output",
	}
	// builtInCalls are for tools that the API defines and the client runs. The type of a result adds "_output".
	builtInCalls = []string{"shell_call", "local_shell_call", "apply_patch_call", "computer_call"}
	// providerItems are for tools that run on the provider's side.
	providerItems = []string{
		"file_search_call", "code_interpreter_call", "mcp_call", "mcp_list_tools", "mcp_approval_request", "mcp_approval_response",
	}
)

func isResponseItem(itemType string) bool {
	return slices.Contains(commonItems, itemType) || slices.Contains(providerItems, itemType) ||
		slices.Contains(builtInCalls, strings.TrimSuffix(itemType, "_output"))
}

// isFromResponses reports whether only the Responses API has such an entry.
func (e *chatEntry) isFromResponses() bool {
	if e.Role == "" {
		return isResponseItem(e.Type)
	}
	return len(e.Content) > 0 && (e.Content[0].Type == "input_text" || e.Content[0].Type == "output_text")
}

// A listedItem is an item of the Responses API with the members that Codex has no use for.
type listedItem struct {
	responseItem
	ID        string      `json:"id"`
	Status    string      `json:"status"`
	Operation jstext.JSON `json:"operation"`
}

// responsesEntry adds an item of a list of the Responses API.
func (s *session) responsesEntry(e *chatEntry) {
	// Frameworks that speak to several APIs may mix their forms.
	if e.Role == "tool" || len(e.Calls) > 0 || e.hasAnthropicBlock() {
		s.anthropicMessage(e)
		return
	}
	it := &listedItem{}
	if !s.file.decode(e.raw, e.line, it) {
		return
	}
	call, isOutput := strings.CutSuffix(it.Type, "_output")
	isBuiltIn := slices.Contains(builtInCalls, call)
	switch {
	case isBuiltIn && isOutput:
		s.builtInResult(it, e)
	case isBuiltIn:
		s.item(&responseItem{
			Type:   "function_call",
			Name:   strings.TrimSuffix(call, "_call"),
			CallID: it.CallID,
			Input:  cmp.Or(it.Action, it.Operation),
		})
	case slices.Contains(providerItems, it.Type):
		s.leaveOut(otherBlocks)
	case it.Type == "item_reference":
		s.doubt("the list refers to an item that only the provider has")
	case it.Type == "compaction" && len(s.Requests) > 0:
		// The item is encrypted, and stands for all that comes before it.
		s.compact(transcript.Compaction{}, func() {})
		s.leaveOut(otherBlocks)
	default:
		s.item(&it.responseItem)
	}
}

func (s *session) builtInResult(it *listedItem, e *chatEntry) {
	type commandOutput struct {
		Outcome struct {
			Type     string `json:"type"`
			ExitCode int    `json:"exit_code"`
		} `json:"outcome"`
	}
	var commands []commandOutput
	_ = unmarshal(e.Others["output"], &commands) // Only a shell's output is such a list.
	commandFailed := slices.ContainsFunc(commands, func(c commandOutput) bool {
		return c.Outcome.ExitCode != 0 || c.Outcome.Type == "timeout"
	})
	s.result(cmp.Or(it.CallID, it.ID), s.textOf(it.Output), failedIf(commandFailed || it.Status == "failed"))
}
