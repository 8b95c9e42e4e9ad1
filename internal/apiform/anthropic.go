package apiform

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

// anthropic is the form of Anthropic's Messages API.
type anthropic struct{}

type anthropicMessage struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
	// Calls are read only to refuse them.
	Calls jsontext.Value `json:"tool_calls"`
}

type anthropicOutput struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

func (anthropic) write(t turn) (messages []any) {
	for _, blocks := range [][]block{t.said, t.results} {
		if len(blocks) == 0 {
			continue
		}
		// The API returns a reply as a list even if it is one text, and libraries tell it from a user's string by that.
		var parts any = list.Map(blocks, anthropicPart)
		if blocks[0].Role == transcript.User {
			parts = content(list.Map(blocks, anthropicPart))
		}
		messages = append(messages, anthropicOutput{string(blocks[0].Role), parts})
	}
	return messages
}

func anthropicPart(b block) part {
	switch {
	case len(b.Uses) > 0:
		use := b.Uses[0]
		return part{Type: "tool_use", ID: use.ID, Name: use.Tool, Input: jstext.JSON(use.Input)}
	case len(b.Results) > 0:
		result := b.Results[0]
		return part{Type: "tool_result", ToolUseID: result.ID, Content: content{textPart(result.Text)}, IsError: result.Status == transcript.Failed}
	}
	return textPart(b.Text)
}

func (anthropic) arrange([]block) {}

func (anthropic) read(raw jsontext.Value) (blocks []block, err error) {
	var m anthropicMessage
	if err := decode(raw, &m); err != nil {
		return nil, err
	}
	if m.Calls != nil {
		return nil, errors.New(`it has "tool_calls", which belong to messages=openai`)
	}
	if m.Content == nil {
		return nil, errNoContent
	}
	if len(m.Content) == 0 {
		m.Content = content{textPart("")}
	}
	for _, p := range m.Content {
		if p.Type == "tool_use" && m.Role != "assistant" || p.Type == "tool_result" && m.Role != "user" {
			return nil, errWrongRole
		}
		var read []block
		switch p.Type {
		case "tool_use":
			read, err = useOf(p.ID, p.Name, p.Input)
		case "tool_result":
			read, err = resultOf(p.ToolUseID, p.Content, p.IsError)
		default:
			read, err = saidBy(m.Role, content{p})
		}
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, read...)
	}
	return blocks, nil
}
