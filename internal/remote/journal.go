package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/filelock"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A JournalFormat describes an append-only file of JSON lines. Its first line is {"<Name>": <Version>}.
type JournalFormat[Entry any] struct {
	Name    string
	Version int
	// Mode is the permission of a new file.
	Mode fs.FileMode
}

// Read gives each entry of the file at path to visit. A line that a killed
// program left unfinished is passed over; any other fault is an error.
func (f JournalFormat[Entry]) Read(path string, visit func(*Entry) error) error {
	header, opened := f.header(), false
	decode := func(text []byte) (entryLine[Entry], error) {
		entry := new(Entry)
		return entryLine[Entry]{text, entry, json.Unmarshal(text, entry, jsontext.AllowInvalidUTF8(true))}, nil
	}
	return textfile.DecodeLines(path, decode, func(line entryLine[Entry]) error {
		// Journals may be joined end to end, so a header can recur.
		switch {
		case bytes.HasPrefix(header, line.text):
			opened = opened || len(line.text) == len(header)
			return nil
		case bytes.HasPrefix(line.text, header[:len(f.Name)+len(`{"":`)]):
			return fmt.Errorf("this version of the format is unknown; this jevbench reads version %d", f.Version)
		case !opened:
			return fmt.Errorf("this is not a %s file", f.Name)
		case errors.Is(line.fault, io.ErrUnexpectedEOF):
			return nil
		case line.fault != nil:
			return line.fault
		}
		return visit(line.entry)
	})
}

// An entryLine is a line decoded as an entry. What its fault means depends on the lines before it.
type entryLine[Entry any] struct {
	text  []byte
	entry *Entry
	fault error
}

func (f JournalFormat[Entry]) header() []byte {
	return fmt.Appendf(nil, `{"%s":%d}`, f.Name, f.Version)
}

// A Journal is such a file, open for appending. It is safe for concurrent use.
type Journal[Entry any] struct {
	file *os.File
}

// Open reads the file at path, which it creates if need be, and keeps other programs from appending to it.
func (f JournalFormat[Entry]) Open(path string, visit func(*Entry) error) (*Journal[Entry], error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_RDWR, f.Mode)
	if err != nil {
		return nil, err
	}
	j := &Journal[Entry]{file}
	if err := f.resume(j, path, visit); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (f JournalFormat[Entry]) resume(j *Journal[Entry], path string, visit func(*Entry) error) error {
	switch err := filelock.File(j.file); {
	case errors.Is(err, filelock.ErrHeld):
		return fmt.Errorf("%s is being written by another run; wait for it, or name another file with --record", path)
	case err != nil:
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	if err := f.Read(path, visit); err != nil {
		return err
	}
	data, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	var opening []byte
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		opening = []byte("\n")
	}
	if !bytes.Contains(data, f.header()) {
		if len(data) > 4*len(f.header()) {
			return fmt.Errorf("%s is packed or not UTF-8, so it can be replayed but not added to", path)
		}
		opening = fmt.Appendf(opening, "%s\n", f.header())
	}
	_, err = j.file.Write(opening)
	return err
}

// Append adds an entry, and returns once it is on disk. Its error is fatal.
func (j *Journal[Entry]) Append(entry *Entry) error {
	line, err := json.Marshal(entry, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = j.file.Write(append(line, '\n'))
	}
	if err == nil {
		err = j.file.Sync()
	}
	if err != nil {
		return fatal.Errorf("cannot record an answer: %w", err)
	}
	return nil
}

// Close releases the file and its lock.
func (j *Journal[Entry]) Close() error { return j.file.Close() }
