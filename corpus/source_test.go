package corpus_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "sub", ".git"), 0o700))
	for _, name := range []string{"b.jsonl", "sub/a.jsonl", "sub/.git/x"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	require.NoError(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	sources, err := corpus.Find([]string{dir, filepath.Join(dir, "b.jsonl"), "-"}, nil)
	require.NoError(t, err)
	var names []string
	for _, source := range sources {
		names = append(names, source.Name())
	}
	assert.Equal(t, []string{"b.jsonl", "a.jsonl", "stdin"}, names)

	_, err = corpus.Find([]string{filepath.Join(dir, "missing")}, nil)
	assert.ErrorIs(t, err, os.ErrNotExist)
}
