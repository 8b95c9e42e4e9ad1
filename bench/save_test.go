package bench_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/transcript"
)

// save returns the content of each file of the saved run.
func save(t *testing.T, run *bench.Run) (dir string, files map[string]string) {
	t.Helper()
	dir, files = t.TempDir(), map[string]string{}
	require.NoError(t, run.Save(dir))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(data)
	}
	return dir, files
}

func TestSavedRunsAreTheSameForAnyJobsAndOrder(t *testing.T) {
	r, sources := runner(t, nil, "sim", "stub:random"), synthetic(4)
	r.Jobs = 1
	_, first := save(t, measure(t, r, sources...))
	r.Jobs = 4
	slices.Reverse(sources)
	_, second := save(t, measure(t, r, sources...))
	delete(first, "timings.jsonl")
	delete(second, "timings.jsonl")
	assert.Len(t, first, 4)
	assert.Equal(t, first, second)
}

func TestSavedRunGivesTheSameSummary(t *testing.T) {
	run := measure(t, runner(t, nil), append(synthetic(2), compacted("c", "aa.go", "aa.go", "aa.go"))...)
	dir, _ := save(t, run)
	loaded, err := bench.Load(dir)
	require.NoError(t, err)
	asJSON := func(run *bench.Run) string {
		text, err := json.Marshal(bench.Summarise(run, analysis.Details()...), json.Deterministic(true))
		require.NoError(t, err)
		return string(text)
	}
	assert.JSONEq(t, asJSON(run), asJSON(loaded))
	require.ErrorContains(t, run.Save(dir), "not empty")

	require.NoError(t, os.Remove(filepath.Join(dir, "timings.jsonl")))
	loaded, err = bench.Load(dir)
	require.NoError(t, err)
	assert.Nil(t, bench.Summarise(loaded).Rows[0].Latency.Local)
}

func TestSavedRunHoldsNothingPrivate(t *testing.T) {
	r := runner(t, []string{"fast-jev:goal=see /home/canary/notes", "host-summary"})
	r.Config.Paths = []string{"/data/canary", "../-Users-canary-app", "logs"}
	session := compacted("/home/canary/log.jsonl", "canary.go", "canary.go", "canary.go")
	read := session.Read
	session.Folder, session.Read = "-Users-ms-canary-app", func() (*corpus.File, error) {
		file, err := read()
		file.Project = "/Users/ms.canary/app"
		return file, err
	}
	_, files := save(t, measure(t, r, session))
	assert.Contains(t, files["transcripts.jsonl"], `"folder":"`+privacy.Name("~-app"), "the hash cannot confirm a guess at the user's name")
	for name, content := range files {
		assert.NotContains(t, content, "canary", name)
	}
	assert.Contains(t, files["manifest.json"], `"logs"`)
}

func TestASavedRunMayBePacked(t *testing.T) {
	run := measure(t, runner(t, fastJev), synthetic(2)...)
	dir, plain := save(t, run)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(plain["records.jsonl"]))
	require.NoError(t, errors.Join(err, w.Close()))
	path := filepath.Join(dir, "records.jsonl")
	require.NoError(t, errors.Join(os.WriteFile(path+".gz", packed.Bytes(), 0o600), os.Remove(path)))

	assert.True(t, record.IsSaved(dir))
	loaded, err := bench.Load(dir)
	require.NoError(t, err)
	_, again := save(t, loaded)
	assert.Equal(t, plain, again)

	require.NoError(t, loaded.Replace(dir))
	assert.FileExists(t, path)
	assert.NoFileExists(t, path+".gz")
}

func TestCasesWithPastsOfOneLengthAreSavedApart(t *testing.T) {
	// The host removes the first reply's two messages as soon as the second has its result.
	removal := transcript.Replacement{Span: transcript.Span{Start: 1, End: 3}}
	stretch := transcript.Stretch{
		Messages:  fixture.Join(fixture.Prompt("go"), fixture.Shell("a", "ls", "x"), fixture.Shell("b", "ls", "y"), fixture.Say("done")),
		Clearings: []transcript.Clearing{{At: 5, Replacements: []transcript.Replacement{removal}}},
	}
	r := runner(t, fastJev)
	r.Config.Cases = corpus.CaseOptions{MaxCuts: 9}
	dir, _ := save(t, measure(t, r, source("edited", stretch)))
	loaded, err := bench.Load(dir)
	require.NoError(t, err)
	cases := loaded.Transcripts[0].Cases
	require.Len(t, cases, 3)
	assert.Equal(t, cases[1].Past.Messages, cases[2].Past.Messages)
}
