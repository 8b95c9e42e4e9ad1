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
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/strategy"
)

// newest keeps the newest messages that fit its limit, or the last ten.
var newest = strategy.Func(func(_ context.Context, past *strategy.Past) (*strategy.Result, error) {
	kept := past.Messages[len(past.Messages)-10:]
	if past.MaxTokens > 0 {
		for kept = past.Messages; past.Meter.Size(kept).Tokens > past.MaxTokens; {
			kept = kept[1:]
		}
	}
	return &strategy.Result{Messages: kept}, nil
})

func summariseWith(t *testing.T, strategies []string, sources []corpus.Source, own bench.Arm) *bench.Summary {
	config := bench.DefaultConfig()
	config.Strategies = strategies
	runner, err := bench.NewRunner(config, bench.DefaultAccess())
	require.NoError(t, err)
	runner.Arms = append(runner.Arms, own)
	run, err := runner.Run(t.Context(), sources)
	require.NoError(t, errors.Join(err, runner.Close()))
	return bench.Summarise(run)
}

func TestTheVerdictIsAboutAProgramsOwnArm(t *testing.T) {
	sources := corpus.Synthetic(synth.Options{Seed: 1}, 2)
	for key, own := range map[string]bench.Arm{
		"mine":             bench.NewArm("mine", newest),
		"mine:budget=20%":  bench.NewArm("mine", newest, bench.Budget(0.2)),
		"mine:tokens=9000": bench.NewArm("mine", newest, bench.Tokens(9000)),
	} {
		primary := summariseWith(t, nil, sources, own).Primary
		assert.Equal(t, key, primary.Arms[0])
		assert.True(t, primary.EqualSize, key)
	}
}

func TestAnOwnArmMeetsTheSummaryAtItsSize(t *testing.T) {
	sources, err := corpus.Find([]string{reference.Path(t, "corpus/claude-code/cc-10.jsonl.gz")}, nil)
	require.NoError(t, err)
	primary := summariseWith(t, nil, sources, bench.NewArm("mine", newest, bench.Tokens(15000))).Primary
	assert.Equal(t, [2]string{"mine:tokens=15000", "summary+recent at the size of mine:tokens=15000"}, primary.Arms)
	assert.True(t, primary.EqualSize)
}

func TestAnOwnArmIsHeldToItsLimit(t *testing.T) {
	row := summariseWith(t, []string{"none"}, corpus.Synthetic(synth.Options{Seed: 1}, 1), bench.NewArm("all", strategy.None(), bench.Budget(0.5))).Rows[1]
	assert.Zero(t, row.Cases)
	assert.Equal(t, map[strategy.Outcome]int{"over_limit": 4}, row.Outcomes)
}

func TestALimitThatMakesNoSenseIsAMistake(t *testing.T) {
	assert.Panics(t, func() { bench.Budget(20) })
	assert.Panics(t, func() { bench.Tokens(0) })
	assert.Panics(t, func() { bench.NewArm("mine", newest, bench.Budget(0.2), bench.Tokens(9000)) })
}
