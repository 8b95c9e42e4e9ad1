package main

import (
	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/study/sends"
)

func newSendsCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sends [PATH...]",
		Short:   "Show what each plugin would send to Jev: bytes, content, secrets, requests and price",
		Example: "  jevbench sends ~/.claude/projects",
	}
	f := newCorpusFlags(cmd)
	f.addCaseFlags(cmd)
	addPricesFlag(cmd, &f.access)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return study[*sends.Report]{scan.OpenOne, sends.Run, sends.Show}.run(cmd, f, paths)
	}
	return cmd
}
