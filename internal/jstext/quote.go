package jstext

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that JSON gives a short escape, and the letter of each.
const (
	escaped       = "\"\\\b\f\n\r\t/"
	escapeLetters = `"\bfnrt/`
)

// mayNeedEscape marks the bytes that may have to be escaped; 0xED starts a surrogate.
var mayNeedEscape = func() (table [256]bool) {
	for b := range table {
		table[b] = b < ' ' || b == '"' || b == '\\' || b == 0xED
	}
	return table
}()

// AppendQuote appends s as JSON.stringify would write it.
func AppendQuote(dst []byte, s string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := 0; i < len(s); i++ {
		if !mayNeedEscape[s[i]] {
			continue
		}
		r, size := DecodeRune(s[i:])
		if r >= utf8.RuneSelf && !utf16.IsSurrogate(r) {
			continue
		}
		dst = append(dst, s[start:i]...)
		if at := strings.IndexByte(escaped, s[i]); at >= 0 {
			dst = append(dst, '\\', escapeLetters[at])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, r)
		}
		i += size - 1
		start = i + 1
	}
	return append(append(dst, s[start:]...), '"')
}

// Quote returns s as JSON.stringify would write it.
func Quote(s string) string {
	return string(AppendQuote(make([]byte, 0, len(s)+len(s)/8+2), s))
}

// Unquote returns the text of a JSON string, which must be well formed and
// include its quotes. Lone surrogates are kept; invalid UTF-8 becomes U+FFFD.
func Unquote(quoted []byte) string {
	rest := quoted[1 : len(quoted)-1]
	if !utf8.Valid(rest) {
		rest = bytes.ToValidUTF8(rest, []byte("\uFFFD"))
	}
	var text strings.Builder
	text.Grow(len(rest))
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:i])
		rest = rest[i:]
		if rest[1] != 'u' {
			text.WriteByte(unescaped[rest[1]])
			rest = rest[2:]
			continue
		}
		r := escapedUnit(rest)
		rest = rest[6:]
		if pair := utf16.DecodeRune(r, escapedUnit(rest)); pair != utf8.RuneError {
			r = pair
			rest = rest[6:]
		}
		text.Write(appendUnit(make([]byte, 0, utf8.UTFMax), r))
	}
}

// unescaped has the character for each of escapeLetters.
var unescaped = [256]byte{'"': '"', '\\': '\\', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', '/': '/'}

// escapedUnit returns the unit of the \u escape that b starts with, or 0.
func escapedUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(b[2:6]), 16, 16)
	return rune(unit)
}
