package passage

import (
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
)

// Number returns the number of a line in its file, or 0 if that is not known.
func (t *Text) Number(line int) int {
	number, _ := t.cutNumber(line)
	return number
}

// WithoutNumber returns a line as its file has it.
func (t *Text) WithoutNumber(line int) string {
	_, rest := t.cutNumber(line)
	return rest
}

func (t *Text) cutNumber(line int) (number int, rest string) {
	raw := t.Lines(line, line+1)
	if t.firstNumber > 0 {
		return t.firstNumber + line, raw
	}
	if t.Role != Result {
		return 0, raw
	}
	rest = fact.WithoutLineNumber(raw)
	// OpenCode writes "12: ", and puts the file between tags.
	if t.File != "" && strings.HasPrefix(t.Whole, "<path>") {
		_, rest, _ = strings.Cut(raw, ": ")
	}
	for _, digit := range []byte(strings.TrimLeft(raw[:len(raw)-len(rest)], " ")) {
		if digit < '0' || digit > '9' {
			break
		}
		number = 10*number + int(digit-'0')
	}
	if number == 0 {
		return 0, raw
	}
	return number, rest
}

// IsNumbered reports whether a file viewer has numbered the lines of a text. A few lines may come before the first.
func (t *Text) IsNumbered() bool {
	const mostBefore = 4
	for line := range min(t.Len(), mostBefore+1) {
		if t.Number(line) > 0 {
			return true
		}
	}
	return false
}

// content returns the line of a file that a line shows, normalised.
func (t *Text) content(line int) string { return fact.Content(t.Line(line)) }
