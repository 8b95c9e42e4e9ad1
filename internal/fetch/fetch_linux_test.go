package fetch

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFullDiskStopsTheRest(t *testing.T) {
	fetcher := newFetcher(t, servePublished)
	require.NoError(t, os.Symlink("/dev/full", filepath.Join(fetcher.Folder, "a.part")))
	names := strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	failures := fetcher.Fetch(t.Context(), sourceOf(names...))
	require.Len(t, failures, 1)
	require.ErrorIs(t, failures[0], syscall.ENOSPC)
	assert.NotContains(t, namesIn(t, fetcher), "a.part")
	assert.NotContains(t, namesIn(t, fetcher), "z")
}
