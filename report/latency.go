package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/bench"
)

func latencySection(s *bench.Summary, l legend) section {
	pair := func(p *bench.Percentiles) []string {
		if p == nil {
			return []string{none, none}
		}
		return []string{milliseconds(p.P50), milliseconds(p.P95)}
	}
	rows := leadRows(s)
	if len(rows) < len(s.Rows) {
		rows = append(rows, where(s.Rows, func(row *bench.Row) bool { return row.Role == bench.Summarising && row.Latency.Asker != nil })...)
	}
	header := []string{"local p50", "p95", "asker p50", "p95", "asker time is"}
	table := l.armTable("Latency of one compaction; local time is measured", rows, header, func(row *bench.Row) []string {
		return slices.Concat(pair(row.Latency.Local), pair(row.Latency.Asker), []string{cmp.Or(row.Latency.AskerBasis, none)})
	})
	if s.Costs != nil && s.Costs.Median.Freed != nil {
		m := &s.Costs.Median
		note := fmt.Sprintf("The host's own median: %s tokens before a compaction and %s after (%s freed)",
			rounded(m.Before), rounded(m.NextPrompt), percent(m.Freed))
		if m.Prefix != nil {
			note += fmt.Sprintf("; about %s are a fixed prefix that no strategy can touch", rounded(m.Prefix))
		}
		table.notes = []string{note + ". Each: --by compaction."}
	}
	return table
}
