package main

import (
	"errors"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/study/listing"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/spf13/cobra"
)

func newListCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls [PATH...]",
		Short:   "List the transcripts in files and folders, and say why any file is skipped",
		Example: "  jevbench corpus ls ~/.claude/projects --format json",
	}
	var jobs int
	addJobsFlag(cmd, &jobs)
	format := addFormatFlag(cmd, table.Text)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		sources, err := corpus.FindOrBuiltIn(paths, cmd.InOrStdin())
		if err != nil {
			return err
		}
		entries, err := mapSources(cmd, sources, jobs, listing.Describe)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			warn(cmd, entry.Warnings...)
		}
		if err := listing.Show(cmd.OutOrStdout(), *format, entries); err != nil {
			return err
		}
		if !slices.ContainsFunc(entries, func(e listing.Entry) bool { return e.Format != nil }) {
			return errors.New("no readable transcript")
		}
		return nil
	}
	return cmd
}
