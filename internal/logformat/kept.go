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

// countKept counts the records that a compaction or an edit on a line made the reader go over again,
// and the messages that came of them. Past a limit, the file is refused.
func (f *File) countKept(line, records int, messages []transcript.Message) {
	f.kept.records += records
	f.kept.bytes += len(messages)*messageBytes + bytesOf(messages)
	const what = "what compactions and edits have kept by here"
	var err error
	switch {
	case f.kept.records > maxKeptRecords:
		err = fmt.Errorf("%s is %w of %d records", what, textfile.ErrLimit, maxKeptRecords)
	case f.kept.bytes > maxKeptBytes:
		err = textfile.OverLimit(what, maxKeptBytes)
	}
	if err != nil && f.refusal == nil {
		f.refusal = &textfile.LineError{File: f.Name, Line: line, Err: err}
	}
}
