package estimator

import (
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A Size is how much context some messages take: their text, tool inputs and
// result text, markers included.
type Size struct {
	Messages int `json:"messages"`
	// Chars is in UTF-16 units, and Tokens in o200k tokens.
	Chars  int `json:"chars"`
	Tokens int `json:"tokens"`
}

// A Meter measures messages, counting each distinct text once. It holds on to
// the texts that it has seen, so use one for each transcript. The zero value is
// ready for use. It is not safe for concurrent use.
type Meter struct {
	known map[string]Size
	// inherited is what the meter that this one branched from knows.
	inherited map[string]Size
}

// Branch returns a meter that knows the texts which m has counted, and keeps its own to
// itself. Branches may be used at the same time as each other, while m is not.
func (m *Meter) Branch() *Meter { return &Meter{inherited: m.known} }

// Text returns the size of one text.
func (m *Meter) Text(text string) Size {
	if size, known := m.inherited[text]; known {
		return size
	}
	size, known := m.known[text]
	if !known {
		size = SizeOf(text)
		m.Remember(text, size)
	}
	return size
}

// SizeOf measures one text. Unlike a [Meter], it is safe for concurrent use.
func SizeOf(text string) Size { return Size{Chars: jstext.Len(text), Tokens: O200k(text)} }

// Remember gives the meter a size that [SizeOf] has returned.
func (m *Meter) Remember(text string, size Size) {
	if m.known == nil {
		m.known = map[string]Size{}
	}
	m.known[text] = size
}

// Size returns the size of messages.
func (m *Meter) Size(messages []transcript.Message) Size {
	total := Size{Messages: len(messages)}
	for piece := range transcript.Pieces(messages) {
		size := m.Text(piece.Text)
		total.Chars += size.Chars
		total.Tokens += size.Tokens
	}
	return total
}
