package logformat

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/transcript"
)

// A miniMessage is one of a mini-swe-agent trajectory. With some models it is an item
// of the Responses API, or a whole response, whose Output is a list of items.
type miniMessage struct {
	chatMessage
	Type   string         `json:"type"`
	ItemID string         `json:"call_id"`
	Output jsontext.Value `json:"output"`
	Extra  struct {
		Response jsontext.Value `json:"response"`
	} `json:"extra"`
}

var commandFence = regexp.MustCompile("(?s)```(?:bash|mswea_bash_command)[ \t\r]*\n(.*?)\n```")

func isMiniSWEAgent(d *document) bool {
	return strings.HasPrefix(d.text("trajectory_format"), "mini-swe-agent")
}

func readMiniSWEAgent(d *document, s *session) {
	awaited := false
	eachElement(d, "messages", s, func(m *miniMessage) {
		switch {
		case m.Role == "exit":
		case m.Output != nil:
			s.miniItems(m)
		case m.Role == "assistant":
			awaited = s.miniReply(m)
		case m.Role == "tool" || m.Role == "user" && awaited:
			text := s.textOf(m.Content)
			s.result(m.CallID, text, failedIf(strings.HasPrefix(text, "<returncode>") && !strings.HasPrefix(text, "<returncode>0<")))
			awaited = false
		case m.Role == "user" && len(s.Requests) > 0:
			s.tell(s.textOf(m.Content), transcript.Host)
		default:
			s.chatMessage(&m.chatMessage)
		}
	})
}

// miniReply reports whether the reply has a command as text. One with several gets a complaint, and no result.
func (s *session) miniReply(m *miniMessage) (hasCommand bool) {
	text := s.textOf(m.Content)
	fences := commandFence.FindAllStringSubmatchIndex(text, 2)
	command := ""
	hasCommand = len(fences) == 1 && len(m.Calls) == 0
	if hasCommand {
		at := fences[0]
		command = text[at[2]:at[3]]
		text = strings.TrimSpace(text[:at[0]] + text[at[1]:])
	}
	m.Content = looseContent(textContent(text))
	s.chatMessage(&m.chatMessage)
	if hasCommand {
		s.command(command)
	}
	var response chatUsage
	_ = unmarshal(m.Extra.Response, &response) // Some models log it as plain text.
	s.used(response.Model, response.Usage.PromptTokens)
	return hasCommand
}

func (s *session) miniItems(m *miniMessage) {
	items := []responseItem{{Type: m.Type, CallID: m.ItemID}}
	var into any = &items
	if m.ItemID != "" {
		into = &items[0].Output
	}
	if !s.file.decode(m.Output, s.line, into) {
		return
	}
	for i := range items {
		s.item(&items[i])
	}
}
