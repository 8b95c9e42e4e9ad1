package strategy

import (
	"iter"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// A Selection builds a pruned past within a budget. It starts with every
// candidate removed, marks all that it leaves out, and charges for the marks.
type Selection struct {
	past *Past
	// Candidates are those of the past. Methods take an index into them.
	Candidates []Candidate

	kept []form
	// removed and markerTokens have an entry for each run of calls.
	removed, markerTokens []int
	spare                 int
}

// A form is what stays of a call. The zero form is nothing.
type form struct {
	input, result string
	tokens        int
	kept          bool
}

func (p *Past) newSelection(budget Budget) *Selection {
	r := p.candidates()
	s := &Selection{
		past: p, Candidates: r.candidates, kept: make([]form, len(r.candidates)), spare: p.Limit(budget) - r.floorTokens,
		removed: slices.Clone(r.runLengths), markerTokens: make([]int, len(r.runLengths)),
	}
	for run, length := range r.runLengths {
		// Charge for the longest marker now: it can only shrink as calls are kept.
		marker := callsRemoved(length)
		if r.marksGaps {
			marker = messagesRemoved
		}
		s.markerTokens[run] = p.Meter.Text(marker).Tokens
		s.spare -= s.markerTokens[run]
	}
	if budget >= 1 {
		// Everything fits, even where a marker would be longer than its calls.
		for i := range s.Candidates {
			s.set(i, s.whole(i))
		}
	}
	return s
}

// Spare returns the tokens that the budget has left.
func (s *Selection) Spare() int { return s.spare }

// Floor yields the pieces of the past that belong to no candidate, and so stay in any case.
func (s *Selection) Floor() iter.Seq[transcript.Piece] {
	return func(yield func(transcript.Piece) bool) {
		find := finder(s.Candidates)
		for piece := range transcript.Pieces(s.past.Messages) {
			if find(piece) < 0 && !yield(piece) {
				return
			}
		}
	}
}

// Keep keeps a candidate whole, if that fits.
func (s *Selection) Keep(i int) bool { return s.try(i, s.whole(i)) }

// KeepAs keeps a candidate with another input or result, if that fits, or whole
// if that is no larger. The replacements must mark what they leave out.
func (s *Selection) KeepAs(i int, input, result string) bool {
	return s.try(i, s.formOf(i, input, result))
}

// MostCost returns the most tokens that [Selection.KeepAs] can spend on a candidate, whatever else is kept.
func (s *Selection) MostCost(i int, input, result string) int {
	tokens := s.formOf(i, input, result).tokens
	if s.past.candidates().marksGaps {
		tokens += s.markerTokens[s.Candidates[i].run]
	}
	return tokens
}

func (s *Selection) formOf(i int, input, result string) form {
	c := &s.Candidates[i]
	f := s.whole(i)
	if input != c.Use.Input {
		if saving := c.InputTokens - s.past.Meter.Text(input).Tokens; saving > 0 {
			f.input = input
			f.tokens -= saving
		}
	}
	if result != c.Result.Text {
		if saving := c.ResultTokens - s.past.Meter.Text(result).Tokens; saving > 0 {
			f.result = result
			f.tokens -= saving
		}
	}
	return f
}

func (s *Selection) whole(i int) form {
	c := &s.Candidates[i]
	return form{c.Use.Input, c.Result.Text, c.InputTokens + c.ResultTokens, true}
}

// cost is the number of tokens by which a new form would make the output grow.
func (s *Selection) cost(i int, f form) int {
	return f.tokens - s.kept[i].tokens + s.markersAdded(i)*s.markerTokens[s.Candidates[i].run]
}

// markersAdded is the number of markers that keeping a candidate adds. It is -1 if that closes a gap.
func (s *Selection) markersAdded(i int) int {
	run := s.Candidates[i].run
	switch {
	case s.kept[i].kept:
		return 0
	case !s.past.candidates().marksGaps && s.removed[run] == 1:
		return -1
	case !s.past.candidates().marksGaps:
		return 0
	}
	added := -1
	for _, neighbour := range [...]int{i - 1, i + 1} {
		if s.isRemoved(neighbour, run) {
			added++
		}
	}
	return added
}

// isRemoved reports whether a run has a candidate i, and it is not kept.
func (s *Selection) isRemoved(i, run int) bool {
	return 0 <= i && i < len(s.Candidates) && s.Candidates[i].run == run && !s.kept[i].kept
}

func (s *Selection) try(i int, f form) bool {
	// A call never gives up what it has been allowed to keep.
	if s.kept[i].kept && f.tokens <= s.kept[i].tokens {
		return true
	}
	if s.spare < 0 || s.cost(i, f) > s.spare {
		return false
	}
	s.set(i, f)
	return true
}

func (s *Selection) set(i int, f form) {
	s.spare -= s.cost(i, f)
	if !s.kept[i].kept {
		s.removed[s.Candidates[i].run]--
	}
	s.kept[i] = f
}
