package explain

import (
	"slices"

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
