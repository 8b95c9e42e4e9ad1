package redact

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }
func isSpace(b byte) bool  { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// byteAt returns text[i], or a line feed if i is outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

// skip returns the offset of the first byte, from i on, that is not in a class.
func skip(text string, i int, inClass func(byte) bool) int {
	for i < len(text) && inClass(text[i]) {
		i++
	}
	return i
}

func hasAny(text string, inClass func(byte) bool) bool {
	return skip(text, 0, func(b byte) bool { return !inClass(b) }) < len(text)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func toLower(b byte) byte {
	if isUpper(b) {
		return b - 'A' + 'a'
	}
	return b
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		lower[i] = toLower(b)
	}
	return string(lower)
}

// head returns at most n bytes of text.
func head(text string, n int) string { return text[:min(len(text), n)] }

// setOf returns the set of the words in a list.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// runs yields each run of consecutive bytes of a class.
func runs(text string, inClass func(byte) bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := 0; i < len(text); i++ {
			end := skip(text, i, inClass)
			if end > i && !yield(span{i, end}) {
				return
			}
			i = end
		}
	}
}

// lineAt returns the span from start to the end of its line, without the line break.
func lineAt(text string, start int) span {
	line, _, _ := strings.Cut(text[start:], "\n")
	return span{start, start + len(line)}
}

// lines yields the lines of text, without their line breaks.
func lines(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := 0; start < len(text); {
			line := lineAt(text, start)
			if !yield(line) {
				return
			}
			start = line.end + 1
		}
	}
}

// gutter matches what a tool puts before a line of a file: a viewer's line number, grep's path and
// number, or the mark of a diff.
var gutter = regexp.MustCompile(`^(?: *L?\d+(?:\t|→| ?[|│] ?|[:-])|[^\s:="']*[./][^\s:="']*?(?::\d+:|-\d+-|:))?\+?`)

// content returns a line without its gutter and outer white space, and the width of its indentation.
func (s *scanner) content(line span) (content span, indent int) {
	text := s.textOf(line)
	margin := len(gutter.FindString(head(text, 200)))
	start := skip(text, margin, isSpace)
	end := max(start, len(strings.TrimRight(text, " \t\r")))
	return span{line.start + start, line.start + end}, start - margin
}

func (s *scanner) textOf(part span) string { return s.text[part.start:part.end] }

// A lazyRegexp compiles its expression on first use. Most are never used, since their keywords are rare.
type lazyRegexp func() *regexp.Regexp

func compileLazily(expression string) lazyRegexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// A keywordSet finds many keywords in one pass. It holds them by the low bits of their first two bytes.
type keywordSet [128][128][]string

func (set *keywordSet) add(keywords []string) *keywordSet {
	for _, keyword := range keywords {
		alike := &set[keyword[0]%128][keyword[1]%128]
		if !slices.Contains(*alike, keyword) {
			*alike = append(*alike, keyword)
		}
	}
	return set
}

// offsetsIn returns where each keyword occurs in text, in ascending order.
func (set *keywordSet) offsetsIn(text string) map[string][]int {
	offsets := map[string][]int{}
	for i := range len(text) - 1 {
		for _, keyword := range set[text[i]%128][text[i+1]%128] {
			if strings.HasPrefix(text[i:], keyword) {
				offsets[keyword] = append(offsets[keyword], i)
			}
		}
	}
	return offsets
}

const (
	chunkSize = 4096
	// Chunks overlap by enough for a name if they are cut at a line break, and by enough for a token if not.
	overlapAfterLine = 128
	overlapInLine    = 1536
)

// chunks yields overlapping parts of text. An expression can read all that it is given for each match,
// so on a whole text the time could grow with the square of the size.
func chunks(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := 0
		for len(text)-start > chunkSize {
			size := strings.LastIndexByte(text[start:start+chunkSize], '\n') + 1
			overlap := overlapAfterLine
			if size < chunkSize/2 {
				size = chunkSize
				overlap = overlapInLine
			}
			if !yield(span{start, start + size}) {
				return
			}
			start += size - overlap
		}
		yield(span{start, len(text)})
	}
}
