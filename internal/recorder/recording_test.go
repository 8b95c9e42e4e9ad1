package recorder

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type number int

func (number) Use() Use { return Use{} }

func TestARecordingIsLockedUnderAnyNameAndLeavesNoOtherFile(t *testing.T) {
	format := Format[number]{Name: "numbers", Mode: 0o600}
	folder := t.TempDir()
	temporary := []string{t.TempDir(), t.TempDir()}
	useTemporary := func(i int) {
		t.Setenv("TMPDIR", temporary[i])
		t.Setenv("TMP", temporary[i])
	}
	path := filepath.Join(folder, "numbers.jsonl")
	link := filepath.Join(folder, "link.jsonl")

	useTemporary(0)
	first, err := format.Open(path, &Options{})
	require.NoError(t, err)
	require.NoError(t, os.Link(path, link))
	useTemporary(1)
	for _, name := range []string{path, link} {
		_, err = format.Open(name, &Options{})
		require.ErrorContains(t, err, "being written by another run")
	}
	_, err = format.Read(path)
	require.NoError(t, err, "the lock keeps no reader out")
	require.NoError(t, first.Close())

	second, err := format.Open(path, &Options{})
	require.NoError(t, err)
	require.NoError(t, second.Close())
	for place, want := range map[string]int{folder: 2, temporary[0]: 0, temporary[1]: 0} {
		files, err := os.ReadDir(place)
		require.NoError(t, err)
		assert.Len(t, files, want)
	}
}
