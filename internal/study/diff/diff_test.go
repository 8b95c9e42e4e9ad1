package diff_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/study/diff"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// madeUp returns a run with a transcript for each record. Its one case has a fact for each grade.
func madeUp(records ...record.Record) *record.Run {
	run := &record.Run{Manifest: record.Manifest{Method: record.MethodVersion, Arms: []record.Label{{Strategy: "x", Spec: "x"}}}}
	for i, r := range records {
		name := fmt.Sprint("t", i)
		r.Outcome = strategy.Compacted
		c := &record.Case{ID: name, Transcript: name, Records: map[string]*record.Record{"x": &r}}
		c.Facts = slices.Repeat([]recall.Traits{{Source: recall.Hindsight}}, len(r.Grades))
		run.Transcripts = append(run.Transcripts, &record.Transcript{ID: name, Name: name, Cases: []*record.Case{c}})
	}
	return run
}

func compare(t *testing.T, a, b *record.Run) *diff.Pair {
	d, err := diff.Compare(a, b, diff.Options{})
	require.NoError(t, err)
	return d.Pairs[0]
}

func figureOf(p *diff.Pair, metric string) diff.Figure {
	return p.Figures[slices.IndexFunc(p.Figures, func(f diff.Figure) bool { return f.Metric == metric })]
}

func lostEdits(messages ...int) record.Record {
	return record.Record{Risks: risk.Counts{"lost_edit": len(messages)}, RisksAt: risk.Places{"lost_edit": messages}}
}

// The intervals are worked out by hand, with t = 4.303 for three pairs.
func TestDifferencesArePairedBySession(t *testing.T) {
	whole := record.Record{Grades: "kkkkkkkkkk"}
	p := compare(t, madeUp(whole, whole, whole), madeUp(record.Record{Grades: "kkkkkkkkk-"}, record.Record{Grades: "kkkkkkk---"}, record.Record{Grades: "kkkkkkkkr-"}))
	recall := figureOf(p, "recall").Difference
	assert.InDelta(t, -0.2, recall.Mean, 1e-9)
	assert.InDeltaSlice(t, []float64{-0.4484, 0.0484}, recall.Interval[:], 1e-4)
	assert.Equal(t, []string{"t1", "t2", "t0"}, list.Map(p.Transcripts, func(t *diff.Transcript) string { return t.Name }))

	p = compare(t, madeUp(record.Record{}, record.Record{}, record.Record{}), madeUp(lostEdits(1), lostEdits(1, 2), lostEdits(1, 2, 3)))
	total := figureOf(p, "lost_edit").Difference
	assert.InDelta(t, 6, total.Mean, 1e-9)
	assert.InDeltaSlice(t, []float64{-1.452, 13.452}, total.Interval[:], 1e-3)
}

func TestAFlagThatMovesIsNewAndGone(t *testing.T) {
	p := compare(t, madeUp(lostEdits(3, 5, 5)), madeUp(lostEdits(3, 5, 9)))
	assert.Equal(t, diff.Totals{NewFlags: 1, GoneFlags: 1}, p.Changes.Totals)
}

func TestTheTopChangesHaveEachKindAndSeveralTranscripts(t *testing.T) {
	before := record.Record{Grades: "kkkkkkkkkk-"}
	after := record.Record{Grades: "----------k"}
	p := compare(t, madeUp(before, before), madeUp(after, after))
	p.Trim(1, 5)
	shown := list.Map(p.Changes.List, func(c *diff.Change) string { return string(c.Kind) + " " + c.Transcript })
	assert.Equal(t, []string{"lost t0", "lost t0", "lost t0", "lost t1", "gained t0"}, shown)
	assert.Equal(t, diff.Totals{Lost: 20, Gained: 2}, p.Changes.Totals)
}

func TestRunsOfTwoMethodsAreRefused(t *testing.T) {
	old := madeUp(record.Record{})
	old.Manifest.Method = 1
	_, err := diff.Compare(old, madeUp(record.Record{}), diff.Options{})
	assert.ErrorContains(t, err, "version 1 of its method for A")
}
