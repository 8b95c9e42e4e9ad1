package main

import (
	"context"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/study/advise"
	"github.com/spf13/cobra"
)

func newAdviseCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise [PATH...]",
		Short: "Score compact-adviser's hints by what compacting at each would have lost",
		Long: "Advise replays compact-adviser at the end of each turn, and compares its hints with always, never and a fixed\n" +
			"percentage. --strategy stands for the compaction that a hint leads to, and is drop-all unless you name one.",
		Example: "  jevbench advise logs --asker live --dry-run\n  jevbench advise logs --asker oracle",
	}
	f := newCorpusFlags(cmd)
	f.addArmFlags(cmd, "")
	config := advise.Config{Window: 200_000}
	addAdviserFlags(cmd, &config)
	cmd.Flags().Var(countFlag(&config.Window, 1), "window", "tokens at which the host would compact; 50000 for the built-in corpus")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(f.config.Strategies) == 0 {
			f.config.Strategies = []string{"drop-all"}
		}
		fitBuiltInCorpus(cmd, paths, &config.Window)
		work := func(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*advise.Report, error) {
			return advise.Run(ctx, s, sources, config)
		}
		return runStudy(cmd, f, paths, scan.OpenOne, work, advise.Show)
	}
	return cmd
}

func addAdviserFlags(cmd *cobra.Command, config *advise.Config) {
	config.MinContextTokens = adviser.New().MinContextTokens
	flags := cmd.Flags()
	flags.StringVar(&config.Profile, "profile", "", "the adviser's judge profile, a JSON `file`")
	flags.StringVar(&config.Wording, "adviser-wording", "", "a JSON `file` of the adviser's strings")
	flags.Var(countFlag(&config.MinContextTokens, 0), "min-context-tokens", "the least context about which the adviser asks")
	flags.Var(countFlag(&config.Budget, 0), "context-budget", "tokens that the adviser takes for full, if fewer than the window")
}
