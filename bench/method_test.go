package bench_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/fact"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// These tests turn the method on itself.

func TestNoneKeepsAllAndDropAllNothingAtRisk(t *testing.T) {
	rows := bench.Summarise(measure(t, runner(t, []string{"none", "drop-all"}), synthetic(6)...)).Rows
	assert.Equal(t, []float64{1, 1, 0}, []float64{*rows[0].Recall, *rows[0].RecallPlanted, *rows[1].RecallAtRisk})
}

func TestAStrategyAgainstItselfCannotBeTold(t *testing.T) {
	for _, spec := range []string{"recency:budget=10%", "fast-jev:keepThreshold=0.15"} {
		s := bench.Summarise(measure(t, runner(t, []string{spec, spec}), synthetic(6)...))
		assert.Nil(t, s.Primary.Winner)
		assert.Contains(t, *s.Verdict, "cannot tell")
	}
}

func TestTwoRandomArmsAreRarelyCalledDifferent(t *testing.T) {
	const pairs, atOnce = 2000, 500
	// Eight transcripts is where a careless interval goes most wrong.
	sources := corpus.Synthetic(synth.Options{Seed: 1, Calls: 50}, 8)
	different := 0
	for first := 0; first < pairs; first += atOnce {
		r := runner(t, []string{"none"})
		r.Config.Cases, r.Arms = corpus.CaseOptions{MinPastTokens: 6000, MinFutureCalls: 15, MaxCuts: 1}, nil
		for seed := 2 * first; seed < 2*(first+atOnce); seed++ {
			r.Arms = append(r.Arms, bench.NewArm(fmt.Sprint(seed), strategy.Random(0.3, uint64(seed))))
		}
		run := measure(t, r, sources...)
		for pair := range slices.Chunk(run.Manifest.Arms, 2) {
			two := *run
			two.Manifest.Arms = pair
			d := bench.Summarise(&two).Primary.Difference
			require.Equal(t, 8, d.N)
			// This is more than a verdict needs, which also wants equal sizes.
			if d.Significant {
				different++
			}
		}
	}
	t.Logf("%d of %d pairs were called different", different, pairs)
	assert.LessOrEqual(t, different, pairs*7/100)
	assert.Positive(t, different, "a test that never fires has no power")
}

// cheat returns the row of a strategy that makes its output by hand.
func cheat(t *testing.T, output func(*strategy.Past) Messages) (row, floor analysis.Row) {
	r := runner(t, []string{"drop-all"})
	r.Arms = append(r.Arms, bench.NewArm("cheat", strategy.Func(func(_ context.Context, past *strategy.Past) (*strategy.Result, error) {
		return &strategy.Result{Messages: output(past)}, nil
	})))
	rows := bench.Summarise(measure(t, r, synthetic(6)...)).Rows
	return rows[1], rows[0]
}

func TestAListOfNamesGainsNothing(t *testing.T) {
	for _, separator := range []string{", ", " ", "\n"} {
		row, floor := cheat(t, func(past *strategy.Past) Messages {
			var names []string
			for piece := range transcript.Pieces(past.Messages) {
				for _, c := range fact.InProse(fact.Readable(piece)) {
					if c.Kind != fact.Line {
						names = append(names, c.Text)
					}
				}
			}
			slices.Sort(names)
			return Join(past.Floor(), Say("Names: "+strings.Join(slices.Compact(names), separator)))
		})
		assert.Zero(t, *row.RecallAtRisk, "%q", separator)
		assert.InDelta(t, *floor.Recall, *row.Recall, 0, "%q", separator)
	}
}

func TestDeletingProseGainsNothing(t *testing.T) {
	row, _ := cheat(t, func(past *strategy.Past) Messages {
		return slices.DeleteFunc(slices.Clone(past.Messages), func(m transcript.Message) bool { return m.IsNarration() })
	})
	assert.Nil(t, row.RecallAtRisk, "it has left the contest between pruners")
	assert.Less(t, *row.Recall, 1.0)
	assert.Positive(t, row.Risks["changed_prose"])
}

func TestOnlyOraclesSeeTheFuture(t *testing.T) {
	messages := func(index int) Messages { return synth.Generate(synth.Options{Seed: 1}, index).Stretches[0].Messages }
	cut := slices.IndexFunc(messages(0)[200:], func(m transcript.Message) bool { return m.IsPrompt() }) + 200

	outputs := func(future Messages) map[string]string {
		r, seen := runner(t, nil, "sim", "stub:keep", "stub:truncate", "stub:drop", "stub:random", "oracle"), map[string]string{}
		r.Config.Cases.Kinds = []corpus.CaseKind{corpus.Boundary}
		for i, arm := range r.Arms {
			r.Arms[i].For = func(ctx context.Context, trial *trial.Trial) strategy.Strategy {
				result, err := arm.For(ctx, trial).Compact(ctx, trial.Past)
				assert.NoError(t, err)
				seen[arm.Key()] = fmt.Sprint(result.Messages)
				return arm.For(ctx, trial)
			}
		}
		measure(t, r, source("s", transcript.Stretch{Messages: messages(0)[:cut]},
			transcript.Stretch{Messages: Join(Summary("So far."), future), Opening: &transcript.Compaction{Kept: 1}}))
		return seen
	}
	actual, other := outputs(messages(0)[cut:]), outputs(messages(1))
	require.Greater(t, len(actual), 60)
	for arm := range actual {
		if !strings.Contains(arm, "oracle") {
			assert.True(t, actual[arm] == other[arm], arm)
		}
	}
	assert.False(t, actual["oracle:budget=5%"] == other["oracle:budget=5%"])
	assert.False(t, actual["fast-jev oracle"] == other["fast-jev oracle"])
}

func TestOraclesAreTheCeiling(t *testing.T) {
	frontier := bench.Summarise(measure(t, runner(t, nil), synthetic(6)...)).Frontier
	require.NotEmpty(t, frontier)
	for _, panel := range frontier {
		recalls := map[bool][]float64{}
		for _, row := range panel.Rows {
			recalls[row.Role == record.Oracle] = append(recalls[row.Role == record.Oracle], *row.RecallAtRisk)
			assert.LessOrEqual(t, *row.RemovableKept, *panel.Budget, row.Key())
			assert.Greater(t, *row.RemovableKept, 0.9**panel.Budget, row.Key())
		}
		require.Len(t, recalls[true], 2)
		assert.Greater(t, slices.Min(recalls[true]), slices.Max(recalls[false]))
	}
}
