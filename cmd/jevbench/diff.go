package main

import (
	"errors"
	"fmt"

	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/study/diff"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
	"github.com/spf13/cobra"
)

// A diffCommand has the settings of one use of the command.
type diffCommand struct {
	options diff.Options
	// files has the corpus and the quiz, if the user names them.
	files  record.Config
	all    bool
	jobs   int
	format *table.Format
}

func newDiffCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A [B]",
		Short: "Show what changed between two saved runs, or two strategies of one",
		Long: "Diff sets the figures of two saved runs side by side, names the transcripts that moved most, and lists\n" +
			"the facts and flags that only one of the two has. It quotes the transcripts, with secrets masked.\n\n" +
			"It runs no strategy. Without the corpus, a change has no text and is placed at its cut.",
		Example: "  jevbench diff runs/main runs/branch\n" +
			"  jevbench diff runs/first --strategy mask:keep=20 --strategy mask:keep=18\n" +
			"  jevbench diff runs/main runs/branch --strategy fast-jev --all --corpus logs",
		Args: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) < 1 || len(dirs) > 2 {
				return fmt.Errorf("diff takes one or two saved runs, and was given %d; see `%s --help`", len(dirs), cmd.CommandPath())
			}
			return nil
		},
	}
	c := &diffCommand{format: addFormatFlag(cmd, table.Text)}
	addJobsFlag(cmd, &c.jobs)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.options.Strategies, "strategy", nil, "the `NAME` of the only strategy to compare; give two to compare the first, in A, with the second")
	flags.StringVar(&c.options.Transcript, "transcript", "", "the `name` of the only transcript to compare on")
	flags.StringArrayVar(&c.files.Paths, "corpus", nil, "the `path` of the transcripts, in place of the runs' own")
	flags.StringVar(&c.files.Quiz, "quiz", "", "the `file` of the runs' quiz, if it has moved")
	flags.BoolVar(&c.all, "all", false, "show everything, and not just one screen; CSV and JSON always do")
	cmd.RunE = c.run
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, dirs []string) error {
	runs := make([]*record.Run, len(dirs))
	for i, dir := range dirs {
		run, err := record.LoadWhole(dir)
		if err != nil {
			return err
		}
		runs[i] = run
	}
	d, err := diff.Compare(runs[0], runs[len(runs)-1], c.options)
	if err != nil {
		return err
	}
	if !c.all && *c.format != table.CSV && *c.format != table.JSON {
		d.FitScreen()
	}

	corpus, err := findCorpus(cmd, runs, c.files)
	switch {
	case err == nil:
		corpus.Scanner.Jobs = c.jobs
		corpus.Quote = true
		err = errors.Join(d.Locate(cmd.Context(), corpus), corpus.Scanner.Close())
	case len(c.files.Paths) == 0 && c.files.Quiz == "":
		// The figures need no corpus.
		warn(cmd, fmt.Errorf("changes have no text, and are placed at their cuts: %w", err))
		err = nil
	}
	if err != nil {
		return err
	}
	return diff.Show(cmd.OutOrStdout(), *c.format, d)
}

// findCorpus opens the corpus of the first of runs that leads to one. The paths and quiz of named take the place of the run's.
func findCorpus(cmd *cobra.Command, runs []*record.Run, named record.Config) (found diff.Corpus, err error) {
	for _, run := range runs {
		found.Scanner, err = scan.Reread(run, named)
		if err != nil {
			continue
		}
		found.Sources, err = found.Scanner.Sources(cmd.InOrStdin())
		if err == nil {
			return found, nil
		}
		err = errors.Join(err, found.Scanner.Close())
	}
	return found, err
}
