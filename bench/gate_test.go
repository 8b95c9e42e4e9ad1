package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/strategy"
)

// madeUp returns a run of twelve transcripts, each with one case that keeps five of ten facts, after edit.
func madeUp(edit func(transcript int, r *bench.Record)) *bench.Run {
	run := &bench.Run{Manifest: bench.Manifest{Arms: []bench.Label{{Strategy: "x", Spec: "x", Role: bench.Pruner}}, Intake: bench.Intake{Cases: 12}}}
	for i := range 12 {
		name := fmt.Sprint("t", i)
		record := &bench.Record{
			Outcome: strategy.Compacted, Output: estimator.Size{Chars: 50, Tokens: 50}, Grades: "kkkkk-----", Timing: strategy.Timing{Local: time.Second},
		}
		edit(i, record)
		c := &bench.Case{ID: name, Transcript: name, Past: estimator.Size{Chars: 100, Tokens: 100}}
		c.Put(run.Manifest.Arms, "x", record)
		c.Facts = bench.FactsOf(slices.Repeat([]*recall.Traits{{Source: recall.Hindsight}}, 10))
		run.Transcripts = append(run.Transcripts, &bench.Transcript{ID: name, Name: name, Cases: []*bench.Case{c}})
	}
	return run
}

func TestGateRules(t *testing.T) {
	only := func(transcript int, edit func(*bench.Record)) func(int, *bench.Record) {
		return func(i int, r *bench.Record) {
			if i == transcript {
				edit(r)
			}
		}
	}
	for name, c := range map[string]struct {
		edit func(int, *bench.Record)
		want string
	}{
		"recall rises": {func(_ int, r *bench.Record) { r.Grades = "kkkkkk----" }, ""},
		"one is ruined while the mean rises": {func(i int, r *bench.Record) {
			if r.Grades = "kkkkkk----"; i == 3 {
				r.Grades = "k---------"
			}
		}, "recall transcript t3"},
		"more goes":      {only(2, func(r *bench.Record) { r.Output.Tokens = 45 }), "reduction_tokens tolerance t2"},
		"less goes":      {only(2, func(r *bench.Record) { r.Output.Tokens = 55 }), "reduction_tokens tolerance t2"},
		"a crash":        {only(5, func(r *bench.Record) { *r = bench.Record{Outcome: "crashed"} }), "failures tolerance t5"},
		"a reader fails": {only(4, func(r *bench.Record) { r.ReaderFailed = true }), "failures tolerance t4"},
		"a fallback":     {only(5, func(r *bench.Record) { r.Outcome = strategy.Fallback }), "declines tolerance t5"},
		"one hiccup":     {only(1, func(r *bench.Record) { r.Timing.Local *= 30 }), ""},
		"a bit slower":   {func(_ int, r *bench.Record) { r.Timing.Local += time.Second / 10 }, ""},
		"all slower":     {func(i int, r *bench.Record) { r.Timing.Local *= time.Duration(2 + i) }, "time tolerance t11"},
	} {
		gate, err := bench.NewGate(bench.GateRules{Ruin: bench.DefaultRuin, Tolerances: []string{"time=20%"}})
		require.NoError(t, err)
		result, err := gate.Check(madeUp(func(int, *bench.Record) {}), madeUp(c.edit))
		require.NoError(t, err)
		var got []string
		for _, b := range result.Breaches {
			got = append(got, b.Metric, b.Rule, b.Transcript)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
		assert.Equal(t, c.want == "", result.Passed, name)
	}
}
