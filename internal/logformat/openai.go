package logformat

import (
	"cmp"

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

func isOpenAI(d *document) bool {
	first := d.first(d.messageList())
	return first.has("role", "content") || first.has("role", "tool_calls")
}

func readOpenAI(d *document, s *session) {
	eachElement(d, d.messageList(), func(m *chatMessage, line int) {
		s.line = line
		s.chatMessage(m)
	})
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
		for _, call := range m.Calls {
			s.call(call.ID, call.Function.Name, call.Function.Arguments)
		}
		if m.Function != nil {
			s.call("", m.Function.Name, m.Function.Arguments)
		}
	default:
		s.unknown("role " + cmp.Or(m.Role, "missing"))
	}
}
