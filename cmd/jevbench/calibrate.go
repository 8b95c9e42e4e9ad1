package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/report"
)

func newCalibrateCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "calibrate [PATH...]",
		Short: "Judge Jev's scores, and recommend thresholds if any deserve it",
		Long: "Calibrate labels each scored call by what the agent went on to use, tries every pair of thresholds,\n" +
			"and recommends the one that removes most within --max-miss, if it beats the free rules.\n\n" +
			"With --scores it reads CSV or JSON Lines with transcript, keep_call, keep_result and needed instead.",
		Example: "  jevbench calibrate logs --asker replay:jev.jsonl\n  jevbench calibrate --scores scores.csv --max-miss 10%",
	}
	flags, format, maxMiss := addCorpusFlags(cmd), addFormatFlag(cmd, report.Table), calibrate.DefaultMaxMiss
	flags.access = addArmFlags(cmd, &flags.config, "")
	scores := cmd.Flags().String("scores", "", "a `file` of labelled scores, in place of a corpus")
	cmd.Flags().Var(shareFlag{&maxMiss}, "max-miss", "the most that may be lost of what was needed")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *scores != "" {
			if len(paths) > 0 || cmd.Flags().Changed("asker") {
				return errors.New("--scores takes the place of a corpus and an asker; give one or the other")
			}
			flags.config.Askers = nil // A config file may name some for other commands.
		}
		work := func(runner *bench.Runner, sources []corpus.Source) (*calibrate.Report, error) {
			set, err := scoresOf(cmd, runner, sources, *scores)
			if err != nil {
				return nil, err
			}
			calibration, err := calibrate.Calibrate(set, maxMiss)
			if err == nil {
				calibration.Command = commandLine(cmd, format.Format, paths)
			}
			return calibration, err
		}
		return study(cmd, flags, paths, bench.NewRunnerOfOne, format.Format, report.Calibration, work)
	}
	return cmd
}

// scoresOf reads the score file if one is named, and otherwise asks about the corpus.
func scoresOf(cmd *cobra.Command, runner *bench.Runner, sources []corpus.Source, file string) (*calibrate.Set, error) {
	if file == "" {
		return runner.Scores(cmd.Context(), sources)
	}
	options, err := runner.EngineOptions()
	if err != nil {
		return nil, err
	}
	return calibrate.ReadScores(file, options)
}
