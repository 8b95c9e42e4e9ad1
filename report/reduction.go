package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/strategy"
)

func (p page) reduction() table.Section {
	rows := p.mainRows()
	s := p.armTable("Reduction: the share removed, as a mean over sessions", rows,
		casesColumn,
		metric("reduction_messages"),
		metric("reduction_chars"),
		metric("reduction_tokens"),
		engineColumn("state", func(e *analysis.EngineFigures) string { return table.Rounded(e.StateTokens) }),
		engineColumn("reqs", func(e *analysis.EngineFigures) string { return fmt.Sprintf("%.1f", *e.Requests) }),
		engineColumn("kept/cut/gone", func(e *analysis.EngineFigures) string {
			return table.Points(e.Kept) + "/" + table.Points(e.Truncated) + "/" + table.Percent(e.Dropped)
		}),
		column{"outcomes", outcomes},
	)
	var notes []string
	for _, o := range notableOutcomes {
		if slices.ContainsFunc(rows, func(row analysis.Row) bool { return row.Outcomes[o.outcome] > 0 }) {
			notes = append(notes, o.word+": "+o.meaning+".")
		}
	}
	if len(notes) > 0 {
		s.Notes = []string{strings.Join(notes, " ")}
	}
	return s
}

func engineColumn(heading string, cell func(*analysis.EngineFigures) string) column {
	return column{heading, func(row analysis.Row) string {
		if row.Engine == nil {
			return table.None
		}
		return cell(row.Engine)
	}}
}

var notableOutcomes = []struct {
	outcome       strategy.Outcome
	word, meaning string
}{
	{strategy.Fallback, "fallback", "the plugin's hook would summarise, as too little went"},
	{strategy.NotTriggered, "idle", "the rule did not trigger"},
	{strategy.Infeasible, "infeasible", "the size allowed is too small, so the case is not scored"},
}

// outcomes counts the cases that did not end in the ordinary way. Failures are named at the top of the report.
func outcomes(row analysis.Row) string {
	var parts []string
	for _, o := range notableOutcomes {
		if n := row.Outcomes[o.outcome]; n > 0 {
			parts = append(parts, prose.Count(n)+" "+o.word)
		}
	}
	if len(parts) == 0 && row.Errors > 0 {
		return prose.Count(row.Errors) + " failed"
	}
	return cmp.Or(strings.Join(parts, ", "), table.None)
}
