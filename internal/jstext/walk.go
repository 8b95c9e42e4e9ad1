package jstext

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A StringValue is a string inside a JSON text.
type StringValue struct {
	// Key is the last key before it.
	Key, Text string
	// Start and End bound it in the JSON text, quotes included.
	Start, End int
}

// Strings yields every string value in a JSON text, at any depth. It stops at the first fault of syntax.
func Strings(text string) iter.Seq[StringValue] {
	return func(yield func(StringValue) bool) {
		dec := jsontext.NewDecoder(bytes.NewBufferString(text), Lenient)
		key := ""
		for {
			if dec.PeekKind() != '"' {
				if _, err := dec.ReadToken(); err != nil || dec.StackDepth() == 0 {
					return
				}
				continue
			}
			raw, err := dec.ReadValue()
			if err != nil {
				return
			}
			end := int(dec.InputOffset())
			if kind, length := dec.StackIndex(dec.StackDepth()); kind == '{' && length%2 == 1 {
				key = Unquote(raw)
			} else if !yield(StringValue{key, Unquote(raw), end - len(raw), end}) {
				return
			}
		}
	}
}

// Replace returns a JSON text with each of its values, which must be in order, passed through change.
func Replace(text string, values []StringValue, change func(string) string) string {
	var changed []byte
	done := 0
	for _, value := range values {
		if replacement := change(value.Text); replacement != value.Text {
			changed = append(changed, text[done:value.Start]...)
			changed = AppendQuote(changed, replacement)
			done = value.End
		}
	}
	if done == 0 {
		return text
	}
	return string(changed) + text[done:]
}

// LoneSurrogates counts the halves of surrogate pairs in a string.
func LoneSurrogates(s string) int {
	n := 0
	for {
		at := strings.IndexByte(s, 0xED)
		if at < 0 {
			return n
		}
		s = s[at+1:]
		if s != "" && s[0] >= 0xA0 {
			n++
		}
	}
}

// EscapedSurrogates counts the halves of surrogate pairs in the strings of a [JSON] text.
func EscapedSurrogates(text string) int {
	n := 0
	for at := 0; ; {
		// The backslash is left out of the search, since JSON has so many.
		found := strings.Index(text[at:], "ud")
		if found < 0 {
			return n
		}
		before := text[:at+found]
		at += found + 2
		if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 1 {
			n++
		}
	}
}
