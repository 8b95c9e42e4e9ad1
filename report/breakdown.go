package report

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
)

// A breakdown puts its groups side by side if they are this few and their names this short. Otherwise it puts the arms side by side.
const maxGroups, maxGroupName = 6, 14

// details returns the tables that --by asks for.
func (p page) details() (sections []table.Section) {
	if slices.Contains(p.Details, analysis.ByBudget) {
		sections = list.Map(p.Frontier, p.budget)
	}
	if slices.Contains(p.Details, analysis.ByCompaction) {
		sections = append(sections, p.compactions())
	}
	return append(sections, list.Map(p.Breakdowns, p.breakdown)...)
}

func (p page) breakdown(b analysis.Breakdown) table.Section {
	inBreakdown := list.Filter(p.Rows, func(row analysis.Row) bool { return cellOf(b.Groups[0], row) != nil })
	rows := list.Filter(inBreakdown, p.hasShownBudget)
	layOut := p.groupsAsColumns
	if len(b.Groups) > maxGroups || slices.ContainsFunc(b.Groups, func(g analysis.Group) bool { return len(g.Name) > maxGroupName }) {
		layOut = p.armsAsColumns
	}
	s := layOut(b, rows)

	s.Title = fmt.Sprintf("Recall of %s facts by %s, in percent: all/at risk", b.Source, b.By)
	if b.AtSummaries {
		s.Title += ", only in cases that have a summary"
	}
	note := "The strategies are compared on the same cases."
	if slices.ContainsFunc(b.Groups, func(g analysis.Group) bool { return g.LeftOut > 0 }) {
		note += " A case in which one failed or did not fit is left out for all."
	}
	if len(rows) < len(inBreakdown) {
		note += " CSV and JSON have the other budgets."
	}
	s.Notes = append([]string{note}, p.floorNotes(rows)...)
	return s
}

// cellOf returns nil if the row's arm is not in the group's breakdown.
func cellOf(g analysis.Group, row analysis.Row) *analysis.Cell {
	key := row.Key()
	if i := slices.IndexFunc(g.Cells, func(c analysis.Cell) bool { return c.Arm == key }); i >= 0 {
		return &g.Cells[i]
	}
	return nil
}

func cellText(cell *analysis.Cell) string {
	if cell.Recall == nil {
		return table.None
	}
	return table.Points(cell.Recall) + "/" + table.Points(cell.RecallAtRisk)
}

// hasShownBudget reports whether breakdowns show a row. With many arms, a strategy that was run at the primary budget is shown at no other.
func (p page) hasShownBudget(row analysis.Row) bool {
	if len(p.Rows) <= fewRows || row.Budget == nil || *row.Budget == spec.PrimaryBudget {
		return true
	}
	return !slices.ContainsFunc(p.Rows, func(other analysis.Row) bool {
		return other.Spec == row.Spec && optional.Value(other.Budget) == spec.PrimaryBudget
	})
}

func (p page) groupsAsColumns(b analysis.Breakdown, rows []analysis.Row) table.Section {
	facts := []string{"facts", ""}
	var columns []column
	for _, g := range b.Groups {
		facts = append(facts, prose.Count(g.Facts))
		columns = append(columns, column{table.Escape(g.Name), func(row analysis.Row) string { return cellText(cellOf(g, row)) }})
	}
	s := p.armTable("", rows, columns...)
	s.Rows = slices.Insert(s.Rows, 0, facts)
	return s
}

// armsAsColumns puts the two arms of the verdict first, and the groups that have no facts last.
func (p page) armsAsColumns(b analysis.Breakdown, rows []analysis.Row) table.Section {
	rows = putFirst(rows, func(row analysis.Row) bool { return p.Primary != nil && slices.Contains(p.Primary.Arms[:], row.Key()) })
	s := table.Section{Header: []string{string(b.By), "facts"}, Labels: 1, Repeated: 2}
	for _, row := range rows {
		heading := table.Escape(p.names.Name(row.Label))
		if answers := p.names.Answers(row.Label); answers != table.None {
			heading += "\n" + table.Escape(answers)
		}
		s.Header = append(s.Header, heading)
	}
	for _, g := range putFirst(b.Groups, func(g analysis.Group) bool { return g.Facts > 0 }) {
		line := []string{g.Name, prose.Count(g.Facts)}
		for _, row := range rows {
			line = append(line, cellText(cellOf(g, row)))
		}
		s.AddRow(line...)
	}
	return s
}

// putFirst returns the items that pass a test, and then the others.
func putFirst[T any](items []T, passes func(T) bool) []T {
	return append(list.Filter(items, passes), slices.DeleteFunc(slices.Clone(items), passes)...)
}
