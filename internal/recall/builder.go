package recall

import (
	"iter"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

// Horizon is the number of calls after a cut within which a fact counts as needed.
const Horizon = 40

// A Builder makes the quizzes for the cases of one stretch. It searches each distinct piece of text once,
// for all that any of those quizzes could ask. It is not safe for concurrent use.
type Builder struct {
	questions []Question
	texts     *fact.Index
	matcher   fact.Matcher
	// written has the candidates in each piece that the agent wrote after a cut.
	written map[textKey][]candidate
	scanned map[textKey]scan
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

// A scan is what the matcher found in a piece whose readable text has this length.
type scan struct {
	hits   []fact.Hit
	length int
}

// NewBuilder returns a builder that can make the quiz of any of these cases, and of no other.
func NewBuilder(cases []corpus.Case, questions []Question, texts *fact.Index) *Builder {
	b := &Builder{questions: questions, texts: texts, written: map[textKey][]candidate{}, scanned: map[textKey]scan{}}
	for _, question := range questions {
		for _, answer := range question.Answers {
			b.pattern(answer)
		}
	}
	addPattern := func(c fact.Candidate) candidate { return candidate{c, b.matcher.Add(c.Text)} }
	for i := range cases {
		for _, planted := range cases[i].Planted {
			b.pattern(planted.Answer)
		}
		for piece, m := range withinHorizon(cases[i].Future) {
			if _, done := b.written[keyOf(piece)]; done || !byAgent(piece, m) {
				continue
			}
			b.written[keyOf(piece)] = list.Map(candidatesIn(piece, m), addPattern)
		}
	}
	return b
}

// pattern returns the matcher's number for an answer, or -1 if the answer is blank.
func (b *Builder) pattern(answer string) int32 {
	if normal := fact.Normalise(answer); normal != "" {
		return b.matcher.Add(normal)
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

// byAgent reports whether the agent wrote a piece. Any other piece was given to it.
func byAgent(piece transcript.Piece, m *transcript.Message) bool {
	return piece.Part == transcript.Input || piece.Part == transcript.Prose && m.IsNarration()
}

func candidatesIn(piece transcript.Piece, m *transcript.Message) []fact.Candidate {
	for i := range m.Uses {
		if piece.Part == transcript.Input && m.Uses[i].ID == piece.ID {
			return fact.InInput(&m.Uses[i])
		}
	}
	return fact.InProse(piece.Text)
}

func (b *Builder) scan(piece transcript.Piece) scan {
	s, done := b.scanned[keyOf(piece)]
	if !done {
		s.hits, s.length = b.matcher.ScanPiece(b.texts, piece)
		b.scanned[keyOf(piece)] = s
	}
	return s
}

// scanOutput is scan for a piece that a strategy may have made. Only the quiz needs its lines, so they stay out of the index.
func (b *Builder) scanOutput(piece transcript.Piece) scan {
	s, done := b.scanned[keyOf(piece)]
	if !done {
		text := fact.Readable(piece)
		s = scan{b.matcher.Scan(text), len(text)}
		b.scanned[keyOf(piece)] = s
	}
	return s
}
