package report

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func (p page) latency() table.Section {
	rows := p.leadRows()
	if len(rows) < len(p.Rows) {
		rows = append(rows, list.Filter(p.Rows, func(row analysis.Row) bool { return row.Role == record.Summarising && row.Latency.Asker != nil })...)
	}
	s := p.armTable("Latency of one compaction; local time is measured", rows,
		column{"local p50", func(row analysis.Row) string { return times(row.Latency.Local)[0] }},
		column{"p95", func(row analysis.Row) string { return times(row.Latency.Local)[1] }},
		column{"asker p50", func(row analysis.Row) string { return times(row.Latency.Asker)[0] }},
		column{"p95", func(row analysis.Row) string { return times(row.Latency.Asker)[1] }},
		column{"asker time is", func(row analysis.Row) string { return cmp.Or(row.Latency.AskerBasis, table.None) }},
	)
	if m := optional.Value(p.Costs).Median; m.Freed != nil {
		note := fmt.Sprintf("The host's own median: %s tokens before a compaction and %s after (%s freed)",
			table.Rounded(m.Before), table.Rounded(m.NextPrompt), table.Percent(m.Freed))
		if m.Prefix != nil {
			note += fmt.Sprintf("; about %s are a fixed prefix that no strategy can touch", table.Rounded(m.Prefix))
		}
		s.Notes = []string{note + ". Each: --by compaction."}
	}
	return s
}

// times writes the median and the 95th percentile.
func times(p *analysis.Percentiles) [2]string {
	if p == nil {
		return [2]string{table.None, table.None}
	}
	return [2]string{table.Milliseconds(p.P50), table.Milliseconds(p.P95)}
}

func (p page) compactions() table.Section {
	const title = "What each real compaction cost, in the host's own tokens"
	if p.Costs == nil {
		return table.Section{Title: title, Notes: []string{"No case is a real compaction."}}
	}
	s := table.Section{
		Title:  title,
		Header: []string{"transcript", "line", "before", "kept", "next request", "fixed prefix", "freed", "seconds", "reread before", "after", "calls", "hook"},
		Labels: 1,
		Notes: []string{
			"kept is what the host says that it kept, where it says so. The prefix is estimated from the session's first request.",
			"reread: o200k tokens of already seen files that were read again, in that many calls before the compaction and after it. " +
				"hook: whether jevbench's hook added excerpts.",
		},
	}
	for _, c := range p.Costs.Each {
		reread := rereadCells(c)
		s.AddRow(c.Transcript, strconv.Itoa(c.Line), table.Rounded(c.Before), table.Rounded(c.After), table.Rounded(c.NextPrompt),
			table.Rounded(c.Prefix), table.Percent(c.Freed), table.Rounded(c.Seconds), reread[0], reread[1], reread[2], hookCell(c.Hook))
	}
	return s
}

// rereadCells writes the tokens read again before a compaction and after it, and the calls on each side.
func rereadCells(c analysis.Cost) [3]string {
	if c.RereadBefore == nil || c.RereadAfter == nil {
		return [3]string{table.None, table.None, table.None}
	}
	return [3]string{prose.Count(*c.RereadBefore), prose.Count(*c.RereadAfter), prose.Count(c.RereadCalls)}
}

func hookCell(isOn *bool) string {
	switch {
	case isOn == nil:
		return table.None
	case *isOn:
		return "on"
	}
	return "off"
}
