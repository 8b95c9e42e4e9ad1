package logformat

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// content is a list of blocks. A bare string reads as one text block.
type content []block

type block struct {
	Type      string        `json:"type"`
	Text      jstext.String `json:"text"`
	ID        string        `json:"id"`
	Name      string        `json:"name"`
	Input     jstext.JSON   `json:"input"`
	Arguments jstext.JSON   `json:"arguments"`
	ToolUseID string        `json:"tool_use_id"`
	Content   content       `json:"content"`
	IsError   *bool         `json:"is_error"`
}

func textContent(text string) content { return content{{Type: "text", Text: jstext.String(text)}} }

// jsonBlock is the type that [looseContent] gives to a value that is not blocks. Its text is that JSON.
const jsonBlock = "JSON value"

func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '"':
		*c = content{{Type: "text"}}
		return (*c)[0].Text.UnmarshalJSONFrom(dec)
	case '{':
		*c = make(content, 1)
		return json.UnmarshalDecode(dec, &(*c)[0])
	case '0', 't', 'f':
		return errors.New("want text or a list of blocks")
	}
	return json.UnmarshalDecode(dec, (*[]block)(c))
}

// looseContent is content where a tool may have returned any JSON, which is then its text.
type looseContent content

func (c *looseContent) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind == '"' || kind == 'n' {
		return (*content)(c).UnmarshalJSONFrom(dec)
	}
	raw, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if unmarshal(raw, (*content)(c)) == nil && !slices.ContainsFunc(*c, block.isShapeless) {
		return nil
	}
	var text jstext.JSON
	err = unmarshal(raw, &text)
	*c = looseContent{{Type: jsonBlock, Text: jstext.String(text)}}
	return err
}

// isShapeless reports whether the block was read from an object that has neither a type nor text.
func (b block) isShapeless() bool { return b.Type == "" && b.Text == "" }

// isText covers each API's name for it. Gemini's parts have none.
func (b *block) isText() bool {
	return b.Type == "text" || b.Type == "input_text" || b.Type == "output_text" || b.Type == jsonBlock || b.Type == "" && b.Text != ""
}

// The kinds of content that a model saw and a transcript does not have.
const (
	thinking      = "thinking blocks"
	images        = "images"
	attachments   = "attachments"
	otherBlocks   = "other blocks"
	systemPrompts = "system prompts"
)

// textOf joins the text of blocks, and counts the others as left out.
func (s *session) textOf(blocks []block) string {
	var texts []string
	for _, b := range blocks {
		if b.isText() {
			texts = append(texts, string(b.Text))
		} else {
			s.leaveOutBlock(&b)
		}
	}
	return strings.Join(texts, "\n")
}

func (s *session) leaveOutBlock(b *block) {
	switch b.Type {
	case "thinking", "redacted_thinking", "reasoning":
		s.leaveOut(thinking)
	case "image", "input_image", "image_url":
		s.leaveOut(images)
	default:
		s.leaveOut(otherBlocks)
	}
}

// inputOf returns a tool's input as a JSON object. Some APIs give that as a string, and some tools take free text.
func inputOf(arguments jstext.JSON) string {
	switch {
	case arguments == "" || arguments == "null" || arguments == `""`:
		return "{}"
	case arguments[0] == '{':
		return string(arguments)
	case arguments[0] == '"':
		var inner jstext.JSON
		text := unquoted(arguments)
		if strings.HasPrefix(strings.TrimSpace(text), "{") && unmarshal(text, &inner) == nil {
			return string(inner)
		}
	}
	return `{"input":` + string(arguments) + "}"
}

// failedIf returns the status of a result whose failure can be told, and not its success.
func failedIf(failed bool) transcript.Status {
	if failed {
		return transcript.Failed
	}
	return transcript.Unstated
}

// hostIf returns the origin of a text under the user's role.
func hostIf(isFromHost bool) transcript.Origin {
	if isFromHost {
		return transcript.Host
	}
	return transcript.Author
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// splitBefore cuts items before each one, other than the first, that passes a test.
func splitBefore[T any](items []T, starts func(T) bool) (parts [][]T) {
	start := 0
	for end := 1; end <= len(items); end++ {
		if end == len(items) || starts(items[end]) {
			parts = append(parts, items[start:end:end])
			start = end
		}
	}
	return parts
}

// lastIndex returns the index of the last item that passes a test, or -1.
func lastIndex[T any](items []T, test func(T) bool) int {
	for i, item := range slices.Backward(items) {
		if test(item) {
			return i
		}
	}
	return -1
}
