package strategy

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/jstext"
)

const (
	middleRemoved = "\n[…]\n"
	// middleTokens is about what that marker costs.
	middleTokens = 3
	// minEnds is the least that is worth keeping of a text, in bytes. If even that
	// does not fit for every call, the oldest are removed.
	minEnds = 160
)

// HeadTail keeps the start and end of every result and of every string in an
// input, as much of each as the budget allows.
func HeadTail(budget Budget) Strategy {
	return Choosing(budget, func(s *Selection) {
		values := make([][]jstext.StringValue, len(s.Candidates))
		longest := minEnds
		for i, c := range s.Candidates {
			if len(c.Use.Input) > minEnds {
				values[i] = s.past.Texts.Values(c.Use.Input)
			}
			longest = max(longest, len(c.Use.Input), len(c.Result.Text))
		}
		room := s.spare
		for _, tokens := range s.markerTokens {
			room += tokens
		}
		// size is the most bytes of each text that fit, by an estimate. Counting tokens for every size tried would take ten times as long.
		size := minEnds + sort.Search(longest-minEnds, func(n int) bool { return s.estimate(values, minEnds+n+1) > float64(room) })
		cut := func(text string) string { return ends(text, size) }
		for i, c := range slices.Backward(s.Candidates) {
			if s.spare > 0 {
				s.KeepAs(i, jstext.Replace(c.Use.Input, values[i], cut), cut(c.Result.Text))
			}
		}
		s.KeepNewest()
	})
}

// estimate returns the tokens of all candidates if each text is cut to size bytes. It takes tokens to be spread evenly.
func (s *Selection) estimate(values [][]jstext.StringValue, size int) float64 {
	total := 0.0
	saving := func(length, of, tokens int) float64 {
		return max(0, float64(length-size)*float64(tokens)/float64(max(of, 1))-middleTokens)
	}
	for i := range s.Candidates {
		c := &s.Candidates[i]
		total += float64(c.InputTokens+c.ResultTokens) - saving(len(c.Result.Text), len(c.Result.Text), c.ResultTokens)
		for j := range values[i] {
			total -= saving(values[i][j].End-values[i][j].Start, len(c.Use.Input), c.InputTokens)
		}
	}
	return total
}

// ends keeps about size bytes of text, half from each end. It cuts between
// lines where that gives up little, and never inside a character.
func ends(text string, size int) string {
	if len(text) <= size+len(middleRemoved) {
		return text
	}
	head := size / 2
	if line := strings.LastIndexByte(text[:head], '\n'); line > head/2 {
		head = line
	}
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	tail := len(text) - (size - head)
	if line := strings.IndexByte(text[tail:], '\n'); 0 <= line && line < (size-head)/2 {
		tail += line + 1
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + middleRemoved + text[tail:]
}
