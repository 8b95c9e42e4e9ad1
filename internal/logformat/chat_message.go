package logformat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A chatMessage is one of OpenAI's chat completions API, on which several agents build.
type chatMessage struct {
	Role    string       `json:"role"`
	Content looseContent `json:"content"`
	Calls   []chatCall   `json:"tool_calls"`
	CallID  string       `json:"tool_call_id"`
	// Function is the old form of a call, which has no id.
	Function *chatFunction `json:"function_call"`
}

type chatCall struct {
	ID       string       `json:"id"`
	Function chatFunction `json:"function"`
	// Custom takes the place of Function for a tool whose input is free text.
	Custom *struct {
		Name  string      `json:"name"`
		Input jstext.JSON `json:"input"`
	} `json:"custom"`
}

type chatFunction struct {
	Name      string      `json:"name"`
	Arguments jstext.JSON `json:"arguments"`
}

// A chatUsage is the part of a completion that says what it took.
type chatUsage struct {
	Model string `json:"model"`
	Usage struct {
		PromptTokens int `json:"prompt_tokens"`
	} `json:"usage"`
}

// openAIMessage also knows the members that providers and Mistral Vibe add to a message.
func (s *session) openAIMessage(e *chatEntry) {
	switch {
	case e.Role == "":
		s.unknown(cmp.Or(e.Type, "role missing"))
	case e.Role == "user" && e.Others["injected"].Kind() == 't':
		text := s.textOf(e.Content)
		if strings.Contains(text, "<compaction_summary>") {
			s.compact(transcript.Compaction{}, func() { s.tell(text, transcript.Summary) })
		} else {
			s.tell(text, transcript.Host)
		}
	default:
		s.chatMessage(&e.chatMessage)
		if e.text("reasoning_content") != "" {
			s.leaveOut(thinking)
		}
	}
}

func (s *session) chatMessage(m *chatMessage) {
	switch m.Role {
	case "system", "developer":
		s.leaveOut(systemPrompts)
	case "user":
		s.tell(s.textOf(m.Content), transcript.Author)
	case "tool", "function":
		s.result(m.CallID, s.textOf(m.Content), transcript.Unstated)
	case "assistant":
		s.reply()
		s.say(s.textOf(m.Content))
		s.chatCalls(m)
	default:
		s.unknown("role " + cmp.Or(m.Role, "missing"))
	}
}

func (s *session) chatCalls(m *chatMessage) {
	for _, call := range m.Calls {
		if custom := call.Custom; custom != nil {
			s.call(call.ID, custom.Name, custom.Input)
		} else {
			s.call(call.ID, call.Function.Name, call.Function.Arguments)
		}
	}
	if m.Function != nil {
		s.call("", m.Function.Name, m.Function.Arguments)
	}
}

// anthropicBlocks are the types of block that only Anthropic's Messages API has.
var anthropicBlocks = []string{"tool_use", "tool_result", "server_tool_use", "thinking", "compaction"}

func (e *chatEntry) hasAnthropicBlock() bool {
	return slices.ContainsFunc(e.Content, func(b block) bool { return slices.Contains(anthropicBlocks, b.Type) })
}

// anthropicMessage adds a message of Anthropic's Messages API.
func (s *session) anthropicMessage(e *chatEntry) {
	if e.Role != "user" && e.Role != "assistant" {
		s.openAIMessage(e)
		return
	}
	if e.Role == "assistant" {
		s.reply()
	}
	for _, b := range e.Content {
		switch {
		case b.Type == "tool_use":
			s.call(b.ID, b.Name, b.Input)
		case b.Type == "tool_result":
			s.result(b.ToolUseID, s.textOf(b.Content), transcript.StatusOf(b.IsError))
		case b.Type == "compaction" && len(b.Content) > 0:
			s.compact(transcript.Compaction{}, func() { s.tell(s.textOf(b.Content), transcript.Summary) })
		case e.Role == "assistant":
			s.say(s.textOf(content{b}))
		default:
			s.tell(s.textOf(content{b}), transcript.Author)
		}
	}
	// Some gateways give Anthropic's thinking blocks together with OpenAI's calls.
	s.chatCalls(&e.chatMessage)
}
