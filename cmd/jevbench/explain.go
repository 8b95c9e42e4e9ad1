package main

import (
	"cmp"
	"fmt"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/record"
	"github.com/spf13/cobra"
)

func newExplainCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [PATH | RUN]",
		Short: "List the facts that a strategy lost on one transcript, and its risk flags",
		Long: "Explain shows each lost fact, where it stood, where it was needed and the decision that removed it,\n" +
			"and the place of each risk flag. It quotes the transcript, with secrets masked.\n\n" +
			"Name a transcript, a folder or a saved run; with none it uses the built-in corpus. A saved run supplies\n" +
			"its cases, seed and quiz, and the strategy and asker unless you name them.",
		Example: "  jevbench explain session.jsonl --strategy recency:budget=10%\n" +
			"  jevbench explain runs/first --transcript session.jsonl --corpus ~/.claude/projects\n" +
			"  jevbench explain --transcript synth-03",
		Args: cobra.MaximumNArgs(1),
	}
	f := newCorpusFlags(cmd)
	f.addCaseFlags(cmd)
	f.addArmFlags(cmd, "")
	f.addQuizFlag(cmd)
	name := cmd.Flags().String("transcript", "", "the `name` of the file or session, if there are several")
	corpusPaths := cmd.Flags().StringArray("corpus", nil, "the `path` of the transcripts, in place of a saved run's own")

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		// saved is nil unless the cases are those of a saved run.
		var saved *record.Run
		work := func(s *scan.Scanner) (*explain.Explanation, error) {
			sources, err := s.Sources(cmd.InOrStdin())
			if err != nil {
				return nil, err
			}
			sessions, ids, err := chooseSessions(cmd, sources, *name, saved)
			if err != nil {
				return nil, err
			}
			return explain.Run(cmd.Context(), s, sessions, ids)
		}
		if len(paths) == 0 || !record.IsSaved(paths[0]) {
			return runCommand(cmd, f, append(paths, *corpusPaths...), scan.OpenOne, work, explain.Show)
		}
		for _, flag := range []string{"seed", "cases", "min-past-tokens", "min-future-calls", "max-cuts"} {
			if cmd.Flags().Changed(flag) {
				return fmt.Errorf("--%s is fixed by the saved run; to change it, name the transcript in place of the run", flag)
			}
		}
		saved, err = record.Load(paths[0])
		if err != nil {
			return err
		}
		open := func(config record.Config, access service.Access) (*scan.Scanner, error) {
			return scan.RepeatOne(saved, config, access)
		}
		return runCommand(cmd, f, *corpusPaths, open, work, explain.Show)
	}
	return cmd
}

// savedCases returns the ids of the cases that a run has of some sessions.
func savedCases(run *record.Run, sessions []corpus.Session) (ids []string) {
	transcripts := run.ByID()
	for _, session := range sessions {
		for _, c := range optional.Value(transcripts[history.Of(session.Transcript).ID]).Cases {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// chooseSessions reads the source with the given name. With a saved run it must
// be unchanged, and the ids of the cases that the run has of it are returned too.
func chooseSessions(cmd *cobra.Command, sources []corpus.Source, name string, saved *record.Run) (sessions []corpus.Session, ids []string, err error) {
	if name == "" && saved != nil && len(saved.Transcripts) == 1 {
		name = saved.Transcripts[0].Name
	}
	chosen := parseChoice(name)
	sources, err = chosen.sources(sources)
	if err != nil {
		return nil, nil, err
	}
	if len(sources) > 1 && (saved == nil && chosen.hash == "" || name == "") {
		return nil, nil, errAmbiguous(sources)
	}
	var unreadable error
	for _, source := range sources {
		// Another file of the same name may be the one.
		_, sessions, err = chosen.read(cmd, source)
		unreadable = cmp.Or(unreadable, err)
		if saved != nil {
			ids = savedCases(saved, sessions)
		}
		if len(sessions) > 0 && (saved == nil || ids != nil) {
			return sessions, ids, nil
		}
	}
	if unreadable != nil {
		return nil, nil, unreadable
	}
	if saved == nil {
		return nil, nil, chosen.errNoHash()
	}
	return nil, nil, fmt.Errorf("%s is not in the run, which leaves out repeats of other transcripts, or it or jevbench has changed since; "+
		"to explain it as it is now, name it in place of the run", sources[0].Path)
}
