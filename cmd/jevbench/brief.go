package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

// measureBrief makes a run with no more than its first screen needs, and gives it to use.
func (f *corpusFlags) measureBrief(cmd *cobra.Command, paths []string, use func(*record.Run) error) error {
	work := func(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*record.Run, error) {
		// Many warnings would push the answer off the screen.
		const mostWarnings = 3
		warnings, warnOf := 0, s.Warn
		s.Warn = func(warning error) {
			warnings++
			if warnings <= mostWarnings {
				warnOf(warning)
			}
		}
		defer func() {
			if warnings > mostWarnings {
				warn(cmd, fmt.Errorf("%s not shown; --full shows them", prose.Plural(warnings-mostWarnings, "more warning")))
			}
		}()
		if len(paths) > 0 {
			if run := measureSummaries(ctx, s, sources); run != nil {
				return run, nil
			}
		}
		return (&bench.Runner{Scanner: s}).Run(ctx, sources)
	}
	return runStudy(cmd, f, paths, scan.OpenBrief, work, func(_ io.Writer, _ table.Format, run *record.Run) error { return use(run) })
}

// measureSummaries measures the real compactions alone, which are about a tenth of all cases. If they have summaries,
// the first screen uses no other case. If they have none, it returns nil, and has warned of nothing.
func measureSummaries(ctx context.Context, s *scan.Scanner, sources []corpus.Source) *record.Run {
	var warnings []error
	narrowed := *s
	narrowed.Config.Cases.Kinds = []corpus.CaseKind{corpus.Boundary}
	narrowed.Warn = func(warning error) { warnings = append(warnings, warning) }
	run, err := (&bench.Runner{Scanner: &narrowed}).Run(ctx, sources)
	if err != nil {
		return nil // The run of all cases meets any real error again.
	}
	if answer := analysis.Summarise(run).Answer; answer == nil || !answer.AtCompactions {
		return nil
	}
	s.Report(warnings...)
	return run
}
