package explain

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/transcript"
)

// A Place is a piece of a transcript.
type Place struct {
	// Line is 0 in a generated transcript, which has no file.
	Line int `json:"line"`
	// Message counts from 1 within the stretch.
	Message int `json:"message"`
	// What names the piece, as in "Read result".
	What string `json:"what,omitzero"`
}

// In writes the place as file:line, or by its message if it has no line.
func (p Place) In(file string) string {
	if p.Line == 0 {
		return "message " + strconv.Itoa(p.Message)
	}
	return file + ":" + strconv.Itoa(p.Line)
}

// PlacesOf returns where a fact of a trial stood, and where the agent wrote it later. Only a hindsight fact has the second.
func PlacesOf(f *recall.Fact, t *trial.Trial, whole *transcript.Transcript) (stood Place, needed *Place) {
	stood = PlaceOf(t.Past.Messages, f.Stood)
	if f.Source != recall.Hindsight {
		return stood, nil
	}
	// Messages are numbered within their stretch, and the future of a boundary lies in the next one.
	futureStart := len(t.Past.Messages)
	if t.Case.Kind == corpus.Boundary {
		futureStart = whole.Stretches[t.Case.Stretch+1].Inherited()
	}
	needed = new(PlaceOf(t.Case.Future, f.Needed))
	needed.Message += futureStart
	return stood, needed
}

// PlaceOf locates a piece of messages.
func PlaceOf(messages []transcript.Message, piece transcript.Piece) Place {
	m := &messages[piece.Message]
	p := Place{Line: m.Line, Message: piece.Message + 1, What: string(m.Role) + " text"}
	if piece.Part == transcript.Prose {
		return p
	}
	part := " result"
	if piece.Part == transcript.Input {
		part = " input"
	}
	for _, earlier := range slices.Backward(messages[:piece.Message+1]) {
		for _, use := range earlier.Uses {
			if use.ID == piece.ID {
				p.What = use.Tool + part
				return p
			}
		}
	}
	return p
}
