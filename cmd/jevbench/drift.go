package main

import (
	"github.com/jevbench/jevbench/internal/layout"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/spf13/cobra"
)

func newDriftCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "drift RECORDING RECORDING",
		Short:   "Compare two recordings of one corpus: a model's noise, or a new version's drift",
		Example: "  jevbench drift jev-1.13.jsonl jev-1.14.jsonl --threshold 0.15",
		Args:    cobra.ExactArgs(2),
	}
	format := addFormatFlag(cmd, table.Text)
	threshold := 0.5
	cmd.Flags().Var(amountFlag(&threshold, 0), "threshold", "count the answers that cross this `score`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		recordings, err := parallel.Map(paths, systemone.ReadRecording)
		if err != nil {
			return err
		}
		drift, err := systemone.Compare(recordings[0], recordings[1], threshold)
		if err != nil {
			return err
		}
		return layout.Drift(cmd.OutOrStdout(), *format, drift)
	}
	return cmd
}
