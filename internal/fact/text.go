// Package fact finds the things that an agent writes which it could only have
// taken from its context, and looks for them in other text.
package fact

import (
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

const (
	digits    = "0123456789"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	wordBytes = "_ABCDEFGHIJKLMNOPQRSTUVWXYZ" + lowercase + digits
)

var (
	isDigit = byteSet(digits)
	isHex   = byteSet(digits + "abcdef")
	isLower = byteSet(lowercase)
	isWord  = byteSet(wordBytes)
	isSpace = byteSet(" \t\n\v\f\r")
)

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// trim removes the bytes of a set from both ends of s.
func trim(s string, set *[256]bool) string {
	for s != "" && set[s[0]] {
		s = s[1:]
	}
	for s != "" && set[s[len(s)-1]] {
		s = s[:len(s)-1]
	}
	return s
}

// Readable returns a piece as a model reads it. For a tool input that is its string values, each on lines of its own.
func Readable(piece transcript.Piece) string {
	if piece.Part != transcript.Input {
		return piece.Text
	}
	var text strings.Builder
	for value := range jstext.Strings(piece.Text) {
		text.WriteString(readableValue(piece.Text, value))
		text.WriteByte('\n')
	}
	return text.String()
}

// readableValue returns one string of a tool input. A script has escapes of its own, which are undone too.
func readableValue(input string, value jstext.StringValue) string {
	if toolinput.IsScript(input, value) {
		return toolinput.Unescaped(value.Text)
	}
	return value.Text
}

// Normalise returns a line in the form in which it is matched: without its line number
// and outer whitespace, and with one space for each inner run of whitespace.
func Normalise(line string) string {
	line = trim(WithoutLineNumber(line), &isSpace)
	needsChange := func(i int) bool { return isSpace[line[i]] && (line[i] != ' ' || isSpace[line[i+1]]) }
	i := 0
	for i < len(line) && !needsChange(i) {
		i++
	}
	if i == len(line) {
		return line // Most lines need no copy.
	}
	var normal strings.Builder
	normal.Grow(len(line))
	normal.WriteString(line[:i])
	for ; i < len(line); i++ {
		if !isSpace[line[i]] {
			normal.WriteByte(line[i])
		} else if !isSpace[line[i+1]] {
			normal.WriteByte(' ')
		}
	}
	return normal.String()
}

// WithoutLineNumber removes the number that a file viewer puts before a line, as in "  12→".
func WithoutLineNumber(line string) string {
	const mostDigits = 6
	start := 0
	for start < len(line) && line[start] == ' ' {
		start++
	}
	end := start
	for end < len(line) && isDigit[line[end]] {
		end++
	}
	if end == start || end-start > mostDigits {
		return line
	}
	for _, separator := range [...]string{"\t", "→", "| "} {
		if rest, ok := strings.CutPrefix(line[end:], separator); ok {
			return rest
		}
	}
	return line
}

// Content returns the line of a file that a normalised line shows. It leaves out the place that a search
// puts before a match, and the + of a diff.
func Content(line string) string {
	line, _ = CutPlace(line)
	return trim(strings.TrimPrefix(line, "+"), &isSpace)
}

// CutPlace removes the place that a search puts before a line, such as "12:", "a.go:12:" or "a.go-12-".
func CutPlace(line string) (rest string, found bool) {
	word, _, _ := strings.Cut(line, " ")
	for start := 0; start < len(word); start++ {
		if !isDigit[word[start]] {
			continue
		}
		end := start
		for end < len(word) && isDigit[word[end]] {
			end++
		}
		isPlace := end < len(word) && (word[end] == ':' || word[end] == '-')
		if isPlace && (start == 0 || word[start-1] == word[end] && strings.ContainsAny(word[:start], "./")) {
			return line[end+1:], true
		}
		start = end
	}
	return line, false
}

// Render writes messages as plain text for a model to read: each piece is [Readable], under a heading.
func Render(messages []transcript.Message) string {
	var text strings.Builder
	tools := map[string]string{}
	for piece := range transcript.Pieces(messages) {
		m := &messages[piece.Message]
		for _, use := range m.Uses {
			tools[use.ID] = use.Tool
		}
		heading := string(m.Role)
		switch piece.Part {
		case transcript.Input:
			heading = "call of " + tools[piece.ID]
		case transcript.Output:
			heading = "result of " + tools[piece.ID]
		}
		body := strings.ToValidUTF8(strings.TrimRight(Readable(piece), "\n"), "\uFFFD")
		text.WriteString("=== " + heading + " ===\n" + body + "\n")
	}
	return text.String()
}
