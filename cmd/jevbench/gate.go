package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/report"
)

var errGateFailed = errors.New("the gate failed")

// gateFlags are the settings of one use of the gate command.
type gateFlags struct {
	corpusFlags
	rules  bench.GateRules
	format *formatFlag
	update bool
}

func newGateCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate BASE [RUN...]",
		Short: "Fail if results have moved from a saved run",
		Long: "Gate repeats the saved run BASE and compares the two, or compares BASE with RUN or its shards.\n" +
			"It exits with 1 if reduction moved, recall fell, or flags, declines or failures rose.\n\n" +
			"A program, a live asker or a model in BASE is started only if you name it again.",
		Example: "  jevbench gate results/baseline\n" +
			"  jevbench gate results/baseline --strategy 'exec:cmd=node bridge.mjs dist/index.js' --min recall=60%\n" +
			"  jevbench gate runs/main runs/branch --format markdown",
		Args: cobra.MinimumNArgs(1),
	}
	f, flags := &gateFlags{format: addFormatFlag(cmd, report.Table), rules: bench.GateRules{Ruin: bench.DefaultRuin}}, cmd.Flags()
	f.access = addArmFlags(cmd, &f.config, ", in place of the baseline's")
	addQuizFlag(cmd, &f.config)
	addReaderFlag(cmd, &f.config)
	addJobsFlag(cmd, &f.jobs)
	addKeepNamesFlag(cmd, &f.config)
	flags.StringArrayVar(&f.config.Paths, "corpus", nil, "the `path` of the transcripts, in place of the baseline's own")
	flags.StringSliceVar(&f.rules.Tolerances, "tolerance", nil, "how far a figure may move, as `METRIC=VALUE`; time=20% also checks time")
	flags.StringSliceVar(&f.rules.Min, "min", nil, "the least that a strategy under test must have, as `METRIC=VALUE`")
	flags.StringSliceVar(&f.rules.Max, "max", nil, "the most that a strategy under test may have, as `METRIC=VALUE`")
	flags.Var(pointsFlag{shareFlag{&f.rules.Ruin}}, "transcript-tolerance", "how far a share may move in any one transcript")
	flags.BoolVar(&f.rules.Exact, "exact", false, "demand identical records")
	flags.BoolVar(&f.update, "update", false, "accept the change: make the new run the baseline")

	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		for _, name := range []string{"strategy", "asker", "reader", "quiz", "dry-run"} {
			if flags.Changed(name) && len(dirs) > 1 {
				return fmt.Errorf("--%s is for repeating BASE, and has no effect on a saved RUN", name)
			}
		}
		base, err := bench.LoadWhole(dirs[0])
		if err = cmp.Or(err, settleAccess(f.access)); err != nil {
			return err
		}
		if f.update {
			if err := bench.CheckWritable(dirs[0]); err != nil {
				return err
			}
		}
		gate, err := f.gate(dirs[0], base)
		if err != nil {
			return err
		}
		judge := func(run *bench.Run) error { return f.judge(cmd, gate, dirs[0], base, run) }
		if len(dirs) > 1 {
			run, err := bench.LoadWhole(dirs[1:]...)
			if err != nil {
				return err
			}
			return judge(run)
		}
		runner, err := base.Repeat(f.config, *f.access)
		if err != nil {
			return err
		}
		return f.run(cmd, runner, f.format.Format, judge)
	}
	return cmd
}

func (f *gateFlags) gate(dir string, base *bench.Run) (*bench.Gate, error) {
	f.rules.Strategies, f.rules.Askers, f.rules.Record = f.config.Strategies, f.config.Askers, f.access.Record
	f.rules.Explain = []string{"jevbench", "explain", dir}
	paths := f.config.Paths
	if len(paths) == 0 && slices.Contains(base.Manifest.Config.Paths, bench.PrivatePath) {
		paths = []string{"PATH"}
	}
	for _, path := range paths {
		f.rules.Explain = append(f.rules.Explain, "--corpus", path)
	}
	return bench.NewGate(f.rules)
}

func (f *gateFlags) judge(cmd *cobra.Command, gate *bench.Gate, dir string, base, run *bench.Run) error {
	if f.update {
		return f.accept(cmd, gate, dir, base, run)
	}
	result, err := gate.Check(base, run)
	if errors.Is(err, bench.ErrIncomparable) {
		return f.explainIncomparable(cmd, err, base, run)
	}
	if err != nil {
		return err
	}
	return f.show(cmd, result)
}

// explainIncomparable lists the transcripts that differ, and adds a remedy to err.
// Whoever gives --exact is checking someone's run, and must not be led to overwrite it.
func (f *gateFlags) explainIncomparable(cmd *cobra.Command, err error, base, run *bench.Run) error {
	if errors.Is(err, bench.ErrOtherMethod) {
		if f.rules.Exact {
			return fmt.Errorf("%w; to check the run, use jevbench %s, which made it, and only if it is your own baseline renew it with --update", err, base.Manifest.Version)
		}
		return fmt.Errorf("%w; make a new baseline with --update", err)
	}
	for _, change := range bench.CorpusChanges(base, run) {
		warn(cmd, errors.New(change.String()))
	}
	if f.rules.Exact {
		return fmt.Errorf("%w; checking a run takes just the files and settings that it was made with", err)
	}
	return fmt.Errorf("%w; if that is meant, accept it with --update", err)
}

func (f *gateFlags) show(cmd *cobra.Command, result *bench.GateResult) error {
	if err := report.Gate(cmd.OutOrStdout(), f.format.Format, result); err != nil || result.Passed {
		return err
	}
	return errGateFailed
}

// accept makes run the baseline, unless it is beyond a limit.
func (f *gateFlags) accept(cmd *cobra.Command, gate *bench.Gate, dir string, base, run *bench.Run) error {
	result, err := gate.Accept(base, run)
	if err != nil {
		return fmt.Errorf("%w; %s is left as it was", err, dir)
	}
	if !result.Updated {
		return fmt.Errorf("%w, so %s is left as it was", f.show(cmd, result), dir)
	}
	run.KeepCorpusOf(base)
	if err := uninterrupted(func() error { return run.Replace(dir) }); err != nil {
		return err
	}
	return report.Gate(cmd.OutOrStdout(), f.format.Format, result)
}
