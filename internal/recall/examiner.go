package recall

import (
	"iter"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

// Horizon is the number of calls after a cut within which a fact counts as needed.
const Horizon = 40

// An Examiner sets the quizzes for the cases of one stretch, reading each
// piece of text once. It is not safe for concurrent use.
type Examiner struct {
	questions []Question
	matcher   fact.Matcher
	written   map[textKey][]candidate
	scanned   map[textKey]scan
}

// A textKey identifies a piece by its content.
type textKey struct {
	text  string
	input bool
}

func keyOf(piece transcript.Piece) textKey {
	return textKey{piece.Text, piece.Part == transcript.Input}
}

type candidate struct {
	fact.Candidate
	pattern int32
}

type scan struct {
	hits []fact.Hit
	// length is that of the text that the hits lie in.
	length int
}

// NewExaminer prepares for cases, which are all that it can then be asked about.
func NewExaminer(cases []corpus.Case, questions []Question) *Examiner {
	e := &Examiner{questions: questions, written: map[textKey][]candidate{}, scanned: map[textKey]scan{}}
	for _, question := range questions {
		for _, answer := range question.Answers {
			e.pattern(answer)
		}
	}
	for i := range cases {
		for _, planted := range cases[i].Planted {
			e.pattern(planted.Answer)
		}
		for piece, m := range withinHorizon(cases[i].Future) {
			if _, done := e.written[keyOf(piece)]; done || !isAction(piece, m) {
				continue
			}
			var candidates []candidate
			for _, c := range extract(piece, m) {
				candidates = append(candidates, candidate{c, e.matcher.Add(c.Text)})
			}
			e.written[keyOf(piece)] = candidates
		}
	}
	return e
}

// pattern returns the number of an answer, or -1 if it is blank.
func (e *Examiner) pattern(answer string) int32 {
	if normal := fact.Normalise(answer); normal != "" {
		return e.matcher.Add(normal)
	}
	return -1
}

// withinHorizon yields the pieces of future, with their messages, up to its last call that counts.
func withinHorizon(future []transcript.Message) iter.Seq2[transcript.Piece, *transcript.Message] {
	return func(yield func(transcript.Piece, *transcript.Message) bool) {
		calls := 0
		for piece := range transcript.Pieces(future) {
			if calls == Horizon || !yield(piece, &future[piece.Message]) {
				return
			}
			if piece.Part == transcript.Input {
				calls++
			}
		}
	}
}

// isAction reports whether the agent wrote a piece. Any other piece was given to it.
func isAction(piece transcript.Piece, m *transcript.Message) bool {
	return piece.Part == transcript.Input || piece.Part == transcript.Prose && m.IsNarration()
}

func extract(piece transcript.Piece, m *transcript.Message) []fact.Candidate {
	for i := range m.Uses {
		if piece.Part == transcript.Input && m.Uses[i].ID == piece.ID {
			return fact.InInput(&m.Uses[i])
		}
	}
	return fact.InProse(piece.Text)
}

func (e *Examiner) scan(piece transcript.Piece) scan {
	s, done := e.scanned[keyOf(piece)]
	if !done {
		text := fact.Readable(piece)
		s = scan{e.matcher.Scan(text), len(text)}
		e.scanned[keyOf(piece)] = s
	}
	return s
}
