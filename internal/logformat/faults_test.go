package logformat_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
)

// readFault reads a file of testdata/faults, each of which shows one way to misread a log.
func readFault(t *testing.T, name string) *corpus.File {
	t.Helper()
	sources, err := corpus.Find([]string{filepath.Join("testdata", "faults", name)}, nil)
	require.NoError(t, err)
	require.Len(t, sources, 1)
	file, err := sources[0].Read()
	require.NoError(t, err)
	return file
}
