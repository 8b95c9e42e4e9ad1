package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/layout"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
	"github.com/spf13/cobra"
)

// corpusFlags are those of every command that goes through a corpus.
type corpusFlags struct {
	config record.Config
	access service.Access
	kinds  []string
	jobs   int
	shard  record.Shard
	format *table.Format
}

// newCorpusFlags adds the flags that all such commands have.
func newCorpusFlags(cmd *cobra.Command) *corpusFlags {
	f := &corpusFlags{config: bench.DefaultConfig(), access: service.DefaultAccess(), format: addFormatFlag(cmd, table.Text)}
	addSeedFlag(cmd, &f.config.Seed)
	addJobsFlag(cmd, &f.jobs)
	return f
}

// addCaseFlags adds the flags that say how transcripts are cut.
func (f *corpusFlags) addCaseFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	cases := &f.config.Cases
	flags.StringSliceVar(&f.kinds, "cases", nil,
		"`kinds` of case: boundary, blind, end (default: the first two, and end for a stretch with neither)")
	flags.Var(countFlag(&cases.MinPastTokens, 0), "min-past-tokens", "tokens that a blind cut needs behind it")
	flags.Var(countFlag(&cases.MinFutureCalls, 0), "min-future-calls", "calls that a blind cut needs ahead of it")
	flags.Var(countFlag(&cases.MaxCuts, 1), "max-cuts", "most blind cuts in one stretch")
}

// addArmFlags adds the flags that name strategies and askers, and those that say how services are reached.
// remark follows the name of the first two in their help.
func (f *corpusFlags) addArmFlags(cmd *cobra.Command, remark string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.config.Strategies, "strategy", nil,
		"`NAME[:key=value,...]`"+remark+": "+strings.Join(lineup.Names(), ", "))
	flags.StringArrayVar(&f.config.Askers, "asker", nil,
		"`NAME` of what answers in Jev's place"+remark+": "+strings.Join(service.AskerNames(), ", ")+" (default "+spec.DefaultAsker+")")
	addAccessFlags(cmd, &f.access, &f.config.Model)
	flags.BoolVar(&f.access.DryRun, "dry-run", false, "send nothing; show the requests, tokens and price")
	flags.BoolVar(&f.access.ShowPayloads, "show-payloads", false, "a dry run that also prints exactly what would be sent")
}

func (f *corpusFlags) addQuizFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.config.Quiz, "quiz", "", "a TOML `file` of your own questions and their answers")
}

// addRunFlags adds the flags of the commands that make a run which can be saved.
func (f *corpusFlags) addRunFlags(cmd *cobra.Command) {
	f.addQuizFlag(cmd)
	cmd.Flags().StringVar(&f.config.Reader, "reader", "", "a `model` to sit the quiz: NAME, or model=, cmd= or replay= with options")
	cmd.Flags().BoolVar(&f.config.KeepNames, "keep-names", false,
		"keep the names of transcripts and folders in a saved run or a page, though they may be private")
}

// An opener is a function such as [scan.Open].
type opener func(record.Config, service.Access) (*scan.Scanner, error)

// runCommand opens the configuration for the corpus at paths, gives the scanner to work, and shows the result.
func runCommand[Result any](
	cmd *cobra.Command, f *corpusFlags, paths []string,
	open opener, work func(*scan.Scanner) (Result, error), show func(io.Writer, table.Format, Result) error,
) (err error) {
	f.config.Paths = paths
	f.config.Cases.Kinds, err = parseNames("kind of case", f.kinds, corpus.CaseKinds)
	if err := cmp.Or(err, checkAccess(&f.access)); err != nil {
		return err
	}
	s, err := open(f.config, f.access)
	if err != nil {
		return err
	}
	defer func() {
		showReceipt(cmd, s.Services)
		err = errors.Join(err, s.Close())
	}()
	s.Jobs = f.jobs
	s.Shard = f.shard
	s.Public = *f.format == table.HTML
	s.Warn = warnings(cmd)
	result, err := work(s)
	if err != nil {
		return err
	}
	// The result of a dry run would mean nothing.
	if plan := s.Services.Plan(); plan != nil {
		return layout.Plan(cmd.OutOrStdout(), *f.format, plan)
	}
	return show(cmd.OutOrStdout(), *f.format, result)
}

// runStudy is [runCommand] for work that goes through the whole corpus, with a bar to show its progress.
func runStudy[Result any](
	cmd *cobra.Command, f *corpusFlags, paths []string,
	open opener, work func(context.Context, *scan.Scanner, []corpus.Source) (Result, error), show func(io.Writer, table.Format, Result) error,
) error {
	return runCommand(cmd, f, paths, open, func(s *scan.Scanner) (none Result, _ error) {
		sources, err := s.Sources(cmd.InOrStdin())
		if err != nil {
			return none, err
		}
		s.Progress = progress(cmd, len(sources))
		return work(cmd.Context(), s, sources)
	}, show)
}

// measure makes a run of the corpus at paths, and gives it to use.
func (f *corpusFlags) measure(cmd *cobra.Command, paths []string, open opener, use func(*record.Run) error) error {
	work := func(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*record.Run, error) {
		return (&bench.Runner{Scanner: s}).Run(ctx, sources)
	}
	return runStudy(cmd, f, paths, open, work, func(_ io.Writer, _ table.Format, run *record.Run) error { return use(run) })
}

// addAccessFlags adds the flags of every command that can ask a live service.
func addAccessFlags(cmd *cobra.Command, access *service.Access, model *string) {
	access.OnSend = windDownOnInterrupt
	flags := cmd.Flags()
	flags.StringVar(&access.BaseURL, "base-url", "", "Jev's `URL`, as a root or in full (default: TYPESAFE_BASE_URL, or the official one)")
	flags.StringVar(model, "model", "", "the `version` of Jev to ask (default: TYPESAFE_DEFAULT_MODEL, or jev-latest)")
	flags.StringVar(&access.Record, "record", access.Record, "the `file` that keeps live answers, and from which a run resumes")
	flags.BoolVar(&access.Reuse, "reuse", false, "also reuse recorded answers of a command, or of another server")
	addPricesFlag(cmd, access)
	flags.Var(amountFlag(&access.MaxCost, 0), "max-cost", "stop before this many `dollars` are spent")
	flags.Var(countFlag(&access.Concurrency, 1), "concurrency", "most requests in flight")
	flags.Var(amountFlag(&access.Rate, 0.001), "rate", "most `requests` a second")
	flags.DurationVar(&access.Timeout, "timeout", access.Timeout, "`time` allowed for one attempt to ask Jev")
	flags.Var(countFlag(&access.MaxQuestions, 1), "max-questions", "split a live request that has more questions (default: no limit)")
	flags.Var(countFlag(&access.MaxRequestBytes, 1), "max-request-bytes", "split a live request that has more bytes (default: no limit)")
}

func addPricesFlag(cmd *cobra.Command, access *service.Access) {
	read := func(path string) (_ string, err error) {
		access.Prices, err = price.Read(path)
		return path, err
	}
	value := parsedFlag[string]{new(""), "file", read, func(path string) string { return path }}
	cmd.Flags().Var(value, "prices", "a TOML `file` of prices to use in place of jevbench's own")
}

// checkAccess completes and checks the flags once they are parsed.
func checkAccess(access *service.Access) error {
	access.DryRun = access.DryRun || access.ShowPayloads
	if access.Timeout <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	return nil
}

// showReceipt tells what a command spent, if it could spend anything.
func showReceipt(cmd *cobra.Command, services *service.Services) {
	if receipt := services.Receipt(); receipt != "" {
		warn(cmd, errors.New(receipt))
	}
}
