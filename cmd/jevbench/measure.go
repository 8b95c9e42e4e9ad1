package main

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/report"
)

// corpusFlags are those of every command that cuts a corpus into cases.
type corpusFlags struct {
	config  bench.Config
	kinds   []string
	jobs    int
	shard   bench.Shard
	growths bool
	access  *bench.Access
}

func addCorpusFlags(cmd *cobra.Command) *corpusFlags {
	f := &corpusFlags{config: bench.DefaultConfig(), access: new(bench.DefaultAccess())}
	flags, cases := cmd.Flags(), &f.config.Cases
	flags.StringSliceVar(&f.kinds, "cases", nil,
		"`kinds` of case: boundary, blind, end (default: the first two, and end for a stretch with neither)")
	flags.Var(countFlag{&cases.MinPastTokens, 0}, "min-past-tokens", "tokens that a blind cut needs behind it")
	flags.Var(countFlag{&cases.MinFutureCalls, 0}, "min-future-calls", "calls that a blind cut needs ahead of it")
	flags.Var(countFlag{&cases.MaxCuts, 1}, "max-cuts", "most blind cuts in one stretch")
	addSeedFlag(cmd, &f.config.Seed)
	addJobsFlag(cmd, &f.jobs)
	return f
}

// addArmFlags adds the flags that name strategies and askers, and those that say how services are reached.
func addArmFlags(cmd *cobra.Command, config *bench.Config, repeat string) *bench.Access {
	cmd.Flags().StringArrayVar(&config.Strategies, "strategy", nil,
		"`NAME[:key=value,...]`"+repeat+": "+strings.Join(bench.StrategyNames(), ", "))
	cmd.Flags().StringArrayVar(&config.Askers, "asker", nil,
		"`NAME` of what answers in Jev's place"+repeat+": "+strings.Join(bench.AskerNames(), ", ")+" (default "+bench.DefaultAsker+")")
	access := addAccessFlags(cmd, &config.Model)
	cmd.Flags().BoolVar(&access.DryRun, "dry-run", false, "send nothing; show the requests, tokens and price")
	cmd.Flags().BoolVar(&access.ShowPayloads, "show-payloads", false, "a dry run that also prints exactly what would be sent")
	return access
}

func addQuizFlag(cmd *cobra.Command, config *bench.Config) {
	cmd.Flags().StringVar(&config.Quiz, "quiz", "", "a TOML `file` of your own questions and their answers")
}

func addReaderFlag(cmd *cobra.Command, config *bench.Config) {
	cmd.Flags().StringVar(&config.Reader, "reader", "", "a `model` to sit the quiz: NAME, or model=, cmd= or replay= with options")
}

// settle completes the configuration once the flags are parsed.
func (f *corpusFlags) settle(paths []string) (err error) {
	f.config.Paths = paths
	f.config.Cases.Kinds, err = parseNames("kind of case", f.kinds, corpus.CaseKinds)
	return cmp.Or(err, settleAccess(f.access))
}

// measure runs the configured arms on the corpus at paths, and gives the run to show.
func (f *corpusFlags) measure(cmd *cobra.Command, paths []string, format report.Format, show func(*bench.Run) error) (err error) {
	if err := f.settle(paths); err != nil {
		return err
	}
	runner, err := bench.NewRunner(f.config, *f.access)
	if err != nil {
		return err
	}
	return f.run(cmd, runner, format, show)
}

// run is withRunner for a plain run.
func (f *corpusFlags) run(cmd *cobra.Command, runner *bench.Runner, format report.Format, show func(*bench.Run) error) error {
	return withRunner(cmd, f, runner, format, func(runner *bench.Runner, sources []corpus.Source) (*bench.Run, error) {
		return runner.Run(cmd.Context(), sources)
	}, show)
}

// study does some work with a runner on the corpus at paths, and shows the result, or else a dry run's plan.
func study[T any](
	cmd *cobra.Command, f *corpusFlags, paths []string, newRunner func(bench.Config, bench.Access) (*bench.Runner, error),
	format report.Format, show func(io.Writer, report.Format, T) error, work func(*bench.Runner, []corpus.Source) (T, error),
) (err error) {
	if err := f.settle(paths); err != nil {
		return err
	}
	runner, err := newRunner(f.config, *f.access)
	if err != nil {
		return err
	}
	return withRunner(cmd, f, runner, format, work, func(result T) error { return show(cmd.OutOrStdout(), format, result) })
}

// withRunner gives the result of work to show, unless the run is a dry one, and closes the runner.
func withRunner[T any](
	cmd *cobra.Command, f *corpusFlags, runner *bench.Runner, format report.Format, work func(*bench.Runner, []corpus.Source) (T, error), show func(T) error,
) (err error) {
	defer release(cmd, runner.Services, &err)
	sources, err := runner.Sources(cmd.InOrStdin())
	if err != nil {
		return err
	}
	runner.Jobs, runner.Shard, runner.WithGrowths = f.jobs, f.shard, f.growths
	runner.Public = format == report.HTML
	runner.Progress, runner.Warn = progress(cmd, len(sources)), warnings(cmd)
	result, err := work(runner, sources)
	if err != nil {
		return err
	}
	if planned, err := showPlan(cmd, runner.Services, format); planned {
		return err
	}
	return show(result)
}
