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

// baseline returns a copy of the saved run in results/baseline.
func baseline(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../results/baseline")))
	return dir
}

// loadEdited loads the run in dir after passing one of its files through edit.
func loadEdited(t *testing.T, dir, file string, edit func(string) string) (*bench.Run, error) {
	t.Helper()
	path := filepath.Join(dir, file)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte(edit(string(data))), 0o600))
	return bench.Load(dir)
}

func TestAnEditedRunIsRefusedWithItsPlace(t *testing.T) {
	for want, edit := range map[string][3]string{
		"cases.jsonl:1: a fact has no known source":         {"cases.jsonl", `"hindsight"`, `"Hindsight"`},
		"records.jsonl:1: a grade or a reading is of no":    {"records.jsonl", `kk`, `kx`},
		`records.jsonl:1: the flag "unmarked" is unknown`:   {"records.jsonl", `"unmarked_drop"`, `"unmarked"`},
		"records.jsonl:1: the record has no outcome":        {"records.jsonl", `"compacted"`, `""`},
		"manifest.json: the arm fast-jev sim needs both an": {"manifest.json", `"simulated"`, `null`},
	} {
		_, err := loadEdited(t, baseline(t), edit[0], func(s string) string { return strings.Replace(s, edit[1], edit[2], 1) })
		assert.ErrorContains(t, err, want)
	}
}

func TestTheLinesOfARunMayComeInAnyOrder(t *testing.T) {
	dir := baseline(t)
	want, err := bench.Load(dir)
	require.NoError(t, err)
	got, err := loadEdited(t, dir, "records.jsonl", func(s string) string {
		lines := slices.Collect(strings.Lines(s))
		rand.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		return strings.Join(lines, "")
	})
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestDamagedRunIsRefused(t *testing.T) {
	run := measure(t, runner(t, fastJev), synthetic(1)...)
	for _, test := range []struct {
		file   string
		damage func(string) string
		want   string
	}{
		{"manifest.json", func(s string) string { return strings.Replace(s, `"format_version": 1`, `"format_version": 9`, 1) }, "version 9 is unknown"},
		{"records.jsonl", func(s string) string { return s[:len(s)-9] }, "records.jsonl:4: the JSON is cut short"},
		{"records.jsonl", func(s string) string { return strings.Replace(s, `"grades":"`, `"grades":"k`, 1) }, "records.jsonl:1: "},
		{"records.jsonl", func(s string) string { return s + s }, "records.jsonl:5: the record is repeated"},
		{"timings.jsonl", func(s string) string { return s + s }, "timings.jsonl:5: the timing is repeated"},
		{"cases.jsonl", func(string) string { return "" }, "cases.jsonl has no case of transcript "},
		{"transcripts.jsonl", func(s string) string { return s + s }, "incomplete"},
	} {
		dir, _ := save(t, run)
		_, err := loadEdited(t, dir, test.file, test.damage)
		assert.ErrorContains(t, err, test.want)
	}
}
