package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func newRunCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Compact transcripts and measure what is saved and what is lost",
		Long: "Run compacts your agent's sessions in several ways, says which keeps more of what the agent went on to use,\n" +
			"and advises what to do. With --full, or with strategies of your own choice, it shows every table.\n\n" +
			"A PATH is a file, a folder or - for standard input. With none, it uses the built-in synthetic corpus.",
		Example: "  jevbench run\n" +
			"  jevbench run ~/.claude/projects --out runs/first\n" +
			"  jevbench run --strategy fast-jev:keepThreshold=0.3 --asker sim --asker stub:truncate\n" +
			"  jevbench run logs --asker live --dry-run",
	}
	f := newCorpusFlags(cmd)
	f.addCaseFlags(cmd)
	f.addArmFlags(cmd, ", repeatable")
	f.addRunFlags(cmd)
	view := addViewFlags(cmd, f.format)
	shard := parsedFlag[record.Shard]{&f.shard, "I/N", parseShard, func(record.Shard) string { return "" }}
	cmd.Flags().Var(shard, "shard", "measure only part `I/N` of the corpus, for report to join")

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if err := view.check(); err != nil {
			return err
		}
		if f.shard.Count > 0 && view.out == "" {
			return errors.New("a shard is only of use if it is saved; give --out")
		}
		show := func(run *record.Run) error { return view.show(cmd, run) }
		isForPeople := *f.format == table.Text || *f.format == table.Markdown
		isDefault := len(f.config.Strategies)+len(f.config.Askers)+len(f.kinds) == 0 && !f.access.DryRun && !f.access.ShowPayloads
		if isForPeople && isDefault && view.out == "" && view.isBrief(&f.config) {
			err = f.measureBrief(cmd, paths, show)
		} else {
			err = f.measure(cmd, paths, scan.Open, show)
		}
		if len(paths) == 0 && f.shard.Count == 0 && err == nil {
			for _, folder := range corpus.LogFolders() {
				fmt.Fprintf(cmd.ErrOrStderr(), "\nTo measure your own sessions: jevbench run %s\n", table.Escape(folder))
			}
		}
		return err
	}
	return cmd
}

func parseShard(text string) (shard record.Shard, _ error) {
	index, count, _ := strings.Cut(text, "/")
	if cmp.Or(countFlag(&shard.Index, 1).Set(index), countFlag(&shard.Count, 1).Set(count)) != nil || shard.Index > shard.Count {
		return shard, errors.New("want a part and the number of parts, from 1/4 to 4/4 for example")
	}
	return shard, nil
}
