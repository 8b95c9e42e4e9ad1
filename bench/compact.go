package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// A Compaction is one conversation as one arm leaves it. Unlike a [Run], it holds transcript text.
type Compaction struct {
	Label
	Outcome   strategy.Outcome     `json:"outcome"`
	Messages  []transcript.Message `json:"messages"`
	Decisions []Decision           `json:"decisions"`
	Stats     CompactionStats      `json:"stats"`
	Risks     risk.Counts          `json:"risks"`
	// Drawer has the files that the plugin would write. None is written.
	Drawer []prune.DrawerFile `json:"drawer,omitempty"`
	// Provenance names the model behind recorded answers.
	Provenance []Provenance `json:"provenance,omitempty"`
	// MalformedLines counts the lines of the file that were skipped.
	MalformedLines int `json:"malformed_lines"`
}

// CompactionStats are the plugin's own figures, given for any strategy.
type CompactionStats struct {
	prune.Stats
	// Ms is the measured wall time, asking included.
	Ms float64 `json:"ms"`
}

// Compact compacts the last stretch of t with the first arm.
func (r *Runner) Compact(ctx context.Context, t *transcript.Transcript) (*Compaction, error) {
	arm := &r.Arms[0]
	if arm.Role == Summarising && arm.Strategy != modelSummary || arm.Role == Oracle {
		return nil, fmt.Errorf("%s needs to know what came after the cut; use it with `run` or `explain`", arm.Key())
	}
	c := corpus.Case{Kind: corpus.End, Format: t.Format, Planted: t.Planted}
	for i := len(t.Stretches) - 1; i >= 0 && len(c.Past) == 0; i-- {
		c.Past = t.Stretches[i].Context(len(t.Stretches[i].Messages))
	}
	start := time.Now()
	trial := &Trial{Case: &c, Past: strategy.NewPast(c.Past, &estimator.Meter{}), texts: &foresight.Memo{}}
	result, err := trial.compact(r.outlet.Secrets.WithTranscript(ctx, t), arm)
	if err != nil {
		return nil, err
	}
	if !result.Outcome.HasOutput() {
		return nil, errors.New("infeasible: the markers alone exceed the budget; give a larger one")
	}
	out := &Compaction{Label: arm.finalLabel(), Outcome: result.Outcome, Messages: result.Messages}
	out.Stats.Ms = float64(time.Since(start).Microseconds()) / 1000
	if err := r.finishPrograms(ctx); err != nil {
		return nil, err
	}

	comparison := trial.Past.Compare(result.Kept())
	out.Decisions, out.Stats.Stats = decisions(comparison, result.Engine)
	findings := newAuditor(&c, trial.Past, &risk.Memo{}).Audit(comparison, result.Engine)
	if result.Engine != nil {
		out.Drawer = result.Engine.Drawer(arm.options)
		findings = append(findings, arm.unusedOutcomes(&result.Engine.Stats)...)
	}
	out.Risks = risk.Count(findings).Complete()
	var made Manifest
	err = made.setProvenance(r.used())
	out.Provenance = made.Provenance
	return out, err
}
