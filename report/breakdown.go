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

// A breakdown puts its groups side by side if they are this few and their names this short. Otherwise it puts a few arms side by side.
const maxGroups, maxGroupName, maxArms = 6, 14, 4

// details returns the tables that --by asks for.
func (p page) details() (sections []table.Section) {
	if slices.Contains(p.Details, analysis.ByBudget) {
		sections = list.Map(p.Frontier, p.budget)
	}
	if slices.Contains(p.Details, analysis.ByCompaction) {
		sections = append(sections, p.compactions())
	}
	for _, b := range p.Breakdowns {
		layOut := p.groupsAsColumns
		if len(b.Groups) > maxGroups || slices.ContainsFunc(b.Groups, func(g analysis.Group) bool { return len(g.Name) > maxGroupName }) {
			layOut = p.armsAsColumns
		}
		s := layOut(b)
		s.Title = fmt.Sprintf("Recall of %s facts by %s, in percent: all/at risk", b.Source, b.By)
		s.Notes = append(s.Notes, p.floorNotes(list.Filter(p.Rows, p.inBreakdowns))...)
		sections = append(sections, s)
	}
	return sections
}

func cellText(cell analysis.Cell) string {
	if cell.Recall == nil {
		return table.None
	}
	return table.Points(cell.Recall) + "/" + table.Points(cell.RecallAtRisk)
}

// inBreakdowns reports whether a row is shown. With many arms, only one budget is.
func (p page) inBreakdowns(row analysis.Row) bool {
	return len(p.Rows) <= fewRows || row.Budget == nil || *row.Budget == spec.PrimaryBudget
}

func (p page) groupsAsColumns(b analysis.Breakdown) table.Section {
	facts := []string{"facts", ""}
	var columns []column
	for _, g := range b.Groups {
		facts = append(facts, prose.Count(g.Facts))
		columns = append(columns, column{table.Escape(g.Name), func(row analysis.Row) string {
			key := row.Key()
			return cellText(g.Cells[slices.IndexFunc(g.Cells, func(c analysis.Cell) bool { return c.Arm == key })])
		}})
	}
	s := p.armTable("", list.Filter(p.Rows, p.inBreakdowns), columns...)
	s.Rows = slices.Insert(s.Rows, 0, facts)
	if p.AtSummaries != nil {
		s.Notes = []string{"Summary rows cover only the real compactions."}
	}
	return s
}

// armsAsColumns shows the two arms of the verdict, and as many others as fit.
func (p page) armsAsColumns(b analysis.Breakdown) table.Section {
	var inVerdict, others []int
	for i, row := range p.Rows {
		if p.Primary != nil && slices.Contains(p.Primary.Arms[:], row.Key()) {
			inVerdict = append(inVerdict, i)
		} else if p.inBreakdowns(row) && (row.Role != record.Extreme && row.Budget != nil || len(p.Rows) <= fewRows) {
			others = append(others, i)
		}
	}
	shown := slices.Concat(inVerdict, others)
	shown = shown[:min(len(shown), maxArms)]

	s := table.Section{Header: []string{string(b.By), "facts"}, Labels: 1}
	if len(shown) < len(p.Rows) {
		s.Notes = []string{"CSV and JSON have every strategy."}
	}
	for _, i := range shown {
		arm := p.Rows[i].Label
		s.Header = append(s.Header, table.Escape(p.names.Name(arm))+"\n"+p.names.Answers(arm))
	}
	for _, g := range b.Groups {
		line := []string{g.Name, prose.Count(g.Facts)}
		for _, i := range shown {
			line = append(line, cellText(g.Cells[i]))
		}
		s.AddRow(line...)
	}
	return s
}
