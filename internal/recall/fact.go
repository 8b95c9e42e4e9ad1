// Package recall makes and grades the quiz: of the things that were needed after
// a cut, which are still there, word for word, once the past is compacted?
package recall

import "github.com/jevbench/jevbench/transcript"

// Source says how a fact came to be in a quiz. Sources are reported apart.
type Source string

const (
	// Hindsight facts are in the past, and the agent went on to write them.
	Hindsight Source = "hindsight"
	// Planted facts were put into a synthetic transcript.
	Planted Source = "planted"
	// User facts answer the questions of a quiz file.
	User Source = "user"
)

// Sources lists the sources, the most telling first.
var Sources = []Source{Hindsight, Planted, User}

// Traits describe a fact without quoting it, so they are safe to save.
type Traits struct {
	Source Source `json:"source"`
	// Kind is that of a name, a line or a planted fact, or the number of a user's question.
	Kind string `json:"kind"`
	// AtRisk is set if the fact is nowhere in the floor, so that pruning can lose it.
	AtRisk bool `json:"at_risk,omitzero"`
	// Refetched is set if a later result or prompt supplied the fact again before the agent wrote it.
	Refetched bool `json:"refetched,omitzero"`
	// Repeatable is set if a read or a search returned it, and so could again.
	Repeatable bool `json:"repeatable,omitzero"`

	// The rest describe the fact's newest occurrence. Position is "head", "middle"
	// or "tail", by thirds of its text. Age is the number of calls made since.
	// Tool is empty for prose.
	Position string              `json:"position"`
	Age      int                 `json:"age"`
	Tool     transcript.ToolKind `json:"tool,omitzero"`
}

// A Fact is one question of a quiz.
type Fact struct {
	Traits
	// Text is the answer, normalised.
	Text string
	// Question and all its accepted Answers are empty for a hindsight fact.
	Question string
	Answers  []string
	// Stood is the newest piece of the past that holds it.
	Stood transcript.Piece
	// Needed is the piece of the future in which the agent wrote a hindsight fact.
	Needed transcript.Piece
}

// Grades has one letter for each fact of a quiz, in order.
type Grades string

// The letters of [Grades].
const (
	Kept = 'k'
	// Recoverable is for a fact that is only behind a pointer, such as in a drawer's file.
	Recoverable = 'r'
	Lost        = '-'
)
