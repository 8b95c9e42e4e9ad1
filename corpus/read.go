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

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

var (
	// ErrNotTranscript is the error for a file that is in no known format.
	ErrNotTranscript = errors.New("not a transcript in any known format")
	// ErrNoConversation is the error for a file in a known format that has nothing to measure.
	ErrNoConversation = errors.New("no conversation")
)

// A File is a transcript together with what its reader could not use.
type File struct {
	transcript.Transcript
	// BadLines counts the malformed lines that were skipped.
	BadLines int
	// LeftOut counts, by kind, well-formed content that is not part of the transcript.
	LeftOut map[string]int

	name     string
	problems []error
	// notSession, if set, says what the file is instead.
	notSession string
	kept       keptTotal
	// refusal is set if the file is past a limit.
	refusal error
}

func newFile(name string) *File { return &File{name: name, LeftOut: map[string]int{}} }

// Warnings locates the first malformed lines, and says how many more there are.
func (f *File) Warnings() []error {
	if more := f.BadLines - len(f.problems); more > 0 {
		return append(slices.Clip(f.problems), fmt.Errorf("%s: %d more malformed lines", f.name, more))
	}
	return f.problems
}

// Usable returns an error that wraps [ErrNoConversation] if the file has no message to measure.
func (f *File) Usable() error {
	if slices.ContainsFunc(f.Stretches, func(s transcript.Stretch) bool { return len(s.Messages) > 0 }) {
		return nil
	}
	return fmt.Errorf("%s: %w: %s", f.name, ErrNoConversation, cmp.Or(f.notSession, "it has no messages"))
}

// Abandoned is the key of [File.LeftOut] for messages on branches that the user rewound.
const Abandoned = "rewound messages"

// maxProblems bounds the descriptions kept for one file.
const maxProblems = 20

func (f *File) badLine(line int, err error) {
	f.BadLines++
	if len(f.problems) < maxProblems {
		f.problems = append(f.problems, &textfile.LineError{File: f.name, Line: line, Err: textfile.Describe(err)})
	}
}

// UnknownPrefix starts the key of [File.LeftOut] for each type of record that no reader knows.
const UnknownPrefix = "unknown records: "

// unknown counts a record by its type, unless there have been very many types.
func (f *File) unknown(recordType string) {
	const mostKinds, longest = 40, 40
	key := UnknownPrefix + cmp.Or(jstext.First(recordType, longest), "no type")
	if f.LeftOut[key] == 0 && len(f.LeftOut) >= mostKinds {
		key = UnknownPrefix + "others"
	}
	f.LeftOut[key]++
}

// Read reads one transcript, which may be packed with gzip or zstd. name appears only in errors.
// A malformed line is no error: it is recorded in the File and reading goes on.
func Read(r io.Reader, name string) (*File, error) {
	file := newFile(name)
	err := file.read(r)
	err = cmp.Or(file.refusal, err)
	if err == nil {
		return file, nil
	}
	if _, located := errors.AsType[*textfile.LineError](err); located {
		return nil, err
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}
