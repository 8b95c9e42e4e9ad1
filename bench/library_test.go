package bench_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/strategy"
)

func TestARunThatOnlyItsProgramCanRepeatSaysSo(t *testing.T) {
	own := bench.NewArm("own", strategy.None())
	for want, made := range map[string]struct {
		sources []corpus.Source
		arms    []bench.Arm
	}{
		"does not say where its transcripts are": {sources: corpus.Synthetic(synth.Options{Seed: 2}, corpus.BuiltInSize)},
		"strategies of its own":                  {corpus.BuiltIn(), []bench.Arm{own}},
		"":                                       {sources: corpus.BuiltIn()},
	} {
		config, dir := bench.DefaultConfig(), t.TempDir()
		config.Strategies = []string{"none"}
		runner, err := bench.NewRunner(config, bench.DefaultAccess())
		require.NoError(t, err)
		runner.Arms = append(runner.Arms, made.arms...)
		run, err := runner.Run(t.Context(), made.sources)
		require.NoError(t, err)
		require.NoError(t, run.Save(dir))
		run, err = bench.Load(dir)
		require.NoError(t, err)
		if _, err = scan.Repeat(run, bench.Config{}, bench.DefaultAccess()); want == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, want)
		}
		assert.Equal(t, made.arms != nil, bench.Summarise(run).Command == "")
	}
}

func TestArmsThatCannotBeShownAreRefused(t *testing.T) {
	unsourced := bench.NewArm("own", strategy.None())
	unsourced.Asker = new("mine")
	for want, arm := range map[string]bench.Arm{"both named none": bench.NewArm("none", strategy.None()), "its kind of evidence": unsourced} {
		runner, err := bench.NewRunner(bench.DefaultConfig(), bench.DefaultAccess())
		require.NoError(t, err)
		runner.Arms = append(runner.Arms, arm)
		_, err = runner.Run(t.Context(), corpus.BuiltIn())
		assert.ErrorContains(t, err, want)
	}
}
