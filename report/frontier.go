package report

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

// frontier is a grid with a line for each strategy that ranks, and a column for each budget.
func (p page) frontier() table.Section {
	if len(p.Frontier) == 0 {
		return table.Section{}
	}
	s := table.Section{
		Title:  "Frontier: at-risk recall by budget, with the share of removable tokens really kept",
		Header: []string{"strategy", "answers"},
		Labels: 2,
	}
	chart := sizeChart("At-risk recall")
	var rows []analysis.Row
	leftOut := 0
	compared := p.Frontier[0]
	for _, panel := range p.Frontier {
		s.Header = append(s.Header, spec.Percent(*panel.Budget))
		rows = append(rows, panel.Rows...)
		leftOut = max(leftOut, panel.LeftOut)
		if *panel.Budget == spec.PrimaryBudget {
			compared = panel
		}
	}
	s.Header = append(s.Header, p.against(compared.Rows))
	for _, row := range rows {
		chart.Add(p.seriesName(row), row.TokensKept, row.RecallAtRisk, row.RecallAtRiskInterval)
	}

	nameOf := func(row analysis.Row) [2]string {
		return [2]string{p.names.Family(row.Label), p.names.Answers(row.Label)}
	}
	var ceilings [][]string
	for _, family := range list.Groups(rows, nameOf) {
		name := nameOf(family[0])
		line := append(name[:], p.frontierCells(family, compared)...)
		line[0] = markCeiling(family[0], line[0])
		if family[0].Role == record.Oracle {
			line[len(line)-1] = ""
			ceilings = append(ceilings, line)
		} else {
			s.AddRow(line...)
		}
	}
	s.Rows = append(s.Rows, ceilings...)

	note := versusKey(compared.Rows)
	if len(ceilings) > 0 {
		note += " A ceiling has seen what the agent did next. It shows what is possible, and is no way to compact."
	}
	if leftOut > 0 {
		note += " Left out of a column, as a row failed or did not fit: up to " + prose.Plural(leftOut, "case") + "."
	}
	if note != "" {
		s.Notes = []string{note}
	}
	s.Notes = append(s.Notes, p.frontierFloorNotes(rows)...)
	return s.With(chart)
}

// frontierCells has one strategy's figure at each budget, and then its comparison in one panel.
func (p page) frontierCells(family []analysis.Row, compared *analysis.Panel) (cells []string) {
	byBudget := map[float64]analysis.Row{}
	for _, row := range family {
		byBudget[*row.Budget] = row
	}
	for _, panel := range p.Frontier {
		row := byBudget[*panel.Budget]
		cell := table.Percent(row.RecallAtRisk)
		if row.RemovableKept != nil {
			cell += fmt.Sprintf(" (%.0f)", 100**row.RemovableKept)
		}
		cells = append(cells, cell)
	}
	return append(cells, versus(byBudget[*compared.Budget].Versus))
}

// frontierFloorNotes also say what the rows' differences are in, if that is not at-risk recall.
func (p page) frontierFloorNotes(rows []analysis.Row) []string {
	notes := p.floorNotes(rows)
	if notes != nil && slices.ContainsFunc(rows, func(row analysis.Row) bool { return row.Versus != nil && !row.Versus.AtRisk }) {
		notes[0] += " A comparison with such a row covers all facts."
	}
	return notes
}

// budget gives one budget of the frontier a table of its own.
func (p page) budget(panel *analysis.Panel) table.Section {
	title := fmt.Sprintf("At a budget of %s, on the same %s", spec.Percent(*panel.Budget), prose.Plural(panel.Cases, "case"))
	s := p.armTable(title, panel.Rows,
		metric("tokens_kept"),
		metric("recall"),
		atRiskWithInterval,
		metric("recall_planted"),
		versusColumn(p.against(panel.Rows)),
	)
	s.Notes = p.frontierFloorNotes(panel.Rows)
	return s
}
