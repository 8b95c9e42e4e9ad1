package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/record"
)

// byTranscript is summaryOf for eight sessions, with the breakdown by transcript.
func byTranscript(grades map[string]recall.Grades, edit func(*record.Run)) *analysis.Summary {
	var run *record.Run
	summaryOf(8, grades, func(made *record.Run) { run = made })
	edit(run)
	return analysis.Summarise(run, "transcript")
}

// addLostCase gives the first transcript a second case, on which arm a lost everything. Arm b has the given record of it, if any.
func addLostCase(run *record.Run, b *record.Record) {
	first := run.Transcripts[0]
	second := *first.Cases[0]
	lost := *second.Records["a"]
	lost.Grades = "----"
	second.ID = "second"
	second.Records = map[string]*record.Record{"a": &lost}
	if b != nil {
		second.Records["b"] = b
	}
	first.Cases = append(first.Cases, &second)
}

var equalArms = map[string]recall.Grades{"a": "kkkk", "b": "kkkk"}

func TestASummaryIsSetBesideAPrunerOnlyOnItsOwnCases(t *testing.T) {
	text := shown(t, Table, byTranscript(equalArms, func(run *record.Run) {
		run.Manifest.Arms[1].Role = record.Summarising
		addLostCase(run, nil)
	}))
	assert.Contains(t, text, "all/at risk transcript facts a t0 8 50/50 t1")
	assert.Contains(t, text, "only in cases that have a summary transcript facts a b t0 4 100/100 100/100 t1")
}

func TestACaseThatOneStrategyFailedIsLeftOutForAll(t *testing.T) {
	text := shown(t, Table, byTranscript(equalArms, func(run *record.Run) { addLostCase(run, &record.Record{Outcome: "timed_out"}) }))
	assert.Contains(t, text, "transcript facts a b t0 4 100/100 100/100 t1")
	assert.Contains(t, text, "is left out for all.")
}

func TestTranscriptsWithoutFactsComeLast(t *testing.T) {
	text := shown(t, Table, byTranscript(equalArms, func(run *record.Run) { run.Cases()[0].Facts = nil }))
	assert.Contains(t, text, "t7 4 100/100 100/100 t0 0 - -")
}

func TestEveryStrategyHasAColumnAndTextStillFits(t *testing.T) {
	grades := map[string]recall.Grades{}
	for i := range 14 {
		grades[fmt.Sprintf("strategy-%02d", i)] = "k-kk"
	}
	var out strings.Builder
	require.NoError(t, Run(&out, Table, byTranscript(grades, func(*record.Run) {})))
	_, tables, _ := strings.Cut(out.String(), "by transcript, in percent")
	for name := range grades {
		assert.Contains(t, tables, name)
	}
	assert.Equal(t, 8*14, strings.Count(tables, "75/50"))
	assert.NotRegexp(t, ".{101}", tables)
}

func TestASmallBudgetThatDoesNotFitTakesNoCaseFromTheOthers(t *testing.T) {
	grades := map[string]recall.Grades{"a": "kkkk", "b:budget=5%": "kkkk"}
	text := shown(t, Table, byTranscript(grades, func(run *record.Run) {
		run.Manifest.Arms[1] = record.Label{Strategy: "b", Spec: "b", Role: record.Rule, Budget: new(0.05)}
		addLostCase(run, nil)
		run.Transcripts[0].Cases[1].Records["b:budget=5%"] = &record.Record{Outcome: "infeasible"}
	}))
	assert.Contains(t, text, "transcript facts a b 5% t0 8 50/50 - t1")
}
