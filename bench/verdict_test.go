package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/transcript"
)

// contests returns n sessions in which the pruner keeps the names that were said,
// and the host's summary those in summary. No call with a name fits beside the summary.
func contests(n int, said, summary string, future Messages) (sources []corpus.Source) {
	for i := range n {
		name := fmt.Sprint("session ", i)
		past := Join(Prompt(name), Say(said+"\n"+Filler(100)), Shell("big", "ls", "aa.go bb.go cc.go\n"+Filler(500)))
		for j := range 80 {
			past = Join(past, Shell(fmt.Sprint(j), "true", "fine"+strings.Repeat(" so", 5)))
		}
		sources = append(sources, source(name, transcript.Stretch{Messages: Join(past, Chat())},
			transcript.Stretch{Messages: Join(Summary(summary), future), Opening: &transcript.Compaction{Kept: 1}}))
	}
	return sources
}

func TestVerdict(t *testing.T) {
	all := Say("aa.go bb.go cc.go")
	fair := []string{"fast-jev", "summary+recent"}
	for name, test := range map[string]struct {
		strategies []string
		sources    []corpus.Source
		doubt      string
		want       string
	}{
		"the summary wins": {
			fair, contests(6, "aa.go", "aa.go bb.go cc.go", all), "",
			"the host's summary topped up with recent calls keeps more of what was needed than fast-jev on stub:drop answers. " +
				"It keeps 100% against 33%, a difference of +67 points (95% interval +67 to +67) over 6 sessions. " +
				"Jev was not asked, so this says nothing about Jev; the summary's figure is a lower bound.",
		},
		"pruning wins": {fair, contests(6, "aa.go bb.go", "cc.go", all), "", "fast-jev on stub:drop answers keeps more"},
		"too few":      {fair, contests(5, "aa.go bb.go", "cc.go", all), "too_few_transcripts", "a verdict needs at least 6"},
		"a mixed field": {
			fair, append(contests(7, "aa.go bb.go", "cc.go", all)[4:], contests(4, "aa.go", "bb.go cc.go", all)...), "within_noise",
			"the smallest difference that these logs could show is about 46 points",
		},
		"only refetched facts favour pruning": {
			fair, contests(6, "aa.go bb.go", "cc.go", Join(Shell("again", "ls", "aa.go bb.go"), all)), "carried_facts_disagree", "carried over",
		},
		"unequal size": {
			[]string{"fast-jev", "host-summary"}, contests(6, "aa.go bb.go", "cc.go", all), "unequal_size", "add --strategy summary+recent",
		},
	} {
		s := bench.Summarise(measure(t, runner(t, test.strategies, "stub:drop"), test.sources...))
		require.NotNil(t, s.Verdict, name)
		assert.Equal(t, test.doubt, s.Primary.Doubt, name)
		assert.Contains(t, *s.Verdict, test.want, name)
		assert.Equal(t, test.doubt != "", strings.Contains(*s.Verdict, "cannot tell"), name)
		assert.Equal(t, test.doubt != "", s.Primary.Winner == nil, name)
	}
}

func TestWithoutSummariesTheVerdictIsAgainstTheBestFreeRule(t *testing.T) {
	s := bench.Summarise(measure(t, runner(t, nil), synthetic(8)...))
	assert.Equal(t, "fast-jev:budget=10% sim", s.Primary.Arms[0])
	assert.Equal(t, 4, s.Primary.Rivals)
	for _, row := range s.Frontier[1].Rows {
		if row.Role == record.Rule {
			assert.LessOrEqual(t, *row.RecallAtRisk, s.Primary.Recall[1])
		}
	}
	assert.Contains(t, *s.Verdict, "says nothing about Jev or real sessions")
	assert.Equal(t, &[2]float64{1, 1}, s.Primary.Constraints)
}

func TestOneStrategyHasNoVerdict(t *testing.T) {
	assert.Nil(t, bench.Summarise(measure(t, runner(t, fastJev), synthetic(1)...)).Verdict)
}

func TestCostOfARealCompaction(t *testing.T) {
	session := compacted("s", "aa.go", "aa.go", "aa.go")
	read := session.Read
	session.Read = func() (*corpus.File, error) {
		file, err := read()
		file.FirstPromptTokens = 20_001 // The first prompt, "s", is one token.
		*file.Stretches[1].Opening = transcript.Compaction{Kept: 1, TokensBefore: 100_000, NextPromptTokens: 25_000}
		return file, err
	}
	cost := bench.Summarise(measure(t, runner(t, nil), session)).Costs.Median
	assert.Equal(t, []float64{20_000, 0.75}, []float64{*cost.Prefix, *cost.Freed})
	assert.Nil(t, cost.Seconds)
}

func TestASummaryLargerThanThePrunerStaysInTheComparison(t *testing.T) {
	s := bench.Summarise(measure(t, runner(t, []string{"fast-jev", "summary+recent"}, "stub:drop"), contests(1, "aa.go", "bb.go\n"+Filler(300), Say("bb.go"))...))
	assert.Equal(t, [2]float64{0, 1}, s.Primary.Recall)
	assert.Equal(t, "unequal_size", s.Primary.Doubt)
}

func TestOneStrategyAtTwoBudgetsHasNoVerdict(t *testing.T) {
	assert.Nil(t, bench.Summarise(measure(t, runner(t, []string{"oracle", "recency"}), synthetic(1)...)).Verdict)
}
