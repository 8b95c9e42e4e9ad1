package apiform

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

// openAI is the form of OpenAI's Chat Completions.
type openAI struct{}

type openAIMessage struct {
	Role    string       `json:"role"`
	Content content      `json:"content"`
	Calls   []openAICall `json:"tool_calls,omitempty"`
	CallID  string       `json:"tool_call_id,omitzero"`
}

type openAICall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string        `json:"name"`
		Arguments jstext.String `json:"arguments"`
	} `json:"function"`
}

func (openAI) write(t turn) (messages []any) {
	var said openAIMessage
	for _, b := range t.said {
		said.Role = string(b.Role)
		if len(b.Uses) == 0 {
			said.Content = append(said.Content, textPart(b.Text))
			continue
		}
		call := openAICall{ID: b.Uses[0].ID, Type: "function"}
		call.Function.Name = b.Uses[0].Tool
		call.Function.Arguments = jstext.String(b.Uses[0].Input)
		said.Calls = append(said.Calls, call)
	}
	if len(t.said) > 0 {
		messages = append(messages, said)
	}
	for _, b := range t.results {
		messages = append(messages, openAIMessage{Role: "tool", CallID: b.Results[0].ID, Content: content{textPart(b.Results[0].Text)}})
	}
	return messages
}

// arrange puts the texts of a reply before its calls, since a message has them apart.
func (openAI) arrange(said []block) {
	slices.SortStableFunc(said, func(a, b block) int { return len(a.Uses) - len(b.Uses) })
}

func (openAI) read(raw jsontext.Value) ([]block, error) {
	var m openAIMessage
	if err := decode(raw, &m); err != nil {
		return nil, err
	}
	if m.Content == nil && m.Role != "assistant" {
		return nil, errNoContent
	}
	if m.Role == "tool" {
		return resultOf(m.CallID, m.Content, false)
	}
	blocks, err := saidBy(m.Role, m.Content)
	if err != nil {
		return nil, err
	}
	if len(m.Calls)+len(blocks) == 0 {
		return saidBy(m.Role, content{textPart("")})
	}
	if len(m.Calls) > 0 && m.Role != "assistant" {
		return nil, errWrongRole
	}
	if len(m.Calls) > 0 && len(blocks) == 1 && blocks[0].Text == "" {
		blocks = nil // Many libraries write "" for a reply that has only calls.
	}
	for _, call := range m.Calls {
		// The arguments are written again as a log has them, so that a library's own spacing costs no tokens.
		var input jstext.JSON
		if err := decode(jsontext.Value(call.Function.Arguments), &input); err != nil {
			return nil, fmt.Errorf("the arguments of a call: %w", err)
		}
		use, err := useOf(call.ID, call.Function.Name, input)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, use...)
	}
	return blocks, nil
}
