package logformat

import (
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A sweEntry is one of the history in a SWE-agent trajectory.
type sweEntry struct {
	chatMessage
	CallIDs []string `json:"tool_call_ids"`
	IsDemo  bool     `json:"is_demo"`
	// Without function calling, Content is the Thought and then the Action.
	Thought jstext.String `json:"thought"`
	Action  jstext.String `json:"action"`
}

func isSWEAgent(d *document) bool {
	return d.has("trajectory") && d.first("history").has("role") || d.first("trajectory").has("action", "observation")
}

func readSWEAgent(d *document, s *session) {
	awaited := false
	if !d.has("history") {
		s.file.NotSession = `it has no "history"`
	}
	eachElement(d, "history", s, func(e *sweEntry) {
		isCommand := e.Role == "assistant" && len(e.Calls) == 0 && !jstext.IsBlank(string(e.Action))
		switch {
		case e.IsDemo:
			s.leaveOut("demonstrations")
			return
		case isCommand:
			s.reply()
			s.say(string(e.Thought))
			s.command(string(e.Action))
		case e.Role == "user" && awaited:
			s.result("", s.textOf(e.Content), transcript.Unstated)
		default:
			if len(e.CallIDs) > 0 {
				e.CallID = e.CallIDs[0]
			}
			s.chatMessage(&e.chatMessage)
		}
		awaited = isCommand
	})
}
