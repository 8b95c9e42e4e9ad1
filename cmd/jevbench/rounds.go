package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/rounds"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/spf13/cobra"
)

func newRoundsCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rounds [PATH...]",
		Short: "Compact whole transcripts again and again, and count the cost",
		Long: "Rounds replays each transcript through a context window, and feeds each compaction's output into the next.\n" +
			"It says what each strategy's input costs beside the agent's own compactions, and at which round it stops making enough room.",
		Example: "  jevbench rounds ~/.claude/projects --window 100000\n" +
			`  jevbench rounds logs --strategy plus --fallback 'cmd=claude -p --safe-mode --tools "" --no-session-persistence'`,
	}
	config := rounds.Config{Options: window.Options{Window: 200_000}, Trigger: 0.6}
	f := newCorpusFlags(cmd)
	f.addArmFlags(cmd, ", repeatable")
	addAdviserFlags(cmd, &config.Adviser)
	cmd.Flags().Var(countFlag(&config.Window, 1), "window", "tokens that the context holds; 50000 for the built-in corpus")
	cmd.Flags().Var(countFlag(&config.Prefix, 0), "prefix", "tokens of system prompt and tools in every request")
	cmd.Flags().Var(triggerFlag{&config}, "trigger", "compact at the end of a turn from this `percentage` full, or when \"adviser\" hints")
	cmd.Flags().StringVar(&config.Fallback, "fallback", "", "a `model` to write the host's summary: NAME, or model=, cmd= or replay= with options")
	host := cmd.Flags().String("host-model", "", "the `model` whose cache prices apply (default: the host of the price table)")
	cmd.Flags().Var(amountFlag(&config.Prices.Read, 0), "price-read",
		"`dollars` for a million tokens read from the prompt cache (default: the host model's)")
	cmd.Flags().Var(amountFlag(&config.Prices.Write, 0), "price-write", "`dollars` for a million tokens written to it (default: the host model's)")
	// This comes after the flags are declared, so that their help shows no default.
	config.Prices = window.Prices{Read: unsetPrice, Write: unsetPrice}

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(f.config.Strategies) == 0 {
			f.config.Strategies = []string{spec.FastJev}
		}
		if err := completePrices(&config.Prices, cmp.Or(f.access.Prices, price.BuiltIn()), *host, *f.format); err != nil {
			return err
		}
		fitBuiltInCorpus(cmd, paths, &config.Window)
		config.Command = commandLine(cmd, *f.format, paths)
		work := func(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*rounds.Report, error) {
			return rounds.Run(ctx, s, sources, config)
		}
		return runStudy(cmd, f, paths, scan.Open, work, rounds.Show)
	}
	return cmd
}

// completePrices takes from the table each cache price that no flag or config file gave.
func completePrices(prices *window.Prices, known *price.Table, host string, format table.Format) error {
	name, rate, err := known.Host(host)
	if err != nil {
		return fmt.Errorf("--host-model: %w", err)
	}
	if format == table.HTML {
		name = public.Text(name)
	}
	if prices.Read == unsetPrice && prices.Write == unsetPrice {
		prices.Source = name + ", by " + known.Source
	}
	if prices.Read == unsetPrice {
		prices.Read = rate.CacheRead
	}
	if prices.Write == unsetPrice {
		prices.Write = rate.CacheWrite
	}
	return nil
}

// unsetPrice is a value that the price flags refuse.
const unsetPrice = -1

// fitBuiltInCorpus gives the built-in corpus a window that it can fill, unless --window is set.
func fitBuiltInCorpus(cmd *cobra.Command, paths []string, window *int) {
	if flag := cmd.Flags().Lookup("window"); len(paths) == 0 && !flag.Changed && flag.Value.String() == flag.DefValue {
		*window = 50_000
	}
}

// triggerFlag is the value of --trigger.
type triggerFlag struct{ *rounds.Config }

func (f triggerFlag) String() string {
	if f.ByAdviser {
		return "adviser"
	}
	return spec.Percent(f.Trigger)
}

func (f triggerFlag) Type() string { return "percentage" }

func (f triggerFlag) Set(text string) (err error) {
	f.ByAdviser = text == "adviser"
	if f.ByAdviser {
		return nil
	}
	// 0.6, 60% and 60 are all the same.
	f.Trigger, err = spec.ParseShare(text)
	if err != nil {
		f.Trigger, err = spec.ParseShare(text + "%")
	}
	if err != nil {
		return errors.New(`want a percentage, such as 60, or "adviser"`)
	}
	return nil
}
