package main

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// The plain quiz checks that foresight's lead does not rest on the rules of the quiz that it was trained on, so it shares none of them.
// A plain fact is a word of 8 or more characters with a digit, an underscore or a capital after its first letter, or a line of 30 or more.
// It is needed if the agent writes it within the horizon, before anything has supplied it again.

// plainItems yields the words and lines of a piece that could be plain facts.
func plainItems(piece transcript.Piece) iter.Seq[string] {
	const shortestWord, shortestLine = 8, 30
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	marks := func(r rune) bool { return r == '_' || unicode.IsDigit(r) || unicode.IsUpper(r) }
	return func(yield func(string) bool) {
		for raw := range strings.Lines(fact.Readable(piece)) {
			line := fact.Normalise(raw)
			if len(line) >= shortestLine && !yield(line) {
				return
			}
			for word := range strings.FieldsFuncSeq(line, separates) {
				if len(word) >= shortestWord && strings.ContainsFunc(word[1:], marks) && !yield(word) {
					return
				}
			}
		}
	}
}

// A plainQuiz has what the agent wrote after a cut, and which of that each piece holds.
type plainQuiz struct {
	written map[string]bool
	held    map[transcript.Piece][]string
}

func newPlainQuiz(future []transcript.Message) *plainQuiz {
	q := &plainQuiz{written: map[string]bool{}, held: map[transcript.Piece][]string{}}
	supplied := map[string]bool{}
	calls := 0
	for piece := range transcript.Pieces(future) {
		if calls == recall.Horizon {
			break
		}
		if piece.Part == transcript.Input {
			calls++
		}
		byAgent := piece.Part == transcript.Input || piece.Part == transcript.Prose && future[piece.Message].IsNarration()
		for item := range plainItems(piece) {
			if !byAgent {
				supplied[item] = true
			} else if !supplied[item] {
				q.written[item] = true
			}
		}
	}
	return q
}

// in returns the set of what was written that some messages hold.
func (q *plainQuiz) in(messages []transcript.Message) map[string]bool {
	found := map[string]bool{}
	for piece := range transcript.Pieces(messages) {
		piece.Message = 0
		held, known := q.held[piece]
		if !known {
			held = list.Filter(slices.Collect(plainItems(piece)), func(item string) bool { return q.written[item] })
			q.held[piece] = held
		}
		for _, item := range held {
			found[item] = true
		}
	}
	return found
}

// atRisk returns the plain facts that a past has outside its floor.
func (q *plainQuiz) atRisk(past *strategy.Past) []string {
	inFloor := q.in(past.Floor())
	return list.Filter(slices.Sorted(maps.Keys(q.in(past.Messages))), func(item string) bool { return !inFloor[item] })
}
