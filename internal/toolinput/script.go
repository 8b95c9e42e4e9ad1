package toolinput

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// freeTextStart opens the input of a tool that takes free text in place of JSON.
const freeTextStart = `{"input":"`

var (
	// scriptSign matches a call of a tool or, since a cut may have removed every call, a declaration.
	scriptSign = regexp.MustCompile(`\btools\.\w+\(|^\s*(//.*\n\s*)*((const|let|var) (\w+ ?=|[\[{])|text\()`)
	// shellTools are those with which a script runs a command.
	shellTools = []string{"exec_command", "shell_command", "shell", "write_stdin"}
)

// IsScript reports whether value, a string of the JSON text input, is a script.
func IsScript(input string, value jstext.StringValue) bool {
	isFreeText := strings.HasPrefix(input, freeTextStart) && value.Start == len(freeTextStart)-1
	return isFreeText && !isPatch(value.Text) && scriptSign.MatchString(value.Text)
}

// Unescaped returns a script with its escapes decoded, so that its strings read as they would in a direct call.
func Unescaped(script string) string {
	var text strings.Builder
	done := 0
	// Code is decoded too: after a cut, the end of a string looks like code.
	for _, l := range scan(script).literals {
		if l.raw {
			text.WriteString(unescape(script[done:l.start]))
			text.WriteString(script[l.start:l.end])
			done = l.end
		}
	}
	text.WriteString(unescape(script[done:]))
	return text.String()
}

// addScript adds the string literals of a script, each as the tool that it is meant for would take it.
func (c *Contents) addScript(script string) {
	c.IsScript = true
	s := scan(script)
	hasPatchTool := slices.Contains(s.tools, "apply_patch")
	hasShellTool := slices.ContainsFunc(s.tools, isShellTool)
	patchCalls := 0
	for rest := s.literals; len(rest) > 0; {
		first := rest[0]
		text, used := join(script, rest)
		rest = rest[used:]
		// A string outside any call reaches its tool through a variable.
		isCommand := isShellTool(first.tool) || first.tool == "" && hasShellTool
		field := Field{Key: first.key, Text: text, IsCommand: isCommand}
		switch {
		case hasPatchTool && isPatch(text):
			c.addPatch(text)
		case isCommand && appliesPatch(text):
			c.addPatchCommand(field)
			patchCalls++
		default:
			c.Fields = append(c.Fields, field)
		}
	}
	shellCalls := len(slices.DeleteFunc(s.tools, func(tool string) bool { return !isShellTool(tool) }))
	if shellCalls > patchCalls {
		c.RunsCommand = true
	}
}

func isShellTool(tool string) bool { return slices.Contains(shellTools, tool) }

// join returns the string that starts with the first of literals, and how many of them make it up.
// Strings are joined by +, and a patch may also be an array of its lines.
func join(script string, literals []literal) (string, int) {
	var text strings.Builder
	part := literals[0].text(script)
	text.WriteString(part)
	inPatch := isPatch(part)
	for i := 1; i < len(literals); i++ {
		inPatch = inPatch && !strings.HasSuffix(strings.TrimSpace(part), endPatch)
		between := strings.TrimSpace(script[literals[i-1].end:literals[i].start])
		switch {
		case between == "+":
		case !inPatch:
			return text.String(), i
		case strings.HasPrefix(between, ","):
			text.WriteByte('\n')
		}
		part = literals[i].text(script)
		text.WriteString(part)
	}
	return text.String(), len(literals)
}
