package bench_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

func source(name string, stretches ...transcript.Stretch) corpus.Source {
	return corpus.Source{Path: name, Read: func() (*corpus.File, error) {
		return &corpus.File{Transcript: transcript.Transcript{Stretches: stretches}}, nil
	}}
}

func synthetic(n int) []corpus.Source { return corpus.Synthetic(synth.Options{Seed: 1}, n) }

func runner(t testing.TB, strategies []string, askers ...string) *bench.Runner {
	t.Helper()
	config := bench.Config{Strategies: strategies, Askers: askers, Cases: corpus.DefaultCaseOptions(), Seed: 1}
	r, err := bench.NewRunner(config, bench.DefaultAccess())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	return r
}

func measure(t testing.TB, r *bench.Runner, sources ...corpus.Source) *bench.Run {
	t.Helper()
	run, err := r.Run(t.Context(), sources)
	require.NoError(t, err)
	return run
}

var fastJev = []string{"fast-jev"}

func TestStubsGiveTheExtremes(t *testing.T) {
	s := bench.Summarise(measure(t, runner(t, fastJev, "stub:keep", "stub:drop"), synthetic(3)...))
	keep, drop := s.Rows[0], s.Rows[1]
	assert.Equal(t, []float64{0, 1, 1, 1}, []float64{*keep.ReductionTokens, *keep.Recall, *keep.RecallAtRisk, *keep.RecallPlanted})
	assert.Equal(t, keep.Cases, keep.Outcomes[strategy.Fallback])
	assert.Zero(t, keep.Risks["unmarked_drop"])

	assert.InDelta(t, 1-*s.Corpus.FloorShare, *drop.ReductionTokens, 1e-12)
	assert.Zero(t, *drop.RecallAtRisk)
	assert.Positive(t, drop.Risks["unmarked_drop"])
}

// compacted is a session whose host summarised it, after which the agent says what it needs.
func compacted(name, seen, summary, needed string) corpus.Source {
	return source(name,
		transcript.Stretch{Messages: Join(Prompt(name), Shell("a", "ls", seen), Chat())},
		transcript.Stretch{Messages: Join(Summary(summary), Say(needed)), Opening: &transcript.Compaction{Kept: 1}})
}

func TestEachTranscriptCountsOnce(t *testing.T) {
	const four = "aa.go bb.go cc.go dd.go"
	s := bench.Summarise(measure(t, runner(t, []string{"host-summary"}),
		compacted("one of four", four, "aa.go", four), compacted("one of one", four, "bb.go", "bb.go")))
	assert.InDelta(t, (0.25+1)/2, *s.Rows[0].Recall, 1e-12)
	assert.InDelta(t, 0.25, *s.Rows[0].RecallWorst, 1e-12)
	assert.Nil(t, s.Rows[0].RecallAtRisk, "a summary removes part of the floor")
}

func TestAnErrorRemovesItsCaseFromBothArms(t *testing.T) {
	r := runner(t, []string{"host-summary"})
	r.Config.Cases.Kinds = []corpus.CaseKind{corpus.Boundary}
	r.Arms = append(r.Arms, bench.NewArm("picky", strategy.Func(func(_ context.Context, past *strategy.Past) (*strategy.Result, error) {
		if past.Messages[0].Text == "bad" {
			return nil, errors.New("no")
		}
		return &strategy.Result{Messages: past.Messages}, nil
	})))
	var warnings []string
	r.Warn = func(err error) { warnings = append(warnings, err.Error()) }
	s := bench.Summarise(measure(t, r, compacted("bad", "aa.go", "-", "aa.go"), compacted("good", "aa.go", "aa.go", "aa.go")))

	assert.Equal(t, []string{"bad: picky: no"}, warnings)
	assert.Equal(t, []int{1, 1}, []int{s.Rows[1].Cases, s.Rows[1].Errors})
	assert.Equal(t, []int{1, 1}, []int{s.AtSummaries.Cases, s.AtSummaries.LeftOut})
	assert.Equal(t, []float64{0.5, 1}, []float64{*s.Rows[0].Recall, *s.AtSummaries.Rows[0].Recall})
}

func TestRepeatedHistoryCountsOnce(t *testing.T) {
	whole := synth.Generate(synth.Options{Seed: 1}, 0).Stretches[0]
	earlier := transcript.Stretch{Messages: whole.Messages[:len(whole.Messages)*3/4]}
	alone := measure(t, runner(t, fastJev), source("b", whole))
	fork := transcript.Stretch{Messages: Join(earlier.Messages, Prompt("Try another way."), Say("I will."))}
	summary := transcript.Stretch{Messages: Prompt("So far."), Opening: &transcript.Compaction{Kept: 1}}
	together := measure(t, runner(t, fastJev), source("c", whole), source("a", earlier), source("b", whole), source("d", fork, summary))
	require.Len(t, together.Transcripts[1].Cases, 1, "the fork's own stretch")
	require.Len(t, together.Transcripts, 2)
	assert.Equal(t, "b", together.Transcripts[0].Name)
	assert.Len(t, together.Transcripts[0].Cases, alone.Manifest.Intake.Cases)
	assert.Greater(t, together.Manifest.Intake.RepeatedCases, alone.Manifest.Intake.Cases)
}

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
		text, err := json.Marshal(bench.Summarise(run, bench.Details()...), json.Deterministic(true))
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
	assert.Contains(t, files["transcripts.jsonl"], `"folder":"~-app"`)
	for name, content := range files {
		assert.NotContains(t, content, "canary", name)
	}
	assert.Contains(t, files["manifest.json"], `"logs"`)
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
		{"transcripts.jsonl", func(s string) string { return s + s }, "incomplete"},
	} {
		dir, files := save(t, run)
		require.NoError(t, os.WriteFile(filepath.Join(dir, test.file), []byte(test.damage(files[test.file])), 0o600))
		_, err := bench.Load(dir)
		assert.ErrorContains(t, err, test.want)
	}
}

func TestBadStrategies(t *testing.T) {
	for spec, want := range map[string]string{
		"fastjev":                             `did you mean "fast-jev"`,
		"fast-jev:threshold=0.3":              `did you mean "keepThreshold"`,
		"fast-jev:keepThreshold=1.01":         "from 0 to 1",
		"fast-jev:keepThreshold=NaN":          "from 0 to 1",
		"fast-jev:keepThreshold=0,3":          "from 0 to 1",
		"fast-jev:truncateHeadChars=-4":       "whole number, 0 or more",
		"fast-jev:preserveRecentMessages=1.9": "whole number",
		"fast-jev:marker":                     "needs a value",
		"fast-jev:wording=missing.json":       "missing.json",
		"recency:budget=10":                   "such as 10%",
		"mask:budget=10%":                     "unknown option",
		"host-summary:marker=true":            "unknown option",
	} {
		_, err := bench.NewRunner(bench.Config{Strategies: []string{spec}}, bench.DefaultAccess())
		assert.ErrorContains(t, err, want, spec)
	}
}

func TestAValueMayHoldCommas(t *testing.T) {
	arms := runner(t, []string{"fast-jev: goal=fix a, b and c , marker=true"}).Arms
	assert.Equal(t, "fast-jev:goal=fix a, b and c,marker=true", arms[0].Spec)
}
