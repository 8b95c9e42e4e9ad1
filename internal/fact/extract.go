package fact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

// Kind is the sort of thing that a fact is. All but Line are names.
type Kind string

// The kinds of fact.
const (
	File       Kind = "file"
	Hash       Kind = "hash"
	Number     Kind = "number"
	Identifier Kind = "identifier"
	Line       Kind = "line"
)

// A Candidate is something that the agent wrote. It is a fact if the past holds it too.
type Candidate struct {
	Kind Kind
	// Text is normalised.
	Text string
	// Passage is 0 for a candidate that counts by itself. Lines that count only
	// when copied together share a number, and are listed in order.
	Passage int
}

// minLine is the length in UTF-16 units below which a line is too common to be a fact.
const minLine = 30

// InProse returns the candidates in something that the agent said.
func InProse(text string) []Candidate {
	return appendLines(appendNames(nil, text), text, 1)
}

// InInput returns the candidates in the input of a tool use. A patch counts as the edits
// that it makes, and a script as the calls in it.
func InInput(use *transcript.ToolUse) []Candidate {
	var candidates []Candidate
	passage := 0
	input := toolinput.Parse(use.Input)
	for _, field := range input.Fields {
		key := strings.ToLower(field.Key)
		if slices.ContainsFunc(labelEndings, func(ending string) bool { return strings.HasSuffix(key, ending) }) {
			continue
		}
		passage++
		switch {
		case field.IsCommand, use.Kind == transcript.Shell && !input.IsScript:
			candidates = append(candidates, inCommand(field.Text)...)
		case use.Kind == transcript.Edit && strings.HasPrefix(key, "old"):
			candidates = appendLines(appendNames(candidates, field.Text), field.Text, 0)
		default:
			candidates = appendLines(appendNames(candidates, field.Text), field.Text, passage)
		}
	}
	return candidates
}

// fieldSelection matches an option with which a client such as gh or aws picks fields from its service's reply.
var fieldSelection = regexp.MustCompile(`--(json|jq|query)[ =]('[^']*'|"[^"]*"|\w[\w,.]*)`)

// inCommand returns the candidates in a shell command. It has no lines, since an agent retypes a
// command from habit. The fields that it selects are a service's, which a model knows without having seen them.
func inCommand(command string) []Candidate {
	selected := appendNames(nil, strings.Join(fieldSelection.FindAllString(command, -1), "\n"))
	return slices.DeleteFunc(appendNames(nil, command), func(c Candidate) bool {
		return c.Kind == Identifier && slices.Contains(selected, c)
	})
}

// labelEndings end the keys of the input fields that only describe or configure a call.
var labelEndings = []string{"description", "status", "mode", "model", "type", "activeform"}

func appendLines(candidates []Candidate, text string, passage int) []Candidate {
	for raw := range strings.Lines(text) {
		if line := Normalise(raw); isLine(line) {
			candidates = append(candidates, Candidate{Line, line, passage})
		}
	}
	return candidates
}

// isLine reports whether a normalised line could be a fact.
func isLine(normal string) bool {
	return jstext.Len(normal) >= minLine && strings.ContainsFunc(normal, unicode.IsLetter) && !isRedacted(normal) && !isPath(normal)
}

// isPath reports whether a line is no more than a path, whose folders are never a fact.
func isPath(line string) bool {
	return strings.Count(line, " ") <= 1 && strings.Count(line, "/")+strings.Count(line, `\`) >= 3
}

// isRedacted reports whether text holds a placeholder, which matches others without being the same.
func isRedacted(text string) bool { return strings.Contains(text, "REDACTED") }
