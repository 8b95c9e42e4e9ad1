package apiform

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// A part is one element of a message's content, in either form.
type part struct {
	Type string         `json:"type"`
	Text *jstext.String `json:"text,omitzero"`
	// The rest are for Anthropic's tool_use and tool_result.
	ID        string      `json:"id,omitzero"`
	Name      string      `json:"name,omitzero"`
	Input     jstext.JSON `json:"input,omitzero"`
	ToolUseID string      `json:"tool_use_id,omitzero"`
	Content   content     `json:"content,omitzero"`
	IsError   bool        `json:"is_error,omitzero"`
}

func textPart(text string) part { return part{Type: "text", Text: new(jstext.String(text))} }

// content is a list of parts. One text is written as a string, and none as null.
type content []part

func (c content) MarshalJSONTo(enc *jsontext.Encoder) error {
	switch {
	case len(c) == 0:
		return enc.WriteToken(jsontext.Null)
	case len(c) == 1 && c[0].Text != nil:
		return json.MarshalEncode(enc, c[0].Text)
	}
	return json.MarshalEncode(enc, []part(c))
}

func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return json.UnmarshalDecode(dec, (*[]part)(c))
	}
	*c = content{textPart("")}
	return (*c)[0].Text.UnmarshalJSONFrom(dec)
}

var (
	errNoContent = errors.New(`it has no "content"`)
	errWrongRole = errors.New("only the assistant can make a call, and only the user can give a result")
)

// texts returns those of the parts, which must all be text.
func (c content) texts() ([]string, error) {
	var texts []string
	for _, p := range c {
		if p.Type != "text" || p.Text == nil {
			return nil, fmt.Errorf(`a part of type %.40q cannot be measured here; want "text", with its "text"`, p.Type)
		}
		texts = append(texts, string(*p.Text))
	}
	return texts, nil
}

// resultOf returns the block of a result with some content.
func resultOf(id string, c content, failed bool) ([]block, error) {
	texts, err := c.texts()
	if id == "" {
		return nil, errors.New("a result needs the id of its call")
	}
	result := transcript.ToolResult{ID: id, Text: strings.Join(texts, "\n")}
	if failed {
		result.Status = transcript.Failed
	}
	return []block{resultBlock(result)}, err
}

// useOf returns the block of a tool use.
func useOf(id, tool string, input jstext.JSON) ([]block, error) {
	if id == "" || tool == "" || input == "" {
		return nil, errors.New("a tool call needs its id, its name and its input")
	}
	return []block{useBlock(transcript.ToolUse{ID: id, Tool: tool, Input: string(input)})}, nil
}

// saidBy returns a block for each text of a message with some role. A system's text counts as the host's.
func saidBy(role string, c content) ([]block, error) {
	var by transcript.Message
	switch role {
	case "user", "assistant":
		by.Role = transcript.Role(role)
	case "system", "developer":
		by = transcript.Message{Role: transcript.User, Origin: transcript.Host}
	default:
		return nil, fmt.Errorf("its role is %.40q, which is not one of this form", role)
	}
	texts, err := c.texts()
	return list.Map(texts, func(text string) block {
		by.Text = text
		return block{Message: by}
	}), err
}

// decode reads one message of a reply.
func decode(raw jsontext.Value, into any) error {
	if err := json.Unmarshal(raw, into, transcript.JSONOptions); err != nil {
		return textfile.Describe(err)
	}
	return nil
}
