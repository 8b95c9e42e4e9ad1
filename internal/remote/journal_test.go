package remote_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/remote"
)

func TestAJournalIsLockedUnderAnyNameAndLeavesNoOtherFile(t *testing.T) {
	format := remote.JournalFormat[int]{Name: "numbers", Version: 1, Mode: 0o600}
	ignore := func(*int) error { return nil }
	folder := t.TempDir()
	temporary := []string{t.TempDir(), t.TempDir()}
	useTemporary := func(i int) {
		t.Setenv("TMPDIR", temporary[i])
		t.Setenv("TMP", temporary[i])
	}
	path := filepath.Join(folder, "journal.jsonl")
	link := filepath.Join(folder, "link.jsonl")

	useTemporary(0)
	first, err := format.Open(path, ignore)
	require.NoError(t, err)
	require.NoError(t, os.Link(path, link))
	useTemporary(1)
	for _, name := range []string{path, link} {
		_, err = format.Open(name, ignore)
		require.ErrorContains(t, err, "being written by another run")
	}
	require.NoError(t, format.Read(path, ignore), "the lock keeps no reader out")
	require.NoError(t, first.Close())

	second, err := format.Open(path, ignore)
	require.NoError(t, err)
	require.NoError(t, second.Close())
	for place, want := range map[string]int{folder: 2, temporary[0]: 0, temporary[1]: 0} {
		files, err := os.ReadDir(place)
		require.NoError(t, err)
		assert.Len(t, files, want)
	}
}
