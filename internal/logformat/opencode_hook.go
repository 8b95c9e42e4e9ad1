package logformat

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A hookMessage is one that OpenCode hands to a compaction plugin.
type hookMessage struct {
	Role  string `json:"role"`
	Parts []struct {
		Type      string        `json:"type"`
		Text      jstext.String `json:"text"`
		ID        string        `json:"id"`
		Name      string        `json:"name"`
		Namespace string        `json:"namespace"`
		Input     jstext.JSON   `json:"input"`
		Result    hookResult    `json:"result"`
	} `json:"content"`
}

type hookResult struct {
	Type  string      `json:"type"`
	Value jstext.JSON `json:"value"`
}

var hookPart = regexp.MustCompile(`"type"\s*:\s*"tool-call"`)

func isOpenCodeHook(d *document) bool {
	if !isChat(d) {
		return false
	}
	// The Vercel AI SDK has parts of the same types, with other members.
	messages := d.value(d.messageList())
	return hookPart.Match(messages) && !bytes.Contains(messages, []byte(`"toolCallId"`))
}

// readOpenCodeHook converts as opencode-jev-compaction does: message for message, with results on the assistant's side.
func readOpenCodeHook(d *document, s *session) {
	eachElement(d, d.messageList(), s, func(in *hookMessage) {
		m := transcript.Message{Role: transcript.Assistant, Line: s.line}
		var texts []string
		for _, part := range in.Parts {
			switch part.Type {
			case "text":
				texts = append(texts, string(part.Text))
			case "tool-call":
				input := string(cmp.Or(part.Input, "null"))
				if input[0] != '{' {
					input = `{"value":` + input + "}"
				}
				tool := strings.TrimPrefix(part.Namespace+"/"+part.Name, "/")
				m.Uses = append(m.Uses, transcript.ToolUse{ID: part.ID, Tool: tool, Kind: kindOfUse(tool, input), Input: input})
			case "tool-result":
				status := transcript.StatusOf(new(part.Result.Type == "error"))
				m.Results = append(m.Results, transcript.ToolResult{ID: part.ID, Text: part.Result.text(), Status: status})
			default:
				s.leaveOutBlock(&block{Type: part.Type})
			}
		}
		m.Text = strings.Join(texts, "\n")
		if m.IsEmpty() {
			m.Text = ""
		}
		if in.Role == "user" || in.Role == "system" && !m.IsEmpty() {
			m.Role = transcript.User
		}
		s.Messages = append(s.Messages, m)
	})
}

func (r *hookResult) text() string {
	var items []struct {
		Type string        `json:"type"`
		Text jstext.String `json:"text"`
		Name string        `json:"name"`
		URI  string        `json:"uri"`
	}
	if r.Type == "content" && unmarshal(r.Value, &items) == nil {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = string(item.Text)
			if item.Type != "text" {
				texts[i] = "[file: " + cmp.Or(item.Name, item.URI) + "]"
			}
		}
		return strings.Join(texts, "\n")
	}
	if r.Type != "json" {
		return unquoted(r.Value)
	}
	return string(r.Value)
}
