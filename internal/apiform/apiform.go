// Package apiform writes a conversation in the form of a model API, for a program whose library uses that form, and reads the program's reply.
//
// An API has one message for each reply, and its results straight after it. A log may divide and order the same blocks in other ways.
// Reading undoes that difference, so that only what the program itself did is measured.
package apiform

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

// A Form is the messages of one API.
type Form interface {
	// arrange puts what one side said in the order in which the form has it.
	arrange(said []block)
	// write returns the messages of a turn, as values to marshal.
	write(t turn) []any
	// read returns the blocks of one message.
	read(message jsontext.Value) ([]block, error)
}

// Forms has each form by its name.
var Forms = map[string]Form{"openai": openAI{}, "anthropic": anthropic{}}

// A block is one text, tool use or tool result, as a message with nothing else.
type block struct {
	transcript.Message
	// source is the index of the past's message that has it, and rank its place among the past's blocks. A new block has the source -1.
	source, rank int
}

func textBlock(role transcript.Role, text string) block {
	return block{Message: transcript.Message{Role: role, Text: text}}
}

func useBlock(use transcript.ToolUse) block {
	return block{Message: transcript.Message{Role: transcript.Assistant, Uses: []transcript.ToolUse{use}}}
}

func resultBlock(result transcript.ToolResult) block {
	return block{Message: transcript.Message{Role: transcript.User, Results: []transcript.ToolResult{result}}}
}

// A turn is a user's text, or a reply together with the results of its calls.
type turn struct{ said, results []block }

// blocksOf divides a message into blocks. One that has nothing is one empty text.
func blocksOf(m *transcript.Message) (blocks []block) {
	if m.Text != "" || len(m.Uses)+len(m.Results) == 0 {
		blocks = append(blocks, textBlock(m.Role, m.Text))
	}
	return slices.Concat(blocks, list.Map(m.Uses, useBlock), list.Map(m.Results, resultBlock))
}

// turnsOf arranges a conversation as an API takes it.
func turnsOf(form Form, messages []transcript.Message) []turn {
	var turns []turn
	// awaiting has the turn of each call that has no result yet. reply is the turn that the assistant may still add to, or -1.
	awaiting := map[string]int{}
	reply := -1
	rank := 0
	for i := range messages {
		if transcript.StartsReply(messages, i) {
			reply = -1
		}
		for _, b := range blocksOf(&messages[i]) {
			b.source = i
			b.rank = rank
			rank++
			switch {
			case len(b.Results) > 0:
				at, isAwaited := awaiting[b.Results[0].ID]
				if !isAwaited {
					at = len(turns)
					turns = append(turns, turn{})
				}
				delete(awaiting, b.Results[0].ID)
				turns[at].results = append(turns[at].results, b)
			case b.Role == transcript.User:
				turns = append(turns, turn{said: []block{b}})
				reply = -1
			default:
				if reply < 0 {
					reply = len(turns)
					turns = append(turns, turn{})
				}
				turns[reply].said = append(turns[reply].said, b)
				for _, use := range b.Uses {
					awaiting[use.ID] = reply
				}
			}
		}
	}
	for _, t := range turns {
		form.arrange(t.said)
	}
	return turns
}

// Write returns the messages of a past in a form, as values to marshal with [transcript.JSONOptions].
func Write(form Form, past []transcript.Message) []any {
	messages := []any{}
	for _, t := range turnsOf(form, past) {
		messages = append(messages, form.write(t)...)
	}
	return messages
}

// Read returns the conversation that a program made of a past. Blocks that it kept in their order are divided into messages as the past has them.
func Read(form Form, reply []jsontext.Value, past []transcript.Message) ([]transcript.Message, error) {
	var blocks []block
	for i, message := range reply {
		read, err := form.read(message)
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
		blocks = append(blocks, read...)
	}
	if inOrder := match(blocks, turnsOf(form, past)); inOrder {
		slices.SortStableFunc(blocks, func(a, b block) int { return a.rank - b.rank })
	}
	return join(blocks, past), nil
}
