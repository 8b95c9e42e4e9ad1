package report

import (
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// summaryOf returns that of a made-up run. Each of its sessions has one case with four facts, of which the first two are at risk.
// grades has, by the name of each arm, what it kept.
func summaryOf(sessions int, grades map[string]recall.Grades, edit func(*record.Run)) *analysis.Summary {
	run := &record.Run{Manifest: record.Manifest{Method: record.MethodVersion}}
	for _, name := range slices.Sorted(maps.Keys(grades)) {
		run.Manifest.Arms = append(run.Manifest.Arms, record.Label{Strategy: name, Spec: name, Role: record.Pruner})
	}
	var transcripts []*record.Transcript
	for i := range sessions {
		id := fmt.Sprint("t", i)
		atRisk, safe := recall.Traits{Source: recall.Hindsight, AtRisk: true}, recall.Traits{Source: recall.Hindsight}
		c := &record.Case{
			ID: id, Transcript: id, Kind: corpus.Blind, Past: estimator.Size{Messages: 10, Chars: 8000, Tokens: 2000},
			Facts: []recall.Traits{atRisk, atRisk, safe, safe}, Records: map[string]*record.Record{},
		}
		for name, kept := range grades {
			output := estimator.Size{Messages: 5, Chars: 3200, Tokens: 1200}
			c.Records[name] = &record.Record{Outcome: strategy.Compacted, Output: output, KeepsFloor: true, Grades: kept}
		}
		transcripts = append(transcripts, &record.Transcript{ID: id, Name: id, Cases: []*record.Case{c}})
	}
	run.SetTranscripts(transcripts)
	if edit != nil {
		edit(run)
	}
	return analysis.Summarise(run)
}

// shown returns the report, with one space for each run of spaces and line breaks unless it is CSV.
func shown(t *testing.T, format Format, s *analysis.Summary) string {
	var out strings.Builder
	require.NoError(t, Run(&out, format, s))
	if format == CSV {
		return out.String()
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

var twoArms = map[string]recall.Grades{"a": "k-kk", "b": "--kk"}

func TestTheTablesHaveTheFiguresOfTheRecords(t *testing.T) {
	text := shown(t, Table, summaryOf(8, twoArms, nil))
	assert.Contains(t, text, "tokens recall worst at risk against the first a - 1,200 75% 75% 50% b - 1,200 50% 50% 0% -25 [-25, -25] n=8")
	assert.Contains(t, text, "a - 8 50% 60% 40%")
	assert.NotContains(t, text, "too few sessions")
}

func TestAMarkIsExplainedOnlyWhereItIsUsed(t *testing.T) {
	assert.Contains(t, shown(t, Table, summaryOf(3, twoArms, nil)), "? too few sessions.")
	same := shown(t, Table, summaryOf(8, map[string]recall.Grades{"a": "k-kk", "b": "-kkk"}, nil))
	assert.Contains(t, same, "~ within noise.")
	assert.NotContains(t, same, "* unequal size.")
}

// The notes must depend on the figures, and not on the words of the verdict.
func TestEachCaveatIsGivenOnceWhateverTheArmsAreCalled(t *testing.T) {
	simulated := func(run *record.Run) {
		for _, c := range run.Cases() {
			c.Records["z sim"] = c.Records["a"]
		}
		run.Manifest.Arms = append(run.Manifest.Arms,
			record.Label{Strategy: "z", Spec: "z", Role: record.Extreme, Asker: new("sim"), Evidence: new(jev.Simulated)})
		run.Transcripts[0].Synthetic = true
	}
	text := shown(t, Table, summaryOf(8, map[string]recall.Grades{"Jev was not asked": "k-kk", "a": "k-kk", "b": "kkkk"}, simulated))
	assert.Equal(t, 1, strings.Count(text, "Jev was not asked: stub, simulated and oracle answers are no evidence"))
	assert.Equal(t, 1, strings.Count(text, "has synthetic transcripts"))
	assert.NotContains(t, text, origin.SyntheticNote)

	withoutVerdict := summaryOf(8, map[string]recall.Grades{"a": "k-kk"}, func(run *record.Run) { run.Transcripts[0].Synthetic = true })
	assert.Contains(t, shown(t, Table, withoutVerdict), origin.SyntheticNote)
}

func TestAMetricThatIsAddedToTheTableReachesTheCSV(t *testing.T) {
	before := analysis.Metrics
	t.Cleanup(func() { analysis.Metrics = before })
	added := metricNamed("recall_at_risk")
	added.Name = "added"
	analysis.Metrics = append(slices.Clip(before), added)

	records, err := csv.NewReader(strings.NewReader(shown(t, CSV, summaryOf(2, twoArms, nil)))).ReadAll()
	require.NoError(t, err)
	last := list.Map(records, func(cells []string) string { return cells[len(cells)-1] })
	assert.Equal(t, []string{"added", "0.5", "0"}, last)
}

func TestAFailureIsNamedAboveTheTables(t *testing.T) {
	s := summaryOf(8, twoArms, func(run *record.Run) { run.Cases()[0].Records["b"] = &record.Record{Outcome: "timed_out"} })
	for _, format := range []Format{Table, Markdown, HTML} {
		assert.Contains(t, shown(t, format, s), "FAILED: b on 1 of 8 cases (1 timed out).", format)
	}
}
