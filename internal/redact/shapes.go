package redact

import (
	"iter"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/detect"
)

// detector is slow to build, so it waits for its first use.
var detector = sync.OnceValue(func() *detect.Detector {
	d, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		panic(err) // The rules are part of the program.
	}
	// A comment in a transcript is no permission to show what it is beside.
	d.IgnoreGitleaksAllow = true
	// This rule takes a key's frame and line numbers too. findPrivateKeys takes the body alone.
	delete(d.Config.Rules, string(privateKey))
	return d
})

// findShapes finds what the rules of gitleaks do: mostly tokens whose shape names their service.
func (s *scanner) findShapes() {
	for chunk := range chunks(s.text) {
		text := s.at(chunk)
		for _, f := range detector().DetectString(text) {
			start := chunk.start + strings.Index(text, f.Secret)
			at := span{start, start + len(f.Secret)}
			if f.RuleID == "jwt" {
				// A chunk may end inside a long one.
				at.end = skip(s.text, at.end, isNameByte)
			}
			s.add(at, Kind(f.RuleID))
		}
	}
}

const (
	chunkSize = 4096
	// A chunk repeats the end of the one before it: enough for a name if that one ended with its line, and else for a token.
	overlapAfterLine = 128
	overlapInLine    = 1536
)

// chunks yields overlapping parts of text. For each match gitleaks reads all that it was given, so on a whole
// text its time would grow with the square of the size. It also runs a rule only on a part that has its keyword.
func chunks(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := 0
		for len(text)-start > chunkSize {
			size := strings.LastIndexByte(text[start:start+chunkSize], '\n') + 1
			overlap := overlapAfterLine
			if size < chunkSize/2 {
				size, overlap = chunkSize, overlapInLine
			}
			if !yield(span{start, start + size}) {
				return
			}
			start += size - overlap
		}
		yield(span{start, len(text)})
	}
}
