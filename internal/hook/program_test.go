package hook

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATemporaryBuildIsRefused(t *testing.T) {
	for _, path := range []string{"/tmp/go-build123/b001/exe/jevbench", "/cache/ab/" + strings.Repeat("ab", 32) + "-d/jevbench"} {
		_, err := lastingPath(path, path)
		assert.ErrorContains(t, err, "go install", path)
	}
}

func TestALinkOnThePathIsPreferred(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there")
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	versioned := filepath.Join(t.TempDir(), "jevbench-1.2")
	require.NoError(t, os.WriteFile(versioned, nil, 0o700))
	require.NoError(t, os.Symlink(versioned, filepath.Join(bin, "jevbench")))
	require.NoError(t, os.WriteFile(filepath.Join(bin, "other"), nil, 0o700))
	for invoked, want := range map[string]string{"jevbench": filepath.Join(bin, "jevbench"), "other": versioned, "missing": versioned} {
		path, err := lastingPath(versioned, invoked)
		require.NoError(t, err)
		assert.Equal(t, want, path)
	}
}
