// Package passage prepares the texts of tool calls for quoting. It says what each text is, where it may be
// cut, and which of its lines a later call has replaced.
package passage

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/effect"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

// A Role says what a text is.
type Role uint8

const (
	// Argument is a string of an input that has no other role.
	Argument Role = iota
	// Command is a shell command, or a script that runs one.
	Command
	// Old is what an edit replaces, and New is what it writes.
	Old
	New
	// Patch has the old and the new text of an edit, of one file or several.
	Patch
	// Result is what a call returned.
	Result
	// Prose is the text of a message.
	Prose
)

// A Text is one string of a call or a message.
type Text struct {
	*fact.Text
	Role Role
	// Key names the argument that holds it, if one does.
	Key string
	// File is the path of the file that it shows or changes, as [effect.File] has it, or empty.
	File string
	// Call is nil for prose.
	Call *Call

	// context has the lines of an old text that stay in the file.
	context string
	// firstNumber is that of its first line in its file, if a command printed it without numbers.
	firstNumber int
}

// A Call is a tool call with its texts.
type Call struct {
	transcript.Call
	effect.Effect
	// At counts the calls from 1.
	At int
	// Fields are the strings of its input, with any patch or script taken apart. Output is its result,
	// taken out of any JSON that the host put around it.
	Fields []*Text
	Output *Text
	// Values and Stored are the same texts as they are stored. Values has one for each string of the input.
	Values []*Text
	Stored *Text
	// Refused is set if the user or the host did not let it run.
	Refused bool
	// ShowsFiles is set for a command that prints, compares or searches files.
	ShowsFiles bool
	// Superseded is set if the same command or search was run again later.
	Superseded bool

	// shown is nil until [History.shownBy] has worked it out.
	shown []*fileChanges
}

// A History is the calls of a past. It is not safe for concurrent use.
type History struct {
	Calls []Call

	texts   *fact.Index
	effects *effect.Effects
	byID    map[string]*Call
	changes changes
}

// Read prepares the calls of a past.
func Read(calls []transcript.Call, texts *fact.Index) *History {
	h := &History{Calls: make([]Call, len(calls)), texts: texts, effects: effect.Find(calls, texts), byID: map[string]*Call{}}
	for i, call := range calls {
		c := &h.Calls[i]
		*c = Call{Call: call, Effect: h.effects.OfCall[i], At: i + 1}
		h.readInput(c)
		h.readResult(c)
		h.changes.add(c)
		if h.byID[call.Use.ID] == nil {
			h.byID[call.Use.ID] = c
		}
	}
	h.markSuperseded()
	return h
}

// ByID returns the first call with an id, or nil.
func (h *History) ByID(id string) *Call { return h.byID[id] }

// ProseOf returns the text of a message.
func ProseOf(text string, texts *fact.Index) *Text {
	return &Text{Text: texts.WithMentions(text), Role: Prose}
}

func (h *History) readInput(c *Call) {
	isPlain := toolinput.IsPlain(c.Use.Input)
	for _, value := range h.texts.Values(c.Use.Input) {
		t := h.newText(c, toolinput.Field{Key: value.Key, Text: value.Text}, c.onlyFile())
		if c.Use.Kind == transcript.Edit && (value.Key == "diff" || toolinput.HasPatch(value.Text)) {
			t.Role = Patch
			isPlain = false
		} else if t.Role == Argument && toolinput.IsScript(c.Use.Input, value) {
			t.Role = Command
		}
		c.Values = append(c.Values, t)
	}
	if isPlain {
		c.Fields = c.Values
		return
	}
	contents := toolinput.Parse(c.Use.Input)
	file := c.onlyFile()
	for _, field := range contents.Fields {
		if field.Key == "path" && len(contents.Patched) > 0 {
			file = h.effects.Resolve(effect.Spelling(field.Text))
		}
		c.Fields = append(c.Fields, h.newText(c, field, file))
	}
}

// onlyFile returns the path of the file that a call read or changed, if there is just one.
func (c *Call) onlyFile() string {
	if len(c.Files) != 1 {
		return ""
	}
	return c.Files[0].Path
}

var (
	commandKeys = []string{"command", "cmd", "commands", "input", "code", "chars", "keystrokes"}
	contentKeys = []string{"content", "contents", "file_text", "text"}
)

func (h *History) newText(c *Call, field toolinput.Field, file string) *Text {
	t := &Text{Text: h.texts.WithMentions(field.Text), Key: field.Key, Call: c, context: field.Context}
	isEdit := c.Use.Kind == transcript.Edit
	switch {
	case c.RanCommand && slices.Contains(commandKeys, field.Key):
		t.Role = Command
	case isEdit && strings.HasPrefix(field.Key, "old"):
		t.Role = Old
		t.File = file
	case isEdit && (strings.HasPrefix(field.Key, "new") || slices.Contains(contentKeys, field.Key)):
		t.Role = New
		t.File = file
	}
	return t
}

func (h *History) markSuperseded() {
	runsLater := map[string]bool{}
	for i := range slices.Backward(h.Calls) {
		c := &h.Calls[i]
		key := c.repeatKey()
		c.Superseded = runsLater[key]
		runsLater[key] = runsLater[key] || key != "" && !c.Refused
	}
}

// repeatKey is the same for each run of one search, or of one command in one folder, whatever its other settings.
func (c *Call) repeatKey() string {
	if c.Use.Kind != transcript.Shell || !slices.ContainsFunc(c.Fields, func(t *Text) bool { return t.Role == Command && t.Key != "chars" }) {
		return effect.RepeatKey(c.Use)
	}
	key := ""
	for _, t := range c.Fields {
		if t.Role == Command || t.Key == "workdir" {
			key += t.Whole + "\x00"
		}
	}
	return key
}
