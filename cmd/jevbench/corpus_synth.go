package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/spf13/cobra"
)

func newSynthCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "synth --out FOLDER",
		Short:   "Generate synthetic transcripts with planted facts",
		Long:    "Synth writes made-up coding sessions, one file each. With its defaults they are the built-in corpus.",
		Example: "  jevbench corpus synth --out synthetic\n  jevbench corpus synth --out long --count 3 --calls 2000 --seed 7",
		Args:    cobra.NoArgs,
	}
	var opts synth.Options
	var jobs int
	n := corpus.BuiltInSize
	out := cmd.Flags().String("out", "", "the new `folder` to write")
	cmd.Flags().Var(countFlag(&n, 1), "count", "number of transcripts")
	cmd.Flags().Var(countFlag(&opts.Calls, 1), "calls", "tool calls in each (default: varied, as in real sessions)")
	addSeedFlag(cmd, &opts.Seed)
	addJobsFlag(cmd, &jobs)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *out == "" {
			return errors.New("synth needs --out, the folder to write")
		}
		if err := atomicdir.CheckNew(*out); err != nil {
			return err
		}
		if err := uninterrupted(func() error { return writeCorpus(cmd, *out, corpus.Synthetic(opts, n), jobs) }); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d synthetic transcripts to %s\n", n, table.Escape(*out))
		return err
	}
	return cmd
}

// writeCorpus writes every source into a folder, or leaves none there.
func writeCorpus(cmd *cobra.Command, folder string, sources []corpus.Source, jobs int) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	errs, err := mapSources(cmd, sources, jobs, func(source corpus.Source) error {
		return writeSynthetic(filepath.Join(folder, source.Name()), source)
	})
	err = cmp.Or(err, cmp.Or(errs...))
	if err != nil {
		for _, source := range sources {
			_ = os.Remove(filepath.Join(folder, source.Name())) // It may not have been reached.
		}
	}
	return err
}

func writeSynthetic(path string, source corpus.Source) error {
	generated, err := source.Read()
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(logformat.WriteSynthetic(buffered, &generated.Transcript), buffered.Flush(), file.Close())
}
