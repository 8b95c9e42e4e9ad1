package recorder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/filelock"
	"github.com/jevbench/jevbench/internal/textfile"
)

// formatVersion is that of every format.
const formatVersion = 1

// A Format describes a file of JSON lines that is only ever appended to. Its first line is {"<Name>":1}.
type Format[E Entry] struct {
	Name string
	// Mode is the permission of a new file.
	Mode fs.FileMode
	// Load checks an entry that has been read, and may change it.
	Load func(*E) error
}

// An Entry is one line of a recording.
type Entry interface{ Use() Use }

// A Use describes an entry whose answer a run has used, without quoting it.
type Use struct {
	// Version is the model that answered, and Hash covers the request and its answer.
	Version, Hash string
	Secrets       int
	// Reused is set if a live run did not ask for the answer.
	Reused bool
	// Route and Usage are given only for Jev. Usage is the request's size by the heuristic, in bytes, by o200k and by the service.
	Route string
	Usage [4]int
}

// A Recording is a file of entries. It notes which of them a run uses. It is safe for concurrent use.
type Recording[E Entry] struct {
	Path string
	// Earlier are the entries that the file had when it was opened.
	Earlier []*E

	// file is nil in a replay or a dry run.
	file     *os.File
	inFlight sync.Map   // the key of a call → *sync.Mutex
	index    sync.Mutex // is held during [Call.LookUp] and [Call.Add]

	mu   sync.Mutex
	used map[*E]Use
}

// Read reads a recording for replay. It skips a line that a killed program left unfinished; any other fault is an error.
func (f Format[E]) Read(path string) (*Recording[E], error) {
	r := &Recording[E]{Path: path, used: map[*E]Use{}}
	// What a line's fault means depends on the lines before it, so it is judged when the line is visited.
	type line struct {
		text  []byte
		entry *E
		fault error
	}
	decode := func(text []byte) (line, error) {
		entry := new(E)
		return line{text, entry, json.Unmarshal(text, entry, jsontext.AllowInvalidUTF8(true))}, nil
	}
	header := f.header()
	anyVersion := header[:len(f.Name)+len(`{"":`)]
	hasHeader := false
	return r, textfile.DecodeLines(path, decode, func(l line) error {
		switch {
		// A header may be unfinished, and may recur, since recordings can be joined end to end.
		case bytes.HasPrefix(header, l.text):
			hasHeader = hasHeader || len(l.text) == len(header)
			return nil
		case bytes.HasPrefix(l.text, anyVersion):
			return fmt.Errorf("this version of the format is unknown; this jevbench reads version %d", formatVersion)
		case !hasHeader:
			return fmt.Errorf("this is not a %s file", f.Name)
		case errors.Is(l.fault, io.ErrUnexpectedEOF):
			return nil
		case l.fault != nil:
			return l.fault
		}
		r.Earlier = append(r.Earlier, l.entry)
		return f.Load(l.entry)
	})
}

func (f Format[E]) header() []byte { return fmt.Appendf(nil, `{"%s":%d}`, f.Name, formatVersion) }

// Open opens a recording for a live run, and keeps other programs from appending to it.
// The file need not exist. A dry run only reads it.
func (f Format[E]) Open(path string, options *Options) (*Recording[E], error) {
	if options.DryRun != nil {
		r, err := f.Read(path)
		if errors.Is(err, fs.ErrNotExist) {
			return r, nil
		}
		return r, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_RDWR, f.Mode)
	if err != nil {
		return nil, err
	}
	r, err := f.resume(file, path)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

// resume locks and reads a file, and makes it ready for another entry: it ends an unfinished line, and writes a missing header.
func (f Format[E]) resume(file *os.File, path string) (*Recording[E], error) {
	switch err := filelock.File(file); {
	case errors.Is(err, filelock.ErrHeld):
		return nil, fmt.Errorf("%s is being written by another run; wait for it, or name another file with --record", path)
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	r, err := f.Read(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	var opening []byte
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		opening = []byte("\n")
	}
	if !bytes.Contains(data, f.header()) {
		if len(data) > 4*len(f.header()) {
			return nil, fmt.Errorf("%s is packed or not UTF-8, so it can be replayed but not added to", path)
		}
		opening = fmt.Appendf(opening, "%s\n", f.header())
	}
	r.file = file
	_, err = file.Write(opening)
	return r, err
}

// Append adds an entry, and returns once it is on disk. Its error is fatal.
func (r *Recording[E]) Append(entry *E) error { return r.sync(r.write(entry)) }

func (r *Recording[E]) write(entry *E) error {
	line, err := json.Marshal(entry, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = r.file.Write(append(line, '\n'))
	return err
}

// sync waits for the disk after a write that returned writeErr.
func (r *Recording[E]) sync(writeErr error) error {
	if err := cmp.Or(writeErr, r.file.Sync()); err != nil {
		return fatal.Errorf("cannot record an answer: %w", err)
	}
	return nil
}

// MarkUsed notes that an entry has given an answer.
func (r *Recording[E]) MarkUsed(entry *E) Use {
	r.mu.Lock()
	defer r.mu.Unlock()
	use, known := r.used[entry]
	if !known {
		use = (*entry).Use()
		use.Reused = use.Reused && r.file != nil
		r.used[entry] = use
	}
	return use
}

// Used describes the entries that have given an answer, in no order.
func (r *Recording[E]) Used() []Use {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.used))
}

// Close releases the file and its lock.
func (r *Recording[E]) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
