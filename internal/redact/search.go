package redact

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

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
