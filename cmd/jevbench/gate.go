package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/gate"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
	"github.com/spf13/cobra"
)

var errGateFailed = errors.New("the gate failed")

// A gateCommand has the settings of one use of the command.
type gateCommand struct {
	*corpusFlags
	rules  gate.Rules
	update bool
	// save is the folder for the new run, if the user names one.
	save string

	// These are set once the baseline has been loaded from dir.
	dir  string
	base *record.Run
	gate *gate.Gate
	// runDir is the folder that holds the new run whole, if any does.
	runDir string
}

func newGateCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate BASE [RUN...]",
		Short: "Fail if results have moved from a saved run",
		Long: "Gate repeats the saved run BASE and compares the two, or compares BASE with RUN or its shards.\n" +
			"It exits with 1 if reduction moved, recall fell, or flags, declines or failures rose,\n" +
			"and shows the top changes with the diff command that lists them all.\n\n" +
			"A program, a live asker or a model in BASE is started only if you name it again.",
		Example: "  jevbench gate results/baseline\n" +
			"  jevbench gate results/baseline --strategy 'exec:cmd=node bridge.mjs dist/index.js' --min recall=60%\n" +
			"  jevbench gate runs/main runs/branch --format markdown",
		Args: cobra.MinimumNArgs(1),
	}
	g := &gateCommand{
		corpusFlags: &corpusFlags{access: service.DefaultAccess(), format: addFormatFlag(cmd, table.Text)},
		rules:       gate.Rules{TranscriptTolerance: gate.DefaultTranscriptTolerance},
	}
	g.addArmFlags(cmd, ", in place of the baseline's")
	g.addRunFlags(cmd)
	addJobsFlag(cmd, &g.jobs)
	flags := cmd.Flags()
	flags.StringArrayVar(&g.config.Paths, "corpus", nil, "the `path` of the transcripts, in place of the baseline's own")
	flags.StringSliceVar(&g.rules.Tolerances, "tolerance", nil, "how far a figure may move, as `METRIC=VALUE`; time=20% also checks time")
	flags.StringSliceVar(&g.rules.Min, "min", nil, "the least that a strategy under test must have, as `METRIC=VALUE`")
	flags.StringSliceVar(&g.rules.Max, "max", nil, "the most that a strategy under test may have, as `METRIC=VALUE`")
	flags.Var(parsedFlag[float64]{&g.rules.TranscriptTolerance, "points", spec.ParsePoints, spec.Percent},
		"transcript-tolerance", "how far a share may move in any one transcript")
	flags.BoolVar(&g.rules.Exact, "exact", false, "demand identical records")
	flags.BoolVar(&g.update, "update", false, "accept the change: make the new run the baseline")
	flags.StringVar(&g.save, "save", "", "save the new run in this new `folder` (default: a temporary one, if the gate fails)")

	cmd.RunE = g.run
	return cmd
}

func (g *gateCommand) run(cmd *cobra.Command, dirs []string) error {
	for _, name := range []string{"strategy", "asker", "reader", "quiz", "dry-run"} {
		if cmd.Flags().Changed(name) && len(dirs) > 1 {
			return fmt.Errorf("--%s is for repeating BASE, and has no effect on a saved RUN", name)
		}
	}
	if err := g.load(dirs[0]); err != nil {
		return err
	}
	if len(dirs) > 1 {
		run, err := record.LoadWhole(dirs[1:]...)
		if err != nil {
			return err
		}
		if len(dirs) == 2 {
			g.runDir = dirs[1]
		}
		return g.check(cmd, run)
	}
	open := func(config record.Config, access service.Access) (*scan.Scanner, error) {
		return scan.Repeat(g.base, config, access)
	}
	return g.measure(cmd, g.config.Paths, open, func(run *record.Run) error { return g.check(cmd, run) })
}

// load reads the baseline, and makes the gate.
func (g *gateCommand) load(dir string) (err error) {
	g.dir = dir
	g.base, err = record.LoadWhole(dir)
	if err != nil {
		return err
	}
	if g.update {
		if err := atomicdir.CheckWritable(dir); err != nil {
			return err
		}
	}
	if g.save != "" {
		if err := atomicdir.CheckNew(g.save); err != nil {
			return err
		}
	}
	g.rules.Strategies = g.config.Strategies
	g.rules.Askers = g.config.Askers
	g.rules.Record = g.access.Record
	g.rules.Explain = []string{"jevbench", "explain", dir}
	paths := g.config.Paths
	if len(paths) == 0 && slices.Contains(g.base.Manifest.Config.Paths, public.PrivatePath) {
		paths = []string{"PATH"}
	}
	for _, path := range paths {
		g.rules.Explain = append(g.rules.Explain, "--corpus", path)
	}
	g.gate, err = gate.New(g.rules)
	return err
}

func (g *gateCommand) check(cmd *cobra.Command, run *record.Run) error {
	if g.save != "" {
		if err := g.saveRun(run, g.save); err != nil {
			return err
		}
	}
	if g.update {
		return g.accept(cmd, run)
	}
	result, err := g.gate.Check(g.base, run)
	if errors.Is(err, gate.ErrIncomparable) {
		return g.explainIncomparable(cmd, err, run)
	}
	if err != nil {
		return err
	}
	if err := g.addChanges(cmd, result, run); err != nil {
		return err
	}
	return g.show(cmd, result)
}

func (g *gateCommand) saveRun(run *record.Run, dir string) error {
	g.runDir = dir
	return uninterrupted(func() error { return run.Save(dir) })
}

// addChanges gives the arms that failed their top changes, and the diff command. A problem with either leaves the verdict as it is.
func (g *gateCommand) addChanges(cmd *cobra.Command, result *gate.Result, run *record.Run) error {
	pairs := result.AddChanges()
	if len(pairs) == 0 {
		return nil
	}
	// Standard input cannot be read twice.
	files := record.Config{Paths: list.Filter(g.config.Paths, func(path string) bool { return path != "-" }), Quiz: g.config.Quiz}
	corpus, err := findCorpus(cmd, []*record.Run{g.base, run}, files)
	if err == nil {
		corpus.Scanner.Jobs = g.jobs
		corpus.Locate(cmd.Context(), pairs)
		if err := errors.Join(cmd.Context().Err(), corpus.Scanner.Close()); err != nil {
			return err
		}
	} else {
		// The changes stay placed at their cuts, and diff will say what it lacks.
		files = record.Config{}
	}
	if err := g.keepForDiff(run); err != nil {
		warn(cmd, fmt.Errorf("the new run could not be kept for `jevbench diff`; name a folder with --save: %w", err))
		return nil
	}
	words := []string{"jevbench", "diff", g.dir, g.runDir}
	for _, path := range files.Paths {
		words = append(words, "--corpus", path)
	}
	if files.Quiz != "" {
		words = append(words, "--quiz", files.Quiz)
	}
	result.AddDiffCommand(words)
	return nil
}

// keepForDiff saves the new run in a temporary folder, unless it is saved already.
func (g *gateCommand) keepForDiff(run *record.Run) error {
	if g.runDir != "" {
		return nil
	}
	dir, err := os.MkdirTemp("", "jevbench-run-")
	if err != nil {
		return err
	}
	return g.saveRun(run, dir)
}

// explainIncomparable lists the transcripts that differ, and adds a remedy to err.
// Whoever gives --exact is checking someone's run, and must not be led to overwrite it.
func (g *gateCommand) explainIncomparable(cmd *cobra.Command, err error, run *record.Run) error {
	if errors.Is(err, gate.ErrOtherMethod) {
		if g.rules.Exact {
			return fmt.Errorf("%w; to check the run, use jevbench %s, which made it, "+
				"and only if it is your own baseline renew it with --update", err, g.base.Manifest.Version)
		}
		return fmt.Errorf("%w; make a new baseline with --update", err)
	}
	for _, change := range gate.CorpusChanges(g.base, run) {
		warn(cmd, errors.New(change.String()))
	}
	if g.rules.Exact {
		return fmt.Errorf("%w; checking a run takes just the files and settings that it was made with", err)
	}
	return fmt.Errorf("%w; if that is meant, accept it with --update", err)
}

func (g *gateCommand) show(cmd *cobra.Command, result *gate.Result) error {
	if err := gate.Show(cmd.OutOrStdout(), *g.format, result); err != nil || result.Passed {
		return err
	}
	return errGateFailed
}

// accept makes run the baseline, unless it is beyond a limit.
func (g *gateCommand) accept(cmd *cobra.Command, run *record.Run) error {
	result, err := g.gate.Accept(g.base, run)
	if err != nil {
		return fmt.Errorf("%w; %s is left as it was", err, g.dir)
	}
	if !result.Updated {
		return fmt.Errorf("%w, so %s is left as it was", g.show(cmd, result), g.dir)
	}
	gate.KeepCorpus(g.base, run)
	if err := uninterrupted(func() error { return run.Replace(g.dir) }); err != nil {
		return err
	}
	return gate.Show(cmd.OutOrStdout(), *g.format, result)
}
