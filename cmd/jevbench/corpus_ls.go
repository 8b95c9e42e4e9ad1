package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/report"
)

func newListCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls [PATH...]",
		Short:   "List the transcripts in files and folders, and say why any file is skipped",
		Example: "  jevbench corpus ls ~/.claude/projects --format json",
	}
	var jobs int
	addJobsFlag(cmd, &jobs)
	format := addFormatFlag(cmd, report.Table)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		sources, err := corpus.FindOrBuiltIn(paths, cmd.InOrStdin())
		if err != nil {
			return err
		}
		step := progress(cmd, len(sources))
		entries, err := corpus.Map(cmd.Context(), sources, jobs, func(source corpus.Source) corpus.Entry {
			defer step()
			return source.Entry()
		})
		if err != nil {
			return err
		}
		for _, entry := range entries {
			for _, warning := range entry.Warnings {
				warn(cmd, warning)
			}
		}
		if err := report.Listing(cmd.OutOrStdout(), format.Format, entries); err != nil {
			return err
		}
		if !slices.ContainsFunc(entries, func(e corpus.Entry) bool { return e.Format != nil }) {
			return errors.New("no readable transcript")
		}
		return nil
	}
	return cmd
}
