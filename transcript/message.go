// Package transcript is the one model of an agent's conversation. Readers
// convert every log format to it, so no later stage knows a format.
//
// Lengths in "chars" are UTF-16 code units, as the compaction plugins count them.
package transcript

import (
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// Role says which side of the conversation a message is on.
type Role string

// The two roles. Tool results normally travel in user messages.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Origin says who really wrote a message's text.
type Origin uint8

const (
	// Author is the person for a user message, and the model for an assistant message.
	Author Origin = iota
	// Host is the agent program: command echoes, notices, attached files.
	Host
	// Summary is the summary that an earlier compaction left.
	Summary
)

// ToolKind is what a tool does, whatever its host calls it.
type ToolKind string

// The kinds of tool.
const (
	Read   ToolKind = "read"
	Search ToolKind = "search"
	Edit   ToolKind = "edit"
	Shell  ToolKind = "shell"
	Other  ToolKind = "other"
)

// Status is a result's error flag. Unstated means success, and is kept apart
// from Succeeded only so that a message is written back as it was read.
type Status uint8

// The states of an error flag.
const (
	Unstated Status = iota
	Succeeded
	Failed
)

// A Message is some text, tool uses or tool results from one side.
// Messages are shared between a past and its compacted forms: to change one,
// copy it and the slice that you change.
type Message struct {
	Role    Role
	Text    string
	Uses    []ToolUse
	Results []ToolResult

	Origin Origin
	// Continues marks an assistant message that belongs to the same model reply
	// as the assistant message before it, although results may lie between them.
	Continues bool
	// Queued marks a prompt that was typed during a turn. Claude Code shows it to the model
	// as an attachment, and does not hand it to a plugin.
	Queued bool
	// Meta marks other text that Claude Code shows to the model and does not hand
	// to a plugin, such as an attached file or the body of a slash command.
	Meta bool
	// Line is the line of the file on which the message starts, or 0.
	Line int
	// Extra is a JSON object of the fields that the reader did not know, or empty.
	Extra string
}

// A ToolUse is the agent's request to run a tool.
type ToolUse struct {
	ID   string
	Tool string
	Kind ToolKind
	// Input is compact JSON, exactly as JavaScript's JSON.stringify writes it.
	Input string
	// Mirror is a copy of the result's text that some hosts attach, with Status
	// its error flag. It is never counted, searched or sent.
	Mirror *string
	Status Status
	Extra  string
}

// A ToolResult is what the tool use with the same ID returned.
type ToolResult struct {
	ID     string
	Text   string
	Status Status
	Extra  string
}

// HasText reports whether the message has text other than whitespace.
func (m *Message) HasText() bool { return !jstext.IsBlank(m.Text) }

// IsEmpty reports whether the message has no text, uses or results.
func (m *Message) IsEmpty() bool { return len(m.Uses) == 0 && len(m.Results) == 0 && !m.HasText() }

// ReachesPlugin reports whether the host hands the message to a compaction plugin.
func (m *Message) ReachesPlugin() bool { return !m.Queued && !m.Meta }

// IsNarration reports whether the message holds prose that the model wrote.
func (m *Message) IsNarration() bool {
	return m.Role == Assistant && m.Origin == Author && m.HasText()
}

// Chars is the size of messages: their text, tool inputs and result text.
func Chars(messages []Message) int {
	n := 0
	for piece := range Pieces(messages) {
		n += jstext.Len(piece.Text)
	}
	return n
}

// Path returns the file that a read or an edit works on, as its JSON spells it, or "" if its input names none.
func (u *ToolUse) Path() string {
	if u.Kind != Read && u.Kind != Edit {
		return ""
	}
	// Inside a string these quotes would be escaped, so a match is the end of a key.
	for _, keyEnd := range [...]string{`path":"`, `Path":"`} {
		if _, rest, found := strings.Cut(u.Input, keyEnd); found {
			path, _, _ := strings.Cut(rest, `"`)
			return path
		}
	}
	return ""
}
