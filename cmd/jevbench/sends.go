package main

import (
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/study/sends"
	"github.com/spf13/cobra"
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
		return runStudy(cmd, f, paths, scan.OpenOne, sends.Run, sends.Show)
	}
	return cmd
}
