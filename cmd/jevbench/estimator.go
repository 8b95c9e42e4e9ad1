package main

import (
	"context"
	"errors"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/spf13/cobra"
)

func newEstimatorCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "estimator [PATH...]",
		Short: "Show how far the plugin's token estimate is from real counts",
		Long: "Estimator compares the plugin's token heuristic, and bytes/4, with exact o200k counts on the texts of\n" +
			"a corpus, with the models' own counts in its logs, and with Jev's where that is published.\n" +
			"With --text it counts plain files.",
		Example: "  jevbench estimator ~/.claude/projects\n  jevbench estimator --text README.md",
	}
	f := newCorpusFlags(cmd)
	f.addCaseFlags(cmd)
	recording := cmd.Flags().String("replay", "", "a recording of this corpus, to compare with the usage in that `file`")
	plain := cmd.Flags().Bool("text", false, "count every character of plain UTF-8 files")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *plain {
			if len(paths) == 0 {
				return errors.New("--text needs files to count, or - for standard input")
			}
			return accuracy.ShowCounts(cmd.OutOrStdout(), *f.format, paths, cmd.InOrStdin())
		}
		// The engine runs only for the states that it builds, and the usage that a recording has of them.
		f.config.Strategies = []string{spec.FastJev}
		f.config.Askers = []string{"stub:drop"}
		if *recording != "" {
			f.config.Askers = []string{spec.ReplayPrefix + *recording}
		}
		return runStudy(cmd, f, paths, scan.Open, measureAccuracy, accuracy.Show)
	}
	return cmd
}

func measureAccuracy(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*accuracy.Report, error) {
	runner := bench.Runner{Scanner: s, WithGrowths: true}
	run, err := runner.Run(ctx, sources)
	if err != nil {
		return nil, err
	}
	return new(accuracy.Of(run)), nil
}
