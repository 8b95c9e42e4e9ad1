package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/report"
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
	flags, format := addCorpusFlags(cmd), addFormatFlag(cmd, report.Table)
	flags.access = addArmFlags(cmd, &flags.config, "")
	addQuizFlag(cmd, &flags.config)
	name := cmd.Flags().String("transcript", "", "the `name` of the file or session, if there are several")
	corpusPaths := cmd.Flags().StringArray("corpus", nil, "the `path` of the transcripts, in place of a saved run's own")

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		saved, runner, err := flags.revisit(cmd, paths, *corpusPaths)
		if err != nil {
			return err
		}
		defer release(cmd, runner.Services, &err)
		sources, err := runner.Sources(cmd.InOrStdin())
		if err != nil {
			return err
		}
		sessions, ids, err := chooseSessions(cmd, sources, *name, saved)
		if err != nil {
			return err
		}
		runner.Warn = func(err error) { warn(cmd, err) }
		explanation, err := runner.Explain(cmd.Context(), sessions, ids)
		if err != nil {
			return err
		}
		if planned, err := showPlan(cmd, runner.Services, format.Format); planned {
			return err
		}
		return report.Explanation(cmd.OutOrStdout(), format.Format, explanation)
	}
	return cmd
}

// revisit returns the runner of the arm to explain, and the saved run if paths name one.
func (f *corpusFlags) revisit(cmd *cobra.Command, paths, corpusPaths []string) (saved *bench.Run, runner *bench.Runner, err error) {
	if len(paths) == 0 || !bench.IsSaved(paths[0]) {
		if err = f.settle(append(paths, corpusPaths...)); err == nil {
			runner, err = bench.NewRunnerOfOne(f.config, *f.access)
		}
		return nil, runner, err
	}
	for _, flag := range []string{"seed", "cases", "min-past-tokens", "min-future-calls", "max-cuts"} {
		if cmd.Flags().Changed(flag) {
			return nil, nil, fmt.Errorf("--%s is fixed by the saved run; to change it, name the transcript in place of the run", flag)
		}
	}
	saved, err = bench.Load(paths[0])
	if err = cmp.Or(err, f.settle(corpusPaths)); err == nil {
		runner, err = saved.Revisit(f.config, *f.access)
	}
	return saved, runner, err
}

// chooseSessions reads the source with the given name. With a saved run it must
// be unchanged, and the ids of the cases that the run has of it are returned too.
func chooseSessions(cmd *cobra.Command, sources []corpus.Source, name string, saved *bench.Run) (sessions []corpus.Session, ids []string, err error) {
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
		for _, session := range sessions {
			if saved != nil {
				ids = append(ids, saved.CasesOf(session.Transcript)...)
			}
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
	return nil, nil, fmt.Errorf("%s is not in the run, which leaves out repeats of other transcripts, or it or jevbench has changed since; to explain it as it is now, name it in place of the run", sources[0].Path)
}
