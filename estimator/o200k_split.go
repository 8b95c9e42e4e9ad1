package estimator

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/jstext"
)

const (
	maxDigits = 3
	// punctuationTail has the characters that stay with the punctuation before them.
	punctuationTail = "\r\n/"
)

// pieceLen returns the length in bytes of the first piece of s, which must not
// be empty. Text is cut into pieces before it is encoded, and no token spans two.
func pieceLen(s string) int {
	first, size := kindAt(s, 0)
	second, _ := kindAt(s, size)
	switch {
	case first&kindsWord != 0:
		return contractionEnd(s, wordEnd(s, 0))
	case first&kindsLead != 0 && second&kindsWord != 0:
		return contractionEnd(s, wordEnd(s, size))
	case first == kindNumber:
		return numberEnd(s)
	case first == kindSymbol, s[0] == ' ' && second == kindSymbol:
		rest := s[runEnd(s, size, kindsPunctuation):]
		return len(s) - len(strings.TrimLeft(rest, punctuationTail))
	}
	return spaceEnd(s)
}

// wordEnd returns the end of the word at start: capitals, then small letters.
// Caseless letters and marks pass for either. If no small letter comes, capitals
// that follow the last of those are left for the next piece.
func wordEnd(s string, start int) int {
	end, tailEnd := start, start
	for {
		kind, size := kindAt(s, end)
		switch {
		case kind == kindLower:
			return runEnd(s, end+size, kindsWordTail)
		case kind&kindsWordTail != 0:
			tailEnd = end + size
		case kind == kindUpper:
		case tailEnd > start:
			return tailEnd
		default:
			return end
		}
		end += size
	}
}

var contractions = [...]string{"s", "t", "re", "ve", "m", "ll", "d", "ſ"}

// contractionEnd returns the end of the English contraction at start, or start if there is none.
func contractionEnd(s string, start int) int {
	if rest, ok := strings.CutPrefix(s[start:], "'"); ok {
		for _, suffix := range contractions {
			if len(rest) >= len(suffix) && strings.EqualFold(rest[:len(suffix)], suffix) {
				return start + 1 + len(suffix)
			}
		}
	}
	return start
}

// numberEnd returns the end of the group of digits that s starts with.
func numberEnd(s string) int {
	end := 0
	for range maxDigits {
		if kind, size := kindAt(s, end); kind == kindNumber {
			end += size
		}
	}
	return end
}

// spaceEnd returns the end of the piece of whitespace that s starts with. That
// is after the run's last newline. If it has none and text follows, the last of
// several blanks is left to lead the next piece.
func spaceEnd(s string) int {
	end := runEnd(s, 0, kindsSpace)
	if newline := strings.LastIndexAny(s[:end], "\r\n"); newline >= 0 {
		return newline + 1
	}
	if _, size := utf8.DecodeLastRuneInString(s[:end]); size < end && end < len(s) {
		return end - size
	}
	return end
}

// runEnd returns the offset of the first character from start on that is not of the given kinds.
func runEnd(s string, start int, kinds charKind) int {
	for end := start; ; {
		for end < len(s) && s[end] < utf8.RuneSelf && basicKinds[s[end]]&kinds != 0 {
			end++
		}
		kind, size := kindAt(s, end)
		if kind&kinds == 0 {
			return end
		}
		end += size
	}
}

// A charKind is a set of the kinds of character that o200k's splitting pattern
// tells apart. Each character is of one kind, and the end of the text of none.
type charKind uint8

const (
	kindUpper charKind = 1 << iota
	kindLower
	kindCaseless
	kindMark
	kindNumber
	kindNewline
	kindBlank
	kindSymbol

	kindsLead        = kindBlank | kindSymbol
	kindsWordHead    = kindUpper | kindCaseless | kindMark
	kindsWordTail    = kindLower | kindCaseless | kindMark
	kindsWord        = kindsWordHead | kindsWordTail
	kindsPunctuation = kindSymbol | kindMark
	kindsSpace       = kindNewline | kindBlank
)

// categories defines the kinds. A later entry overrides an earlier one, and a
// character in none of them is a symbol.
var categories = [...]struct {
	table *unicode.RangeTable
	kind  charKind
}{
	{unicode.Lu, kindUpper},
	{unicode.Lt, kindUpper},
	{unicode.Ll, kindLower},
	{unicode.Lm, kindCaseless},
	{unicode.Lo, kindCaseless},
	{unicode.M, kindMark},
	{unicode.N, kindNumber},
	{unicode.White_Space, kindBlank},
	{&unicode.RangeTable{R16: []unicode.Range16{{Lo: '\n', Hi: '\r', Stride: '\r' - '\n'}}}, kindNewline},
}

// basicKinds has the kind of each character in the Basic Multilingual Plane.
var basicKinds = func() (kinds [1 << 16]charKind) {
	for r := range kinds {
		kinds[r] = kindSymbol
	}
	for _, category := range categories {
		for _, span := range category.table.R16 {
			for r := int(span.Lo); r <= int(span.Hi); r += int(span.Stride) {
				kinds[r] = category.kind
			}
		}
	}
	return kinds
}()

// kindAt returns the kind and size of the character at offset i. Lone surrogates
// and invalid bytes are symbols, like the U+FFFD that they stand for.
func kindAt(s string, i int) (kind charKind, size int) {
	if i >= len(s) {
		return 0, 0
	}
	if s[i] < utf8.RuneSelf {
		return basicKinds[s[i]], 1
	}
	r, size := jstext.DecodeRune(s[i:])
	if int(r) < len(basicKinds) {
		return basicKinds[r], size
	}
	kind = kindSymbol
	for _, category := range categories {
		if unicode.Is(category.table, r) {
			kind = category.kind
		}
	}
	return kind, size
}
