package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/report"
)

func newReportCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report RUN...",
		Short:   "Show a saved run again",
		Long:    "Report shows a folder that `run --out` saved, or all the shards of a run as one. It needs none of the transcripts.",
		Example: "  jevbench report runs/first --format markdown\n  jevbench report runs/first --by transcript,position",
		Args:    cobra.MinimumNArgs(1),
	}
	view := addViewFlags(cmd, addFormatFlag(cmd, table.Text))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := view.check(); err != nil {
			return err
		}
		run, err := record.LoadWhole(args...)
		if err != nil {
			return err
		}
		return view.show(cmd, run)
	}
	return cmd
}

// viewFlags choose how a run is shown, and where it is saved.
type viewFlags struct {
	format  *table.Format
	by      []string
	details []analysis.Detail
	out     string
	full    bool
}

func addViewFlags(cmd *cobra.Command, format *table.Format) *viewFlags {
	v := &viewFlags{format: format}
	cmd.Flags().StringSliceVar(&v.by, "by", nil, fmt.Sprintf("add a table for each of these `names`: %v", analysis.Details()))
	cmd.Flags().StringVar(&v.out, "out", "", "save the run in this new `folder`")
	cmd.Flags().BoolVar(&v.full, "full", false, "show every table after the first screen")
	return v
}

// isBrief reports whether the first screen is all that is wanted of a run. A run with a quiz or a reader has more to show.
func (v *viewFlags) isBrief(config *record.Config) bool {
	return !v.full && len(v.details) == 0 && config.Quiz == "" && config.Reader == "" && len(config.Askers) <= 1
}

func (v *viewFlags) check() (err error) {
	if *v.format == table.HTML {
		v.by = append(v.by, "transcript")
	}
	v.details, err = parseNames("breakdown", v.by, analysis.Details())
	if err == nil && v.out != "" {
		err = atomicdir.CheckNew(v.out)
	}
	return err
}

// show saves first, as a closed pipe ends the program while it prints.
func (v *viewFlags) show(cmd *cobra.Command, run *record.Run) (err error) {
	if v.out != "" {
		err = uninterrupted(func() error { return run.Save(v.out) })
	}
	shard := run.Manifest.Shard
	if shard.Count == 0 {
		return errors.Join(err, v.print(cmd, run))
	}
	if err == nil {
		warn(cmd, fmt.Errorf("shard %d/%d is saved in %s; `jevbench report` joins all %[2]d", shard.Index, shard.Count, v.out))
	}
	return err
}

func (v *viewFlags) print(cmd *cobra.Command, run *record.Run) error {
	if *v.format == table.HTML {
		run = run.Public()
	}
	summary := analysis.Summarise(run, v.details...)
	show := report.Run
	if v.isBrief(&run.Manifest.Config) {
		show = report.Brief
	}
	if err := show(cmd.OutOrStdout(), *v.format, summary); err != nil {
		return err
	}
	if !slices.ContainsFunc(summary.Rows, func(row analysis.Row) bool { return row.Cases > 0 }) {
		return errors.New("no strategy had an output for any case")
	}
	return nil
}
