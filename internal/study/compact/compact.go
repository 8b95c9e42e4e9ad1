// Package compact compacts one transcript with one arm, and keeps the output.
package compact

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// A Compaction is one conversation as one arm leaves it. Unlike a run, it holds transcript text.
type Compaction struct {
	record.Label
	Outcome   strategy.Outcome     `json:"outcome"`
	Messages  []transcript.Message `json:"messages"`
	Decisions []explain.Decision   `json:"decisions"`
	Stats     Stats                `json:"stats"`
	Risks     risk.Counts          `json:"risks"`
	// Drawer has the files that the plugin would write. None is written.
	Drawer []prune.DrawerFile `json:"drawer,omitempty"`
	// Provenance names the model behind recorded answers.
	Provenance []record.Provenance `json:"provenance,omitempty"`
	// MalformedLines counts the lines of the file that were skipped.
	MalformedLines int `json:"malformed_lines"`
}

// Stats are the plugin's own figures, given for any strategy.
type Stats struct {
	prune.Stats
	// Ms is the measured wall time, asking included.
	Ms float64 `json:"ms"`
}

// Run compacts the last stretch of a transcript with the scanner's one arm.
func Run(ctx context.Context, s *scan.Scanner, whole *transcript.Transcript) (*Compaction, error) {
	arm := &s.Arms[0]
	if arm.Role == record.Summarising && arm.Strategy != spec.ModelSummary || arm.Role == record.Oracle {
		return nil, fmt.Errorf("%s needs to know what came after the cut; use it with `run` or `explain`", arm.Key())
	}
	c := corpus.Case{Kind: corpus.End, Format: whole.Format, Planted: whole.Planted}
	for i := len(whole.Stretches) - 1; i >= 0 && len(c.Past) == 0; i-- {
		c.Past = whole.Stretches[i].Context(len(whole.Stretches[i].Messages))
	}

	start := time.Now()
	t := trial.New(c, strategy.NewPast(c.Past, &estimator.Meter{}))
	result, err := t.Compact(s.Services.Secrets().WithTranscript(ctx, whole), arm)
	if err != nil {
		return nil, err
	}
	if !result.Outcome.HasOutput() {
		return nil, errors.New("infeasible: the markers alone exceed the budget; give a larger one")
	}
	out := &Compaction{Label: arm.FinalLabel(), Outcome: result.Outcome, Messages: result.Messages}
	out.Stats.Ms = float64(time.Since(start).Microseconds()) / 1000
	if err := s.Finish(ctx); err != nil {
		return nil, err
	}

	output := t.Past.Compare(result.Kept())
	out.Decisions, out.Stats.Stats = explain.Decisions(output, result.Engine)
	findings := t.Audit(output, result.Engine)
	if result.Engine != nil {
		out.Drawer = result.Engine.Drawer(arm.Options)
		findings = append(findings, figure.UnusedOutcomes(arm.Label, &result.Engine.Stats)...)
	}
	out.Risks = risk.Count(findings).Complete()
	var manifest record.Manifest
	err = manifest.SetProvenance(s.Services.Used())
	out.Provenance = manifest.Provenance
	return out, err
}
