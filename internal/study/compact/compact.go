// Package compact compacts one transcript with one arm, and keeps the output.
package compact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/table"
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
	errNeedsFuture := fmt.Errorf("%s needs to know what came after the cut; use it with `run` or `explain`", arm.Key())
	c := corpus.Case{Kind: corpus.End, Format: whole.Format, Planted: whole.Planted}
	switch {
	case arm.Strategy == spec.SummaryForesight:
		c.Host = strategy.Summary("[the host's summary goes here]")
		c.Compaction = &transcript.Compaction{}
	case arm.Role == record.Summarising && arm.Strategy != spec.ModelSummary, arm.Role == record.Oracle:
		return nil, errNeedsFuture
	}
	for i := len(whole.Stretches) - 1; i >= 0 && len(c.Past) == 0; i-- {
		c.Past = whole.Stretches[i].Context(len(whole.Stretches[i].Messages))
	}

	start := time.Now()
	t := trial.New(c, strategy.NewPast(c.Past, &estimator.Meter{}))
	result, err := t.Compact(s.Services.Secrets().WithTranscript(ctx, whole), arm)
	if err != nil {
		return nil, err
	}
	if result == nil {
		return nil, errNeedsFuture
	}
	if !result.Outcome.HasOutput() {
		return nil, errors.New("infeasible: what has to stay, with its markers, exceeds the size allowed; give a larger one")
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

// Show writes a compaction. JSON has its messages. The Markdown of summary+foresight is its excerpts. Otherwise the decisions are listed.
func Show(w io.Writer, format table.Format, c *Compaction) error {
	if format == table.Markdown && c.Strategy == spec.SummaryForesight {
		last := c.Messages[len(c.Messages)-1].Text
		if !quotation.In(last) {
			return errors.New("there is nothing to quote: no file or command of the last stretch fits the size")
		}
		_, err := fmt.Fprintln(w, last)
		return err
	}
	return table.Write(w, format, c, (*Compaction).sections, (*Compaction).records)
}

func (c *Compaction) sections() []table.Section {
	s := table.Section{
		Title:  legend.Legend{}.Full(c.Label),
		Header: []string{"call", "tool", "action", "reason", "keep call", "keep result"},
		Labels: 4,
	}
	for _, d := range c.Decisions {
		s.AddRow(d.ID, d.Tool, string(d.Action), d.Reason, table.Score(d.KeepCall), table.Score(d.KeepResult))
	}
	s.Notes = []string{fmt.Sprintf("Outcome: %s. Messages: %s to %s. Characters: %s to %s.", c.Outcome,
		prose.Count(c.Stats.MessagesBefore), prose.Count(c.Stats.MessagesAfter), prose.Count(c.Stats.CharsBefore), prose.Count(c.Stats.CharsAfter))}
	for _, flag := range slices.Sorted(maps.Keys(c.Risks)) {
		if c.Risks[flag] > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("Risk flag %s: %s.", flag, prose.Count(c.Risks[flag])))
		}
	}
	return []table.Section{s}
}

func (c *Compaction) records() [][]string {
	records := [][]string{{"id", "tool", "action", "reason", "keep_call", "keep_result", "evidence"}}
	evidence := string(optional.Value(c.Evidence))
	for _, d := range c.Decisions {
		records = append(records, []string{
			d.ID, table.CSVText(d.Tool), string(d.Action), d.Reason, table.CSVNumber(d.KeepCall), table.CSVNumber(d.KeepResult), evidence,
		})
	}
	return records
}
