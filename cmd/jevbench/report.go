package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/bench"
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
	view := addViewFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := view.settle(); err != nil {
			return err
		}
		run, err := bench.LoadWhole(args...)
		if err != nil {
			return err
		}
		return view.show(cmd, run)
	}
	return cmd
}

// viewFlags choose how a run is shown, and where it is saved.
type viewFlags struct {
	format  *formatFlag
	by      []string
	details []bench.Detail
	out     string
}

func addViewFlags(cmd *cobra.Command) *viewFlags {
	v := &viewFlags{format: addFormatFlag(cmd, report.Table)}
	cmd.Flags().StringSliceVar(&v.by, "by", nil, fmt.Sprintf("add a table for each of these `names`: %v", bench.Details()))
	cmd.Flags().StringVar(&v.out, "out", "", "save the run in this new `folder`")
	return v
}

func (v *viewFlags) settle() (err error) {
	if v.format.Format == report.HTML {
		v.by = append(v.by, "transcript")
	}
	v.details, err = parseNames("breakdown", v.by, bench.Details())
	if err == nil && v.out != "" {
		err = bench.CheckFolder(v.out)
	}
	return err
}

// show saves first, as a closed pipe ends the program while it prints.
func (v *viewFlags) show(cmd *cobra.Command, run *bench.Run) (err error) {
	if v.out != "" {
		err = uninterrupted(func() error { return run.Save(v.out) })
	}
	if shard := run.Manifest.Shard; shard.Count == 0 {
		return errors.Join(err, v.print(cmd, run))
	} else if err == nil {
		warn(cmd, fmt.Errorf("shard %d/%d is saved in %s; `jevbench report` joins all %[2]d", shard.Index, shard.Count, v.out))
	}
	return err
}

func (v *viewFlags) print(cmd *cobra.Command, run *bench.Run) error {
	if v.format.Format == report.HTML {
		run = run.Public()
	}
	summary := bench.Summarise(run, v.details...)
	if err := report.Run(cmd.OutOrStdout(), v.format.Format, summary); err != nil {
		return err
	}
	if !summary.HasOutput() {
		return errors.New("no strategy had an output for any case")
	}
	return nil
}
