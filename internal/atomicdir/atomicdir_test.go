package atomicdir

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/filelock"
)

// filling returns a function that writes text into each named file of a folder.
func filling(text string, names ...string) func(string) error {
	return func(dir string) error {
		err := os.MkdirAll(dir, 0o700)
		for _, name := range names {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		return err
	}
}

func contents(t *testing.T, dir string, names ...string) (texts []string) {
	for _, name := range names {
		data, err := os.ReadFile(Path(dir, name))
		require.NoError(t, err)
		texts = append(texts, string(data))
	}
	return texts
}

func TestFilesThatAreHalfMovedAllCount(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, filling("new", "a")(dir))
	require.NoError(t, filling("old", "b")(dir))
	require.NoError(t, filling("new", "b")(filepath.Join(dir, pendingName)))
	assert.Equal(t, []string{"new", "new"}, contents(t, dir, "a", "b"))

	require.NoError(t, Write(dir, filling("newer", "a")))
	assert.Equal(t, []string{"newer", "new"}, contents(t, dir, "a", "b"))
	assert.NoDirExists(t, filepath.Join(dir, pendingName))
}

func TestASecondWriterIsRefused(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, Write(dir, func(draft string) error {
		require.NoError(t, filling("first", "a")(draft))
		require.ErrorIs(t, Write(dir, filling("second", "a", "b")), filelock.ErrHeld)
		return filling("first", "b")(draft)
	}))
	assert.Equal(t, []string{"first", "first"}, contents(t, dir, "a", "b"))
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, Write(dir, filling("old", "a")))
	full := errors.New("the disk is full")
	err := Write(dir, func(draft string) error { return errors.Join(filling("new", "a")(draft), full) })
	require.ErrorIs(t, err, full)
	assert.Equal(t, []string{"old"}, contents(t, dir, "a"))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}
