package logformat

import (
	"fmt"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// A keptTotal is what all the compactions of a file have kept. Some logs name that without
// writing it again, so with no limit it could grow with the square of their size.
type keptTotal struct{ records, bytes int }

// messageBytes is about the memory of a message, without its text.
const maxKeptRecords, maxKeptBytes, messageBytes = 1_000_000, 1 << 30, 200

// add counts the messages that one compaction kept, and returns an error if either total is past its limit.
func (k *keptTotal) add(messages []transcript.Message) error {
	k.bytes += len(messages) * messageBytes
	for piece := range transcript.Pieces(messages) {
		k.bytes += len(piece.Text)
	}
	const what = "what compactions have kept by here"
	switch {
	case k.records > maxKeptRecords:
		return fmt.Errorf("%s is %w of %d records", what, textfile.ErrLimit, maxKeptRecords)
	case k.bytes > maxKeptBytes:
		return textfile.OverLimit(what, maxKeptBytes)
	}
	return nil
}
