package redact

import (
	"regexp"
	"strings"
)

// A syntax says what ends a value that has no quotes.
type syntax int

const (
	// inline is a value among others, as in code or a connection string.
	inline syntax = iota
	// wholeLine is the value of a setting that has its line to itself, so punctuation belongs to it.
	wholeLine
	// argument is a word of a command.
	argument
	// query is a parameter of a URL or a form.
	query
	// sentence is a word in prose.
	sentence
)

// A value is the place of a possible secret, without its quotes.
type value struct {
	span
	quoted bool
}

// quotePairs has the marks that open and close a value. Longer ones come first.
var quotePairs = [][2]string{
	{`"""`, `"""`}, {`'''`, `'''`}, {"**`", "`"}, {"```", "```"}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"**", "**"},
	{`b"`, `"`}, {`b'`, `'`}, {`r"`, `"`}, {`r'`, `'`}, {`f"`, `"`}, {`f'`, `'`}, {`@"`, `"`}, {`$'`, `'`}, {`N'`, `'`},
	{"“", "”"}, {"‘", "’"}, {"«", "»"}, {"「", "」"}, {"<code>", "</code>"},
}

// maxQuoted is how far a closing quote is sought, so that a line of quotes that never close is not
// read once for each. A longer value is read as one without quotes.
const maxQuoted = 2048

// valueAt returns the value that starts at an offset of text, which ends with its line at the latest.
// enclosing is the quote that is open there, or 0.
func valueAt(text string, start int, form syntax, enclosing byte) value {
	for _, pair := range quotePairs {
		if !strings.HasPrefix(text[start:], pair[0]) {
			continue
		}
		inner := start + len(pair[0])
		if end, closed := closingQuote(head(text, inner+maxQuoted), inner, pair[1]); closed {
			return value{span{inner, end}, true}
		}
		if len(pair[0]) == 1 {
			// The quote never closes, so it encloses a bare value.
			start = inner
			enclosing = pair[0][0]
		}
		break
	}
	return value{span{start, start + bareLength(text[start:], form, enclosing)}, false}
}

// closingQuote finds the end of a quoted value. It passes over a quote that is escaped, as in \", doubled, as
// in SQL, or followed by more of the same word, as in a shell.
func closingQuote(text string, start int, quote string) (end int, closed bool) {
	for i := start; i < len(text); i++ {
		if text[i] == '\\' && (quote != "'" || byteAt(text, i+2) > ' ') {
			i++
			continue
		}
		rest, isQuote := strings.CutPrefix(text[i:], quote)
		switch {
		case !isQuote:
			continue
		case i == start:
			return i, true
		case strings.HasPrefix(rest, quote):
			i += len(quote)
		case !isAlnum(byteAt(rest, 0)) && !strings.HasPrefix(rest, `\''`) && !strings.HasPrefix(rest, `"'`):
			return i, true
		}
	}
	return 0, false
}

// nextField matches the start of the next setting on a line, as in ";Timeout=30", or of a closing tag.
var nextField = regexp.MustCompile(`^(?:[;&,]["']?[A-Za-z][a-z]+(?:[_. -]?[A-Za-z][a-z]+){0,3}(?: I[Dd])?["']?[=:]` +
	`|[;&,][A-Z_]{3,}=|</[a-zA-Z:]+>|<br)`)

// bareLength returns the length of the value without quotes that text starts with.
func bareLength(text string, form syntax, enclosing byte) int {
	end := 0
	for end < len(text) && !endsBareValue(text, end, form, enclosing) {
		if strings.HasPrefix(text[end:], `\ `) {
			end++
		}
		end++
	}
	if form == wholeLine && enclosing == 0 && strings.TrimSpace(head(text[end:], 8)) == "" {
		return len(strings.TrimRight(text[:end], ",;"))
	}
	return len(withoutClosers(text[:end], form))
}

func endsBareValue(text string, i int, form syntax, enclosing byte) bool {
	b, next := text[i], byteAt(text, i+1)
	switch {
	case isAlnum(b):
		return false
	case b <= ' ':
		return true
	case b == enclosing:
		return !isAlnum(next)
	case b == '\\':
		return i == 0 && isQuote(next) || enclosing != 0 && (next == 'n' || next == 'r' || next == enclosing)
	case form == query && strings.IndexByte(`&#"'<>`, b) >= 0:
		return true
	case b >= 0x80:
		return strings.HasPrefix(text[i:], "，") || strings.HasPrefix(text[i:], "。") || strings.HasPrefix(text[i:], "）")
	}
	return strings.IndexByte(";&,<", b) >= 0 && nextField.MatchString(head(text[i:], 48))
}

// withoutClosers takes off the punctuation that ends the statement or the sentence around a value.
func withoutClosers(text string, form syntax) string {
	closers := ",;)]}\"'`"
	if form == sentence {
		closers += ".:?*"
	}
	trimmed := strings.TrimRight(text, closers)
	// A bracket that was opened inside the value is a part of it.
	for _, pair := range []string{"()", "[]", "{}"} {
		if byteAt(text, len(trimmed)) == pair[1] && strings.Contains(trimmed, pair[:1]) {
			return text[:len(trimmed)+1]
		}
	}
	return trimmed
}
