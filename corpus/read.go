// Package corpus finds and reads transcripts, and cuts them into cases.
//
// [Find] lists the sources under some paths, [Source.Read] recognises each by
// its content and converts it to the one message model, and [Cases] chooses the
// moments at which it is compacted.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/transcript"
)

var (
	// ErrNotTranscript is the error for a file that is in no known format.
	ErrNotTranscript = logformat.ErrNotTranscript
	// ErrNoConversation is the error for a file in a known format that has nothing to measure.
	ErrNoConversation = errors.New("no conversation")
)

// A File is the sessions of one log, together with what its reader could not use.
type File struct {
	// Transcript is the first session, and most files have no other. [File.Sessions] gives them all.
	transcript.Transcript
	// BadLines counts the malformed lines that were skipped.
	BadLines int
	// LeftOut counts, by kind, well-formed content that is not part of any transcript.
	LeftOut map[string]int

	// log is zero for a file that was not read from one.
	log logformat.File
}

// Sessions returns a transcript for each session of the file, in order. There is at least one, which may be empty.
func (f *File) Sessions() []*transcript.Transcript {
	if len(f.log.Sessions) > 1 {
		return f.log.Sessions
	}
	return []*transcript.Transcript{&f.Transcript}
}

// Warnings locates the first malformed lines, and says how many more there are.
func (f *File) Warnings() []error {
	if more := f.BadLines - len(f.log.Problems); more > 0 {
		return append(slices.Clip(f.log.Problems), fmt.Errorf("%s: %d more malformed lines", f.log.Name, more))
	}
	return f.log.Problems
}

// Usable returns an error that wraps [ErrNoConversation] if the file has no message to measure.
func (f *File) Usable() error {
	if f.HasMessages() {
		return nil
	}
	return fmt.Errorf("%s: %w: %s", f.log.Name, ErrNoConversation, cmp.Or(f.log.NotSession, "it has no messages"))
}

// Read reads one log, which may be packed with gzip or zstd. name appears only in errors.
// A malformed line is no error: it is recorded in the File and reading goes on.
func Read(r io.Reader, name string) (*File, error) { return fileOf(logformat.Read(r, name)) }

// fileOf converts what a reader returned.
func fileOf(log *logformat.File, err error) (*File, error) {
	if err != nil {
		return nil, err
	}
	file := &File{BadLines: log.BadLines, LeftOut: log.LeftOut, log: *log}
	if len(log.Sessions) > 0 {
		file.Transcript = *log.Sessions[0]
	}
	file.Format = log.Format
	return file, nil
}
