package bench_test

import (
	"context"
	"errors"
	"testing"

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
