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

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/textfile"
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

// An UnknownType is a type of record that its format's reader does not know, and that may have changed what the model saw.
type UnknownType struct {
	Format, Type string
	// Path and Line locate the first of the Records.
	Path          string
	Line, Records int
}

// Unknown lists the file's unknown types of record.
func (f *File) Unknown() (types []UnknownType) {
	for _, u := range f.log.Unknown {
		types = append(types, UnknownType{Format: f.Format, Type: u.Type, Path: f.log.Name, Line: u.Line, Records: f.LeftOut[logformat.UnknownPrefix+u.Type]})
	}
	return types
}

// UnknownWarnings returns one warning for each distinct type, at the first place that has it.
func UnknownWarnings(types []UnknownType) (warnings []error) {
	for _, same := range list.Groups(types, func(u UnknownType) [2]string { return [2]string{u.Format, u.Type} }) {
		u := same[0]
		for _, other := range same[1:] {
			u.Records += other.Records
		}
		err := fmt.Errorf("passed over %s of the unknown type %q, which may have changed what the model saw; a newer jevbench may know it",
			prose.Plural(u.Records, "record"), u.Type)
		warnings = append(warnings, &textfile.LineError{File: u.Path, Line: u.Line, Err: err})
	}
	return warnings
}
