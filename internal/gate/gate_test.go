package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/gate"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// madeUp returns a run of twelve transcripts, each with one case that keeps five of ten facts, after edit.
func madeUp(edit func(transcript int, r *record.Record)) *record.Run {
	run := &record.Run{Manifest: record.Manifest{Arms: []record.Label{{Strategy: "x", Spec: "x", Role: record.Pruner}}, Intake: record.Intake{Cases: 12}}}
	for i := range 12 {
		name := fmt.Sprint("t", i)
		made := &record.Record{
			Outcome: strategy.Compacted, Output: estimator.Size{Chars: 50, Tokens: 50}, Grades: "kkkkk-----", Timing: strategy.Timing{Local: time.Second},
		}
		edit(i, made)
		c := &record.Case{ID: name, Transcript: name, Past: estimator.Size{Chars: 100, Tokens: 100}}
		c.Records = map[string]*record.Record{"x": made}
		c.Facts = slices.Repeat([]recall.Traits{{Source: recall.Hindsight}}, 10)
		run.Transcripts = append(run.Transcripts, &record.Transcript{ID: name, Name: name, Cases: []*record.Case{c}})
	}
	return run
}

func TestGateRules(t *testing.T) {
	only := func(transcript int, edit func(*record.Record)) func(int, *record.Record) {
		return func(i int, r *record.Record) {
			if i == transcript {
				edit(r)
			}
		}
	}
	for name, c := range map[string]struct {
		edit func(int, *record.Record)
		want string
	}{
		"recall rises": {func(_ int, r *record.Record) { r.Grades = "kkkkkk----" }, ""},
		"one is ruined while the mean rises": {func(i int, r *record.Record) {
			if r.Grades = "kkkkkk----"; i == 3 {
				r.Grades = "k---------"
			}
		}, "recall transcript t3"},
		"more goes":      {only(2, func(r *record.Record) { r.Output.Tokens = 45 }), "reduction_tokens tolerance t2"},
		"less goes":      {only(2, func(r *record.Record) { r.Output.Tokens = 55 }), "reduction_tokens tolerance t2"},
		"a crash":        {only(5, func(r *record.Record) { *r = record.Record{Outcome: "crashed"} }), "failures tolerance t5"},
		"a reader fails": {only(4, func(r *record.Record) { r.ReaderFailed = true }), "failures tolerance t4"},
		"a fallback":     {only(5, func(r *record.Record) { r.Outcome = strategy.Fallback }), "declines tolerance t5"},
		"one hiccup":     {only(1, func(r *record.Record) { r.Timing.Local *= 30 }), ""},
		"a bit slower":   {func(_ int, r *record.Record) { r.Timing.Local += time.Second / 10 }, ""},
		"all slower":     {func(i int, r *record.Record) { r.Timing.Local *= time.Duration(2 + i) }, "time tolerance t11"},
	} {
		g, err := gate.New(gate.Rules{TranscriptTolerance: gate.DefaultTranscriptTolerance, Tolerances: []string{"time=20%"}})
		require.NoError(t, err)
		result, err := g.Check(madeUp(func(int, *record.Record) {}), madeUp(c.edit))
		require.NoError(t, err)
		var got []string
		for _, b := range result.Breaches {
			got = append(got, b.Metric, b.Rule, b.Transcript)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
		assert.Equal(t, c.want == "", result.Passed, name)
	}
}
