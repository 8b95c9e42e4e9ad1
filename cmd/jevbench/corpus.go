package main

import (
	"cmp"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/scan"
)

func newCorpusCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "corpus",
		Short:   "List, generate or download transcripts",
		Example: "  jevbench corpus ls ~/.claude/projects\n  jevbench corpus synth --out synthetic",
		Args:    knownSubcommand,
		RunE:    showHelp,
	}
	cmd.AddCommand(newListCmd(), newSynthCmd(), newFetchCmd())
	return cmd
}

// mapSources calls work on each source, up to jobs at once, and shows the progress. The only error is an interruption.
func mapSources[T any](cmd *cobra.Command, sources []corpus.Source, jobs int, work func(corpus.Source) T) ([]T, error) {
	step := progress(cmd, len(sources))
	results := scan.Map(cmd.Context(), parallel.NewPool(cmp.Or(jobs, runtime.GOMAXPROCS(0))), sources, func(source corpus.Source) T {
		defer step()
		return work(source)
	})
	return results, cmd.Context().Err()
}
