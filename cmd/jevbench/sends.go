package main

import (
	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/report"
)

func newSendsCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sends [PATH...]",
		Short:   "Show what each plugin would send to Jev: bytes, content, secrets, requests and price",
		Example: "  jevbench sends ~/.claude/projects",
	}
	flags, format := addCorpusFlags(cmd), addFormatFlag(cmd, report.Table)
	addPricesFlag(cmd, flags.access)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return study(cmd, flags, paths, bench.NewRunnerOfOne, format.Format, report.Sends, func(runner *bench.Runner, sources []corpus.Source) (*bench.Sends, error) {
			return runner.Sends(cmd.Context(), sources)
		})
	}
	return cmd
}
