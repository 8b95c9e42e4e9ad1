package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/compact"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/strategy"
)

func newCompactCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compact FILE",
		Short: "Compact one transcript, to standard output",
		Long: "Compact prunes the last stretch of a transcript with one strategy, fast-jev unless another is named.\n" +
			"The JSON has the messages, the decisions, the stats and the risk flags. FILE is never changed.\n\n" +
			"With --format markdown and no strategy or asker, it prints excerpts of the session's files and commands,\n" +
			"to paste into a new session. For another size, name the strategy: summary+foresight:tokens=N.",
		Example: "  jevbench compact session.jsonl --format markdown\n" +
			"  jevbench compact session.jsonl --asker stub:truncate\n" +
			"  jevbench compact - --strategy fast-jev:marker=true --format table < session.jsonl",
		Args: oneArgument,
	}
	f := &corpusFlags{access: service.DefaultAccess(), format: addFormatFlag(cmd, table.JSON)}
	f.addArmFlags(cmd, "")
	addSeedFlag(cmd, &f.config.Seed)
	name := cmd.Flags().String("transcript", "", "the `name` or id of the session, if the file has several")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *f.format == table.Markdown && len(f.config.Strategies) == 0 && len(f.config.Askers) == 0 {
			f.config.Strategies = []string{spec.SummaryForesight}
		}
		file, session, err := readOne(cmd, args[0], parseChoice(*name))
		if err != nil {
			return err
		}
		work := func(s *scan.Scanner) (*compact.Compaction, error) {
			compaction, err := compact.Run(cmd.Context(), s, session.Transcript)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", args[0], err)
			}
			if compaction.Outcome == strategy.Fallback && !f.access.DryRun {
				warn(cmd, errors.New("too little was removed: the plugin's hook would discard this output and let the host summarise"))
			}
			compaction.MalformedLines = file.BadLines
			return compaction, nil
		}
		return runCommand(cmd, f, args, scan.OpenOne, work, compact.Show)
	}
	return cmd
}

// readOne returns the file at path, and the last of its sessions that is chosen.
func readOne(cmd *cobra.Command, path string, chosen choice) (*corpus.File, corpus.Session, error) {
	var none corpus.Session
	if info, err := os.Stat(path); err == nil && info.IsDir() && logformat.EventFiles(path) == nil {
		return nil, none, fmt.Errorf("%s is a folder; name one file", path)
	}
	sources, err := corpus.Find([]string{path}, cmd.InOrStdin())
	if err != nil {
		return nil, none, err
	}
	sources, err = chosen.sources(sources)
	if err != nil {
		return nil, none, err
	}
	if len(sources) > 1 {
		return nil, none, errAmbiguous(sources)
	}
	file, sessions, err := chosen.read(cmd, sources[0])
	if err != nil {
		return nil, none, err
	}
	if len(sessions) == 0 {
		return nil, none, chosen.errNoHash()
	}
	session := sessions[len(sessions)-1]
	if len(sessions) > 1 {
		warn(cmd, fmt.Errorf("%s has %d sessions; this is the last, and --transcript chooses another", path, len(sessions)))
	}
	warn(cmd, session.Warnings(nil)...)
	return file, session, nil
}
