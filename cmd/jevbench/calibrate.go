package main

import (
	"context"
	"errors"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/scores"
	"github.com/spf13/cobra"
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
	f := newCorpusFlags(cmd)
	f.addCaseFlags(cmd)
	f.addArmFlags(cmd, "")
	file := cmd.Flags().String("scores", "", "a `file` of labelled scores, in place of a corpus")
	maxMiss := calibrate.DefaultMaxMiss
	cmd.Flags().Var(parsedFlag[float64]{&maxMiss, "share", spec.ParseShare, spec.Percent}, "max-miss", "the most that may be lost of what was needed")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *file != "" {
			if len(paths) > 0 || cmd.Flags().Changed("asker") {
				return errors.New("--scores takes the place of a corpus and an asker; give one or the other")
			}
			f.config.Askers = nil // A config file may name some for other commands.
		}
		work := func(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*calibrate.Report, error) {
			set, err := scoresOf(ctx, s, sources, *file)
			if err != nil {
				return nil, err
			}
			calibration, err := calibrate.Calibrate(set, maxMiss)
			if err == nil {
				calibration.Command = commandLine(cmd, *f.format, paths)
			}
			return calibration, err
		}
		return runStudy(cmd, f, paths, scan.OpenOne, work, scores.Show)
	}
	return cmd
}

// scoresOf reads the score file if one is named, and otherwise asks about the corpus.
func scoresOf(ctx context.Context, s *scan.Scanner, sources []corpus.Source, file string) (*calibrate.Set, error) {
	if file == "" {
		return scores.Collect(ctx, s, sources)
	}
	options, err := scores.Options(s)
	if err != nil {
		return nil, err
	}
	return calibrate.ReadScores(file, options)
}
