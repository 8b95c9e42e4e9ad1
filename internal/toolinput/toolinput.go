// Package toolinput reads the tool inputs that hold more than plain strings: patches in
// the format of apply_patch, Cline's blocks of replacements, and the JavaScript with which Codex calls tools in its code mode.
//
// It goes by the input alone, since each host has its own names for these tools.
// It accepts any text, including an input that a strategy has cut.
package toolinput

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// Contents is what one input holds.
type Contents struct {
	// Fields are its strings, without escapes. A script gives its string literals, and
	// a patch gives the fields that an edit would have: "path", "old" and "new".
	Fields []Field
	// Patched lists the files that its patches change, in order.
	Patched []File
	// IsScript is set if it is JavaScript.
	IsScript bool
	// RunsCommand is set for a script that runs a shell command, and for a
	// command that goes on to something else after it has applied a patch.
	RunsCommand bool
}

// A Field is one string of an input.
type Field struct {
	// Key is the name of the argument that holds it, or empty.
	Key  string
	Text string
	// IsCommand is set for a shell command inside a script or around a patch.
	IsCommand bool
	// Context has the lines of a patch's "old" field that stay in the file.
	Context string
}

// IsPlain reports, without parsing, that a JSON input has neither a patch nor a script.
// If it returns false, the input may have one.
func IsPlain(input string) bool {
	return !strings.HasPrefix(input, freeTextStart) && !strings.Contains(input, beginPatch)
}

// Parse reads a JSON input.
func Parse(input string) Contents {
	var c Contents
	previous := ""
	for value := range jstext.Strings(input) {
		field := Field{Key: value.Key, Text: value.Text}
		isArgument := value.Key == "command" && slices.Contains(patchCommands, previous)
		switch {
		case IsScript(input, value):
			c.addScript(value.Text)
		case (isArgument || slices.Contains(patchKeys, value.Key)) && isPatch(value.Text):
			c.addPatch(value.Text)
		case (value.Key == "cmd" || value.Key == "command") && appliesPatch(value.Text):
			c.addPatchCommand(field)
		case value.Key == "diff" && isReplacement(value.Text):
			c.addReplacement(value.Text)
		default:
			c.Fields = append(c.Fields, field)
		}
		previous = value.Text
	}
	return c
}

var (
	// patchKeys name the arguments in which a patch tool takes its patch.
	patchKeys     = []string{"input", "patch", "patchText"}
	patchCommands = []string{"apply_patch", "applypatch"}
	// patchCommand matches a patch command that is given a heredoc, an argument or a pipe.
	patchCommand = regexp.MustCompile(`(?m)(^|[\s;&|(])apply_?patch[ \t]*(<<|['"]|$)`)
)

// appliesPatch reports whether a shell command holds a patch and hands it to the patch command.
func appliesPatch(command string) bool {
	before, rest, found := strings.Cut(command, beginPatch+"\n")
	if !found {
		return false
	}
	_, after, _ := strings.Cut(rest, "\n"+endPatch)
	return patchCommand.MatchString(before) || patchCommand.MatchString(after)
}

// addPatchCommand adds the patches in a shell command, and the parts of the command around them.
func (c *Contents) addPatchCommand(command Field) {
	rest := command.Text
	for {
		before, after, found := strings.Cut(rest, beginPatch)
		c.Fields = append(c.Fields, Field{Key: command.Key, Text: before, IsCommand: true})
		if !found {
			break
		}
		patch, following, _ := strings.Cut(after, "\n"+endPatch)
		c.addPatch(patch)
		rest = following
	}
	// The one word that closes the heredoc or the quote is no command.
	if len(strings.Fields(rest)) > 1 {
		c.RunsCommand = true
	}
}
