package redact

import (
	"regexp"
	"strings"
)

var (
	// link matches the words that lead from a name to its value in a sentence, as in "the password for the database is ".
	link = regexp.MustCompile(`(?i)^["'*\x60]{0,2}(?: [^\s,;(\\]*[^\s,;.\\]){0,7}?` +
		`(?: (?:is|was|to|be|are|as|ist|est|es|=|->|→|-|—|–)(?: now| still| just| set to)?:?|:|'s)\s+`)
	// gap matches the white space or the border of a cell between a name and a value that follows it directly.
	gap = regexp.MustCompile("^[*`\"']{0,2}(?:[ \t]+[|│][ \t]*|[ \t]+)")
	// valueFirst matches a value and the words that lead from it to its name, as in "use ... as the password".
	valueFirst = regexp.MustCompile(`(\S+) (?:as|is|for) (?:the|my|your|our|a|its) (?:\w+ ){0,2}$`)
	// definition matches what comes before a name whose value follows after a space, in a Dockerfile, C, .netrc or SQL.
	definition = regexp.MustCompile(`(?i)(?:^\s*(?:ENV|#define|setenv|setx)|\blogin \S+|\b(?:with|encrypted|login)) +$`)
)

// visitProse looks for a value that follows a name after a space or a few words, or that comes before it.
func (w *walker) visitProse(name span, l label) bool {
	need := randomValue
	if l.kind == password && l.least == anyValue {
		need = notWords
	}
	rest := w.after(name.end, 120)
	isFlag := w.text[name.start] == '-'
	if isFlag && w.takeFlagValue(name, l) {
		return true
	}
	if space := gap.FindString(rest); space != "" {
		start := name.end + len(space)
		if w.isDefinition(name, start) {
			return w.take(start, argument, l.kind, l.least)
		}
		if w.takeWord(start, l.kind, need) {
			return true
		}
	}
	// A sentence may have several links, as in "the password to the database is ...".
	const maxLinks = 3
	start := name.end
	for range maxLinks {
		words := link.FindString(w.after(start, 120))
		if words == "" {
			break
		}
		start += len(words)
		if w.takeWord(start, l.kind, need) {
			return true
		}
		start-- // The next link starts with the space that ended this one.
	}
	if strings.HasSuffix(strings.TrimSpace(rest), ":") && name.end+len(rest) == w.line.end && len(rest) < 40 {
		return w.takeNextLine(l.kind, randomValue)
	}
	return w.takeWordBefore(name, l.kind, need)
}

// isDefinition reports whether the value at start is given to a name as in "ENV PASSWORD value" or "WITH PASSWORD 'value'".
func (w *walker) isDefinition(name span, start int) bool {
	before := w.before(name.start, 60)
	// In a sentence, "with password" is followed by anything. SQL has a single quote there.
	if !definition.MatchString(before) || strings.HasSuffix(before, "with ") && byteAt(w.text, start) != '\'' {
		return false
	}
	v := w.peek(start, argument)
	return v.quoted || isEmptyOrComment(w.after(v.end, 8))
}

// takeWord takes a word of a sentence. Prose is full of identifiers and terms, so those do not count.
func (w *walker) takeWord(start int, kind Kind, need evidence) bool {
	word := w.textOf(w.peek(start, sentence).span)
	if isTerm(word) || kind != password && !tokenCharacters.MatchString(word) {
		return false
	}
	return w.take(start, sentence, kind, need)
}

var tokenCharacters = regexp.MustCompile(`^[\w+/=.~:|!@#$%^&*-]+$`)

// term matches words such as "SHA-256", "12-character", "v2" and "#123", and an address.
var term = regexp.MustCompile(`^(?:[A-Z]{2,6}-?\d{1,3}[a-z]{0,2}|\(?\d+\+?-?[a-z-]+|[a-z]+(?:-[a-z]+)*-v?\d{1,2}|\(?#\d+` +
	`|[\w.+-]+@[\w-]+\.[a-z.]+|@[\w/-]+|[A-Za-z]+[!?]|[(\[<].*|\w+=.+|.*[(\[]["'].*)$`)

func isTerm(word string) bool {
	if strings.Contains(word, " ") || isVariable(word) || isCode(word) {
		return true
	}
	return term.MatchString(word) && (!looksGenerated(word) || isAssignment(word))
}

func (w *walker) takeWordBefore(name span, kind Kind, need evidence) bool {
	before := w.before(name.start, 160)
	match := valueFirst.FindStringSubmatchIndex(before)
	if match == nil {
		return false
	}
	offset := name.start - len(before)
	v := valueAt(w.text[:offset+match[3]], offset+match[2], sentence, 0)
	return !isTerm(w.textOf(v.span)) && w.addIf(v.span, kind, need)
}
