// Package logformat reads the logs of coding agents. It recognises a file by its
// content, and rebuilds from it what the model saw, in the one message model.
//
// format.go lists the formats and chooses among them. A log of lines is read through lines.go, and one JSON
// document through document.go. The files that are named for a host hold its reader. The readers
// describe events to a [session], which builds the transcript. Last, check.go doubts what disagrees with the logged sizes.
package logformat

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// ErrNotTranscript is the error for a file that is in no known format.
var ErrNotTranscript = errors.New("not a transcript in any known format")

// A File is the sessions of one log, together with what its reader could not use.
type File struct {
	// Name is the one that errors give.
	Name     string
	Format   string
	Sessions []*transcript.Transcript
	// NotSession, if set, says what the file is instead of a session.
	NotSession string
	// BadLines counts the malformed lines that were skipped, and Problems locates the first of them.
	BadLines int
	Problems []error
	// LeftOut counts, by kind, well-formed content that is not part of any transcript.
	LeftOut map[string]int
	// Unknown lists the types of record that the reader does not know, in the order of their first lines.
	Unknown []UnknownRecord

	// opener is nil unless the log is on disk, at the path Name.
	opener *Opener
	kept   keptTotal
	// refusal is set if the file is past a limit.
	refusal error
}

// An UnknownRecord is a type of record that may have changed what the model saw.
type UnknownRecord struct {
	Type string
	// Line is that of the first such record.
	Line int
}

func newFile(name string) *File { return &File{Name: name, LeftOut: map[string]int{}} }

// Abandoned is the key of [File.LeftOut] for messages on branches that the user rewound.
const Abandoned = "rewound messages"

// AbandonedCalls is the key for the calls among those messages.
const AbandonedCalls = "calls among the rewound messages"

// repeatedRecords is the key for what a log has written twice.
const repeatedRecords = "repeated records"

// countBlocks counts the blocks of one type as left out, under a key.
func (f *File) countBlocks(key string, blocks []block, blockType string) {
	for _, b := range blocks {
		if b.Type == blockType {
			f.LeftOut[key]++
		}
	}
}

// maxProblems bounds the descriptions kept for one file.
const maxProblems = 20

func (f *File) badLine(line int, err error) {
	f.BadLines++
	if len(f.Problems) < maxProblems {
		f.Problems = append(f.Problems, &textfile.LineError{File: f.Name, Line: line, Err: textfile.Describe(err)})
	}
}

// decode reports whether the JSON from a line could be decoded, and counts the line as malformed if not.
func (f *File) decode(text []byte, line int, into any) bool {
	err := unmarshal(text, into)
	if err != nil {
		f.badLine(line, err)
	}
	return err == nil
}

// UnknownPrefix starts the key of [File.LeftOut] for each type of record that no reader knows.
const UnknownPrefix = "unknown records: "

// unknown counts a record by its type, unless there have been very many types.
func (f *File) unknown(line int, recordType string) {
	const mostTypes, longest = 40, 40
	recordType = cmp.Or(jstext.First(recordType, longest), "no type")
	if f.LeftOut[UnknownPrefix+recordType] == 0 && len(f.Unknown) >= mostTypes {
		recordType = "others"
	}
	if f.LeftOut[UnknownPrefix+recordType] == 0 {
		f.Unknown = append(f.Unknown, UnknownRecord{recordType, line})
	}
	f.LeftOut[UnknownPrefix+recordType]++
}

// rewriting matches the words with which hosts name a change to history. It is for
// kinds of record that are nearly all notices, where an unknown one is otherwise no cause for concern.
var rewriting = regexp.MustCompile(`compact|boundary|snip|prun|truncat|collaps|rewind|rewound|revert|roll(ed)?_?back|undo|retract|history`)

// Read reads one log, which may be packed with gzip or zstd. name appears only in errors.
// A malformed line is no error: it is recorded in the File and reading goes on.
func Read(r io.Reader, name string) (*File, error) {
	file := newFile(name)
	return file.finish(file.read(r))
}

// finish ends the reading of a file, whose reader returned err.
func (f *File) finish(err error) (*File, error) {
	err = cmp.Or(f.refusal, err)
	if _, located := errors.AsType[*textfile.LineError](err); located {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	if slices.ContainsFunc(f.Sessions, (*transcript.Transcript).HasMessages) {
		f.Sessions = slices.DeleteFunc(f.Sessions, func(t *transcript.Transcript) bool { return !t.HasMessages() })
	}
	for _, t := range f.Sessions {
		t.Format = f.Format
		check(t)
	}
	return f, nil
}

// An Opener reads logs from disk. Unlike [Read], it can find the parent of a log
// that points to its earlier history. The zero value is ready, and it is safe for concurrent use.
type Opener struct {
	mu sync.Mutex
	// rollouts has those of Codex by folder and by id, so that each folder is looked through once.
	rollouts map[string]map[string][]indexedRollout
}

// Open is [Read] for the file at path.
func (o *Opener) Open(path string) (*File, error) {
	stream, err := os.Open(path)
	if err != nil {
		return nil, textfile.PathError(path, err)
	}
	defer stream.Close()
	file := newFile(path)
	file.opener = o
	return file.finish(file.read(stream))
}

func errParentAbsent(name string) error {
	return fmt.Errorf("its earlier history is in another log, %s, which was not found", name)
}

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
