package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARunOverAFolderNamesArchivesAndUnreadAgents(t *testing.T) {
	t.Chdir(t.TempDir())
	synthesise(t, "2")
	var archive bytes.Buffer
	packer := gzip.NewWriter(&archive)
	archiver := tar.NewWriter(packer)
	require.NoError(t, archiver.AddFS(os.DirFS("logs")))
	require.NoError(t, archiver.Close())
	require.NoError(t, packer.Close())
	require.NoError(t, os.WriteFile("logs/all", archive.Bytes(), 0o600))
	require.NoError(t, os.WriteFile("logs/thread.json", []byte(`{"v":1,"id":"T-1","messages":[]}`), 0o600))
	require.NoError(t, os.WriteFile("logs/notes.txt", []byte("notes"), 0o600))

	code, printed := attempt(t, "run", "logs")
	assert.Equal(t, exitDone, code)
	assert.Contains(t, printed, "all: it is a tar archive; unpack it")
	assert.Contains(t, printed, "thread.json: it is a thread of Amp, which jevbench does not read")
	assert.Contains(t, printed, "2 unreadable files")
	assert.Contains(t, printed, "2 made-up sessions")
	assert.NotContains(t, printed, "notes.txt")
}
