package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/layout"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
)

func newEstimatorCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "estimator [PATH...]",
		Short: "Show how far the plugin's token estimate is from real counts",
		Long: "Estimator compares the plugin's token heuristic, and bytes/4, with exact o200k counts on the texts of\n" +
			"a corpus, with the models' own counts in its logs, and with Jev's where that is published.\n" +
			"With --text it counts plain files.",
		Example: "  jevbench estimator ~/.claude/projects\n  jevbench estimator --text README.md",
	}
	f := newCorpusFlags(cmd)
	f.addCaseFlags(cmd)
	recording := cmd.Flags().String("replay", "", "a recording of this corpus, to compare with the usage in that `file`")
	plain := cmd.Flags().Bool("text", false, "count every character of plain UTF-8 files")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *plain {
			counts, err := countFiles(paths, cmd.InOrStdin())
			if err != nil {
				return err
			}
			return layout.Counts(cmd.OutOrStdout(), *f.format, counts)
		}
		// The engine runs only for the states that it builds, and the usage that a recording has of them.
		f.config.Strategies = []string{spec.FastJev}
		f.config.Askers = []string{"stub:drop"}
		if *recording != "" {
			f.config.Askers = []string{spec.ReplayPrefix + *recording}
		}
		return study[*accuracy.Report]{scan.Open, measureAccuracy, accuracy.Show}.run(cmd, f, paths)
	}
	return cmd
}

func measureAccuracy(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*accuracy.Report, error) {
	runner := bench.Runner{Scanner: s, WithGrowths: true}
	run, err := runner.Run(ctx, sources)
	if err != nil {
		return nil, err
	}
	return new(accuracy.Of(run)), nil
}

func countFiles(paths []string, stdin io.Reader) ([]sampling.TextCount, error) {
	if len(paths) == 0 {
		return nil, errors.New("--text needs files to count, or - for standard input")
	}
	estimator.Preload()
	counts := make([]sampling.TextCount, len(paths))
	errs := make([]error, len(paths))
	parallel.Each(len(paths), func(i int) { counts[i], errs[i] = countFile(paths[i], stdin) })
	return counts, cmp.Or(errs...)
}

func countFile(path string, from io.Reader) (sampling.TextCount, error) {
	var text strings.Builder
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return sampling.TextCount{}, err
		}
		defer file.Close()
		// With room for all of it, a large file is held only once.
		if info, err := file.Stat(); err == nil {
			text.Grow(int(info.Size()))
		}
		from = file
	}
	if _, err := io.Copy(&text, from); err != nil {
		return sampling.TextCount{}, err
	}
	if !utf8.ValidString(text.String()) {
		return sampling.TextCount{}, fmt.Errorf("%s: not UTF-8 text; save it as UTF-8 first", path)
	}
	return sampling.CountText(path, text.String()), nil
}
