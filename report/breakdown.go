package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
)

// maxColumns is the most groups, or arms, that a breakdown puts side by side.
const maxColumns = 6

func detailSections(s *bench.Summary, l legend) (sections []section) {
	if slices.Contains(s.Details, bench.ByBudget) {
		sections = budgetSections(s, l)
	}
	if slices.Contains(s.Details, bench.ByCompaction) {
		sections = append(sections, costSection(s.Costs))
	}
	for _, b := range s.Breakdowns {
		table := armsAsColumns(s, &b, l)
		if len(b.Groups) <= maxColumns && !slices.ContainsFunc(b.Groups, func(g bench.Group) bool { return len(g.Name) > 14 }) {
			table = groupsAsColumns(s, &b, l)
		}
		table.title = fmt.Sprintf("Recall of %s facts by %s, in percent: all/at risk", b.Source, b.By)
		table.notes = append(table.notes, floorNotes(where(s.Rows, func(row *bench.Row) bool { return inBreakdowns(s, row) }), l)...)
		sections = append(sections, table)
	}
	return sections
}

func cellText(cell bench.Cell) string {
	if cell.Recall == nil {
		return none
	}
	return strings.ReplaceAll(percent(cell.Recall)+"/"+percent(cell.RecallAtRisk), "%", "")
}

// inBreakdowns reports whether a row is shown: with many arms, only at one budget.
func inBreakdowns(s *bench.Summary, row *bench.Row) bool {
	return len(s.Rows) <= fewRows || row.Budget == nil || *row.Budget == bench.PrimaryBudget
}

func groupsAsColumns(s *bench.Summary, b *bench.Breakdown, l legend) section {
	table := section{header: []string{"strategy", "answers"}, labels: 2, rows: [][]string{{"facts", ""}}}
	for _, g := range b.Groups {
		table.header, table.rows[0] = append(table.header, Escape(g.Name)), append(table.rows[0], count(g.Facts))
	}
	for i, row := range s.Rows {
		if inBreakdowns(s, &row) {
			line := []string{l.name(&row.Label), l.answers(&row.Label)}
			for _, g := range b.Groups {
				line = append(line, cellText(g.Cells[i]))
			}
			table.rows = append(table.rows, line)
		}
	}
	if s.AtSummaries != nil {
		table.notes = []string{"Summary rows cover only the real compactions."}
	}
	return table
}

// armsAsColumns shows the two arms of the verdict, and as many others as fit.
func armsAsColumns(s *bench.Summary, b *bench.Breakdown, l legend) section {
	var inVerdict, others []int
	for i, row := range s.Rows {
		if s.Primary != nil && slices.Contains(s.Primary.Arms[:], row.Key()) {
			inVerdict = append(inVerdict, i)
		} else if inBreakdowns(s, &row) && (row.Role != bench.Extreme && row.Budget != nil || len(s.Rows) <= fewRows) {
			others = append(others, i)
		}
	}
	shown := slices.Concat(inVerdict, others)
	table := section{header: []string{string(b.By), "facts"}, labels: 1}
	if shown = shown[:min(len(shown), maxColumns-2)]; len(shown) < len(s.Rows) {
		table.notes = []string{"CSV and JSON have every strategy."}
	}
	for _, i := range shown {
		table.header = append(table.header, Escape(l.name(&s.Rows[i].Label))+"\n"+l.answers(&s.Rows[i].Label))
	}
	for _, g := range b.Groups {
		line := []string{g.Name, count(g.Facts)}
		for _, i := range shown {
			line = append(line, cellText(g.Cells[i]))
		}
		table.rows = append(table.rows, line)
	}
	return table
}
