package report

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/bench"
)

// frontierSection is a grid with a line for each strategy that ranks, and a column for each budget.
func frontierSection(s *bench.Summary, l legend) section {
	if len(s.Frontier) == 0 {
		return section{}
	}
	grid := section{
		title:  "Frontier: at-risk recall by budget, with the share of removable tokens really kept",
		header: []string{"strategy", "answers"}, labels: 2,
	}
	compared := s.Frontier[max(0, slices.IndexFunc(s.Frontier, func(p *bench.Panel) bool { return *p.Budget == bench.PrimaryBudget }))]
	var shown []bench.Row
	lines, leftOut := map[[2]string]int{}, 0
	for column, panel := range s.Frontier {
		grid.header, leftOut = append(grid.header, bench.Percent(*panel.Budget)), max(leftOut, panel.LeftOut)
		shown = append(shown, panel.Rows...)
		for _, row := range panel.Rows {
			name := [2]string{l.family(&row.Label), l.answers(&row.Label)}
			if _, known := lines[name]; !known {
				lines[name] = len(grid.rows)
				grid.rows = append(grid.rows, slices.Concat(name[:], slices.Repeat([]string{none}, len(s.Frontier)), []string{""}))
			}
			line := grid.rows[lines[name]]
			if line[2+column] = percent(row.RecallAtRisk); row.RemovableKept != nil {
				line[2+column] += fmt.Sprintf(" (%.0f)", 100**row.RemovableKept)
			}
			if panel == compared {
				line[len(line)-1] = versus(row.Versus)
			}
		}
	}
	grid.header = append(grid.header, baselineOf(compared.Rows, l))
	note := versusKey(compared.Rows)
	if leftOut > 0 {
		note += fmt.Sprintf(" Left out of a column, as a row failed or did not fit: up to %s.", plural(leftOut, "case"))
	}
	if note != "" {
		grid.notes = []string{note}
	}
	grid.notes = append(grid.notes, frontierFloorNotes(shown, l)...)
	return grid
}

// baselineOf heads the column of the comparisons among rows.
func baselineOf(rows []bench.Row, l legend) string {
	for _, row := range rows {
		if slices.ContainsFunc(rows, func(other bench.Row) bool { return other.Versus != nil && other.Versus.Arms[1] == row.Key() }) {
			return "against " + l.name(&row.Label)
		}
	}
	return ""
}

// budgetSections gives each budget of the frontier a table of its own.
func budgetSections(s *bench.Summary, l legend) (sections []section) {
	for _, panel := range s.Frontier {
		title := fmt.Sprintf("At a budget of %s, on the same %s", bench.Percent(*panel.Budget), plural(panel.Cases, "case"))
		header := []string{"tokens", "recall", "at risk [95% CI]", "planted", baselineOf(panel.Rows, l)}
		table := l.armTable(title, panel.Rows, header, func(row *bench.Row) []string {
			return []string{
				rounded(tokensKept(row)), percent(row.Recall), percentWithInterval(row.RecallAtRisk, row.RecallAtRiskInterval),
				percent(row.RecallPlanted), versus(row.Versus),
			}
		})
		table.notes = frontierFloorNotes(panel.Rows, l)
		sections = append(sections, table)
	}
	return sections
}
