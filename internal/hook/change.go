package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/jevbench/jevbench/internal/textfile"
)

// A Change is a planned edit of the file that holds the hook.
type Change struct {
	Path string
	// Warning, if set, says why the host will not run the hook although it is installed.
	Warning error

	// target is Path with its links followed, so that a link stays one.
	target        string
	exists        bool
	before, after string
	undo          undoRecord
	removes       bool
}

// Install plans to add a hook that runs program. If there is one already, only its command changes.
func (h *Host) Install(program string) (*Change, error) {
	c, err := h.readFile()
	if err != nil {
		return nil, err
	}
	added, err := h.editor.add(h, c.before, program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; the file is unchanged", c.Path, err)
	}
	c.after = added.text
	if !added.isUpdate {
		c.undo = undoRecord{CreatedFile: !c.exists, CreatedFolders: missingFolders(filepath.Dir(c.Path)), Filled: added.filled}
	}
	if added.obstacle != "" {
		c.Warning = fmt.Errorf("%s: %s ignores this file, and so the hook, while it has %s", c.Path, h.Name, added.obstacle)
	}
	return c, nil
}

// Remove plans to take out the hook, with whatever was made only to hold it.
func (h *Host) Remove() (*Change, error) {
	c, err := h.readFile()
	if err != nil {
		return nil, err
	}
	c.removes = true
	c.after, err = h.editor.remove(h, c.before, c.undo)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; the file is unchanged", c.Path, err)
	}
	return c, nil
}

// readFile returns a change that has the file as it is now.
func (h *Host) readFile() (*Change, error) {
	path, err := h.path()
	if err != nil {
		return nil, err
	}
	c := &Change{Path: path, target: path}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return nil, textfile.PathError(path, err)
	}
	c.target, err = filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("%s: its link cannot be followed: %w", path, err)
	}
	data, err := os.ReadFile(c.target)
	if err != nil {
		return nil, textfile.PathError(path, err)
	}
	c.exists = true
	c.before = string(data)
	c.undo = readUndoRecord(path)
	// A file that the user has since moved and linked to is theirs.
	if c.undo.CreatedFile && !info.Mode().IsRegular() {
		c.undo = undoRecord{}
	}
	return c, nil
}

// Diff returns the change in the unified format, or "" if there is nothing to change.
func (c *Change) Diff() string {
	text := diff.Diff(c.Path, []byte(c.before), c.Path, []byte(c.after))
	// The first line only repeats the names.
	_, rest, _ := strings.Cut(string(text), "\n")
	return rest
}

// Apply makes the change. The host sees the old file or the new one, and never a part.
func (c *Change) Apply() error {
	if c.after == c.before {
		return nil
	}
	if info, err := os.Stat(c.target); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s: the file is read-only; make it writable, or make the change yourself", c.Path)
	}
	if c.removes {
		return c.applyRemoval()
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o700); err != nil {
		return err
	}
	// The record goes first, so that no hook is ever in place without it.
	if err := c.undo.save(c.Path); err != nil {
		return err
	}
	return c.write()
}

func (c *Change) applyRemoval() error {
	var err error
	if c.after == "" && (c.undo.CreatedFile || c.undo.Filled == nil) {
		err = os.Remove(c.Path)
	} else {
		err = c.write()
	}
	if err != nil {
		return err
	}
	if err := deleteUndoRecord(c.Path); err != nil {
		return err
	}
	folder := c.Path
	for range c.undo.CreatedFolders {
		folder = filepath.Dir(folder)
		if !removeIfEmpty(folder) {
			break
		}
	}
	return nil
}

// write keeps the permissions of a file that exists.
func (c *Change) write() error {
	if err := atomic.WriteFile(c.target, strings.NewReader(c.after)); err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	return nil
}

// missingFolders counts the folders that must be made for folder to exist.
func missingFolders(folder string) int {
	_, err := os.Lstat(folder)
	if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return 0
	}
	return 1 + missingFolders(filepath.Dir(folder))
}

// removeIfEmpty reports whether it removed the folder. It leaves a link that has taken the folder's place.
func removeIfEmpty(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.IsDir() && os.Remove(folder) == nil
}
