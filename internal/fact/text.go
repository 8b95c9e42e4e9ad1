// Package fact finds the things that an agent writes which it could only have
// taken from its context, and looks for them in other text.
package fact

import (
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

var isWord, isSpace = func() (word, space [256]bool) {
	for b := range word {
		word[b] = b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
		space[b] = b == ' ' || '\t' <= b && b <= '\r'
	}
	return word, space
}()

// Readable returns a piece as a reader sees it: for a tool input, its string
// values without their JSON escapes, each on lines of its own. A script loses its own escapes too.
func Readable(piece transcript.Piece) string {
	if piece.Part != transcript.Input {
		return piece.Text
	}
	var text strings.Builder
	text.Grow(len(piece.Text))
	for value := range jstext.Strings(piece.Text) {
		if toolinput.IsScript(piece.Text, value) {
			value.Text = toolinput.Unescaped(value.Text)
		}
		text.WriteString(value.Text)
		text.WriteByte('\n')
	}
	return text.String()
}

// Normalise returns a line in the form in which it is matched.
func Normalise(line string) string { return string(appendNormal(nil, line)) }

// appendNormal appends line without its line-number gutter and outer
// whitespace, and with one space for each inner run.
func appendNormal(dst []byte, line string) []byte {
	line = cutGutter(line)
	start := len(dst)
	dst = append(dst, line...)
	out, afterSpace := start, true
	for _, b := range dst[start:] {
		space := isSpace[b]
		if space {
			b = ' '
		}
		dst[out] = b
		if !space || !afterSpace {
			out++
		}
		afterSpace = space
	}
	if afterSpace && out > start {
		out--
	}
	return dst[:out]
}

// cutGutter removes the number that a file viewer puts before a line.
func cutGutter(line string) string {
	start := 0
	for start < len(line) && line[start] == ' ' {
		start++
	}
	end := start
	for end < len(line) && '0' <= line[end] && line[end] <= '9' {
		end++
	}
	if end > start && end-start <= 6 {
		for _, mark := range [...]string{"\t", "→", "| "} {
			if rest, ok := strings.CutPrefix(line[end:], mark); ok {
				return rest
			}
		}
	}
	return line
}
