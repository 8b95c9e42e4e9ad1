package main

import (
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inReleased moves to a copy of the files that the first release stored, one of each format.
func inReleased(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/released/version-1")))
	t.Chdir(folder)
}

// requireWithin checks that every value of a decoded JSON document is in another, which may have more members.
func requireWithin(t *testing.T, path string, old, now any) {
	switch old := old.(type) {
	case map[string]any:
		require.IsType(t, old, now, path)
		for name, value := range old {
			requireWithin(t, path+"/"+name, value, now.(map[string]any)[name])
		}
	case []any:
		require.Len(t, now, len(old), path)
		for i, value := range old {
			requireWithin(t, path, value, now.([]any)[i])
		}
	default:
		require.Equal(t, old, now, path)
	}
}

func TestAReleasedRunShowsTheSameFigures(t *testing.T) {
	inReleased(t)
	data, err := os.ReadFile("report.json")
	require.NoError(t, err)
	var old map[string]any
	require.NoError(t, json.Unmarshal(data, &old))
	// The sentences may be reworded.
	delete(old, "verdict")
	now := decoded[map[string]any](t, "report", "run")
	requireWithin(t, "", old, now)
	assert.InDelta(t, 1, now["method_version"], 0)
	assert.Contains(t, output(t, "report", "run"), "version 1 of jevbench's method")
}

func TestTheOtherReleasedFilesOpen(t *testing.T) {
	inReleased(t)
	s := summary(t, "run", "logs", "--config", "config.toml")
	assert.Positive(t, s.Corpus.Facts.User)
	assert.Zero(t, s.Rows[0].Errors)

	s = summary(t, "run", "logs", "--config", "config.toml", "--strategy", "foresight:weights=weights.json,budget=10%", "--strategy", "summary:replay=recording.private.jsonl")
	for _, row := range s.Rows {
		assert.Positive(t, row.Cases, row.Spec)
		assert.Zero(t, row.Errors, row.Spec)
	}
}

func TestTheGateSaysWhenJevbenchHasChanged(t *testing.T) {
	inReleased(t)
	for _, flags := range [][]string{nil, {"--exact"}} {
		code, printed := attempt(t, append([]string{"gate", "run"}, flags...)...)
		assert.Equal(t, 2, code)
		assert.Contains(t, printed, "jevbench has changed")
		assert.Contains(t, printed, "not the corpus or the plugin")
		assert.Contains(t, printed, "--update")
	}
	updated := output(t, "gate", "run", "--update")
	assert.Contains(t, updated, "jevbench has changed")
	assert.NotContains(t, updated, "moved", "nothing was compared")
	output(t, "gate", "run", "--exact")
}
