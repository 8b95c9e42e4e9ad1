package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/report"
)

func newRoundsCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rounds [PATH...]",
		Short: "Compact whole transcripts again and again, and count the cost",
		Long: "Rounds replays each transcript through a context window, and feeds each compaction's output into the next.\n" +
			"It shows how pruning wears out as prose piles up, and what the input costs under prompt caching.",
		Example: "  jevbench rounds ~/.claude/projects --window 100000\n" +
			`  jevbench rounds logs --strategy plus --fallback 'cmd=claude -p --safe-mode --tools "" --no-session-persistence'`,
	}
	config := bench.RoundsConfig{Options: window.Options{Window: 200_000}, Trigger: 0.6}
	flags, format := addReplayFlags(cmd, ", repeatable", &config.Adviser), addFormatFlag(cmd, report.Table)
	cmd.Flags().Var(countFlag{&config.Window, 1}, "window", "tokens that the context holds; 50000 for the built-in corpus")
	cmd.Flags().Var(countFlag{&config.Prefix, 0}, "prefix", "tokens of system prompt and tools in every request")
	cmd.Flags().Var(triggerFlag{&config}, "trigger", "compact at the end of a turn from this `percentage` full, or when \"adviser\" hints")
	cmd.Flags().StringVar(&config.Fallback, "fallback", "", "a `model` to write the host's summary: NAME, or model=, cmd= or replay= with options")
	host := cmd.Flags().String("host-model", "", "the `model` whose cache prices apply (default: the host of the price table)")
	cmd.Flags().Var(amountFlag{&config.Prices.Read, 0}, "price-read", "`dollars` for a million tokens read from the prompt cache (default: the host model's)")
	cmd.Flags().Var(amountFlag{&config.Prices.Write, 0}, "price-write", "`dollars` for a million tokens written to it (default: the host model's)")
	// This comes after the flags are declared, so that their help shows no default.
	config.Prices = window.Prices{Read: unsetPrice, Write: unsetPrice}

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(flags.config.Strategies) == 0 {
			flags.config.Strategies = []string{"fast-jev"}
		}
		if err := settlePrices(&config.Prices, cmp.Or(flags.access.Prices, price.BuiltIn()), *host, format.Format); err != nil {
			return err
		}
		fitBuiltInCorpus(cmd, paths, &config.Window)
		return study(cmd, flags, paths, bench.NewRunner, format.Format, report.Rounds, func(runner *bench.Runner, sources []corpus.Source) (*bench.Rounds, error) {
			replayed, err := runner.Rounds(cmd.Context(), sources, config)
			if err == nil {
				replayed.Command = commandLine(cmd, format.Format, paths)
			}
			return replayed, err
		})
	}
	return cmd
}

// settlePrices takes from the table each cache price that no flag or config file gave.
func settlePrices(prices *window.Prices, table *price.Table, host string, format report.Format) error {
	name, rate, err := table.Host(host)
	if err != nil {
		return fmt.Errorf("--host-model: %w", err)
	}
	if format == report.HTML {
		name = bench.PublicArgument("host-model", name)
	}
	if prices.Read == unsetPrice && prices.Write == unsetPrice {
		prices.Source = name + ", by " + table.Source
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
type triggerFlag struct{ *bench.RoundsConfig }

func (f triggerFlag) String() string {
	if f.ByAdviser {
		return "adviser"
	}
	return bench.Percent(f.Trigger)
}

func (f triggerFlag) Type() string { return "percentage" }

func (f triggerFlag) Set(text string) (err error) {
	if f.ByAdviser = text == "adviser"; f.ByAdviser {
		return nil
	}
	// 0.6, 60% and 60 are all the same.
	if f.Trigger, err = bench.ParseShare(text); err != nil {
		if f.Trigger, err = bench.ParseShare(text + "%"); err != nil {
			return errors.New(`want a percentage, such as 60, or "adviser"`)
		}
	}
	return nil
}
