package main

import (
	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/report"
)

func newAdviseCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise [PATH...]",
		Short: "Score compact-adviser's hints by what compacting at each would have lost",
		Long: "Advise replays compact-adviser at the end of each turn, and compares its hints with always, never and a fixed\n" +
			"percentage. --strategy stands for the compaction that a hint leads to, and is drop-all unless you name one.",
		Example: "  jevbench advise logs --asker live --dry-run\n  jevbench advise logs --asker oracle",
	}
	config := bench.AdviserConfig{Window: 200_000}
	flags, format := addReplayFlags(cmd, "", &config), addFormatFlag(cmd, report.Table)
	cmd.Flags().Var(countFlag{&config.Window, 1}, "window", "tokens at which the host would compact; 50000 for the built-in corpus")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(flags.config.Strategies) == 0 {
			flags.config.Strategies = []string{"drop-all"}
		}
		fitBuiltInCorpus(cmd, paths, &config.Window)
		return study(cmd, flags, paths, bench.NewRunnerOfOne, format.Format, report.Advice, func(runner *bench.Runner, sources []corpus.Source) (*bench.Advice, error) {
			return runner.Advise(cmd.Context(), sources, config)
		})
	}
	return cmd
}

// addReplayFlags adds the flags of the commands that go through whole transcripts, with the adviser's.
func addReplayFlags(cmd *cobra.Command, repeat string, config *bench.AdviserConfig) *corpusFlags {
	f, flags := &corpusFlags{}, cmd.Flags()
	f.access = addArmFlags(cmd, &f.config, repeat)
	addSeedFlag(cmd, &f.config.Seed)
	addJobsFlag(cmd, &f.jobs)
	config.MinContextTokens = adviser.New().MinContextTokens
	flags.StringVar(&config.Profile, "profile", "", "the adviser's judge profile, a JSON `file`")
	flags.StringVar(&config.Wording, "adviser-wording", "", "a JSON `file` of the adviser's strings")
	flags.Var(countFlag{&config.MinContextTokens, 0}, "min-context-tokens", "the least context about which the adviser asks")
	flags.Var(countFlag{&config.Budget, 0}, "context-budget", "tokens that the adviser takes for full, if fewer than the window")
	return f
}
