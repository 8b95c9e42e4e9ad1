package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/report"
	"github.com/jevbench/jevbench/strategy"
)

func newCompactCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compact FILE",
		Short: "Compact one transcript, to standard output",
		Long: "Compact prunes the last stretch of a transcript with one strategy, fast-jev unless another is named.\n" +
			"The JSON has the messages, the decisions, the stats and the risk flags. FILE is never changed.",
		Example: "  jevbench compact session.jsonl --asker stub:truncate\n" +
			"  jevbench compact - --strategy fast-jev:marker=true --format table < session.jsonl",
		Args: oneArgument,
	}
	var config bench.Config
	access := addArmFlags(cmd, &config, "")
	addSeedFlag(cmd, &config.Seed)
	format := addFormatFlag(cmd, report.JSON)
	name := cmd.Flags().String("transcript", "", "the `name` or id of the session, if the file has several")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		file, session, err := readOne(cmd, args[0], parseChoice(*name))
		if err = cmp.Or(err, settleAccess(access)); err != nil {
			return err
		}
		runner, err := bench.NewRunnerOfOne(config, *access)
		if err != nil {
			return err
		}
		defer release(cmd, runner.Services, &err)
		compaction, err := runner.Compact(cmd.Context(), session.Transcript)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if planned, err := showPlan(cmd, runner.Services, format.Format); planned {
			return err
		}
		if compaction.Outcome == strategy.Fallback {
			warn(cmd, errors.New("too little was removed: the plugin's hook would discard this output and let the host summarise"))
		}
		compaction.MalformedLines = file.BadLines
		return report.Compaction(cmd.OutOrStdout(), format.Format, compaction)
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
	for _, warning := range session.Warnings(nil) {
		warn(cmd, warning)
	}
	return file, session, nil
}
