package logformat

import (
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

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
