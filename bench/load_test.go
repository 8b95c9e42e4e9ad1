package bench_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
)

func TestAnEditedRunIsRefusedWithItsPlace(t *testing.T) {
	for want, edit := range map[string][3]string{
		"cases.jsonl:1: a fact has no known source":         {"cases.jsonl", `"hindsight"`, `"Hindsight"`},
		"records.jsonl:1: a grade or a reading is of no":    {"records.jsonl", `kk`, `kx`},
		`records.jsonl:1: the flag "unmarked" is unknown`:   {"records.jsonl", `"unmarked_drop"`, `"unmarked"`},
		"records.jsonl:1: the record has no outcome":        {"records.jsonl", `"compacted"`, `""`},
		"manifest.json: the arm fast-jev sim needs both an": {"manifest.json", `"simulated"`, `null`},
	} {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS("../results/baseline")))
		path := filepath.Join(dir, edit[0])
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(data), edit[1], edit[2], 1)), 0o600))
		_, err = bench.Load(dir)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheLinesOfARunMayComeInAnyOrder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../results/baseline")))
	want, err := bench.Load(dir)
	require.NoError(t, err)
	path := filepath.Join(dir, "records.jsonl")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	lines := slices.Collect(strings.Lines(string(data)))
	rand.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600))
	got, err := bench.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
