// Package atomicdir writes several files of a folder as one change, which a kill cannot leave half made.
//
// The files are written into a draft folder inside it. One rename turns the draft into the pending
// folder, and from that moment they count. They are then moved up one by one. A reader that goes through
// [Path] sees all of the old files or all of the new, and the next writer finishes or removes what a kill left.
package atomicdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/filelock"
	"github.com/jevbench/jevbench/internal/textfile"
)

const (
	draftPrefix = ".jevbench-draft-"
	pendingName = ".jevbench-pending"
)

// Path returns where the named file of dir is.
func Path(dir, name string) string {
	pending := filepath.Join(dir, pendingName, name)
	if _, err := os.Stat(pending); err == nil {
		return pending
	}
	return filepath.Join(dir, name)
}

// CheckNew returns an error unless dir is missing or empty, and can be written.
func CheckNew(dir string) error {
	if err := CheckEmpty(dir); err != nil {
		return err
	}
	return CheckWritable(dir)
}

// CheckEmpty returns an error if dir holds anything but the drafts and the lock of a writer.
func CheckEmpty(dir string) error {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed cannot be written to either.
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isDraft(e.Name()) && e.Name() != filelock.Marker }) {
		return fmt.Errorf("%s is not empty; name a new folder, or remove this one first", dir)
	}
	return nil
}

func isDraft(name string) bool { return strings.HasPrefix(name, draftPrefix) }

// CheckWritable returns the error that [Write] would meet for want of a place to write. It leaves nothing behind.
func CheckWritable(dir string) error {
	if err := probe(dir); err != nil {
		return fmt.Errorf("a run cannot be saved in %w", textfile.PathError(dir, err))
	}
	return nil
}

// probe makes and removes a folder in dir or, if that is missing, in the nearest one above it.
func probe(dir string) error {
	for {
		made, err := os.MkdirTemp(dir, draftPrefix)
		if err == nil {
			return os.RemoveAll(made) // A writer may have tidied it away.
		}
		if _, statErr := os.Lstat(dir); !errors.Is(statErr, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return err
		}
		dir = filepath.Dir(dir)
	}
}

// Write has fill write files into an empty folder, and puts them all into dir, which it makes if need be.
// Files of other names stay. If fill fails, dir is as it was. While fill runs, any other writer is refused.
func Write(dir string, fill func(draft string) error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	lock, err := filelock.Folder(dir)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return errors.Join(writeAlone(dir, fill), lock.Close())
}

func writeAlone(dir string, fill func(draft string) error) error {
	if err := tidy(dir); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, draftPrefix)
	if err != nil {
		return err
	}
	err = fill(draft)
	if err == nil {
		err = os.Rename(draft, filepath.Join(dir, pendingName))
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return movePending(dir)
}

// tidy deals with what an earlier writer left.
func tidy(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch {
		case isDraft(entry.Name()):
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		case entry.Name() == pendingName:
			err = errors.Join(err, movePending(dir))
		}
	}
	return err
}

func movePending(dir string) error {
	pending := filepath.Join(dir, pendingName)
	entries, err := os.ReadDir(pending)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := os.Rename(filepath.Join(pending, entry.Name()), filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return os.Remove(pending)
}
