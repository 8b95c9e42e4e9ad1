package logformat

import (
	"regexp"

	"github.com/jevbench/jevbench/transcript"
)

var anthropicBlock = regexp.MustCompile(`"type"\s*:\s*"(tool_use|tool_result|server_tool_use|thinking|compaction)"`)

func isAnthropic(d *document) bool {
	return isOpenAI(d) && anthropicBlock.Match(d.value(d.messageList()))
}

// readAnthropic reads the messages of Anthropic's Messages API.
func readAnthropic(d *document, s *session) {
	eachElement(d, d.messageList(), func(m *chatMessage, line int) {
		if s.line = line; m.Role == "assistant" {
			s.reply()
		} else if m.Role != "user" {
			s.chatMessage(m)
			return
		}
		for _, b := range m.Content {
			switch {
			case b.Type == "tool_use":
				s.call(b.ID, b.Name, b.Input)
			case b.Type == "tool_result":
				s.result(b.ToolUseID, s.textOf(b.Content), transcript.StatusOf(b.IsError))
			case b.Type == "compaction" && len(b.Content) > 0:
				s.compact(transcript.Compaction{}, func() { s.tell(s.textOf(b.Content), transcript.Summary) })
			case m.Role == "assistant":
				s.say(s.textOf(content{b}))
			default:
				s.tell(s.textOf(content{b}), transcript.Author)
			}
		}
	})
}
