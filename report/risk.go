package report

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// risks has a table of the flags that fired for each of the leading arms, or on request for all.
func (p page) risks() (sections []table.Section) {
	rows := p.leadRows()
	if slices.Contains(p.Details, analysis.ByFlag) {
		rows = p.Rows
	}
	var clean []string
	for _, row := range rows {
		s := table.Section{Title: "Risk flags of " + p.names.Full(row.Label), Header: []string{"flag", "severity", "what is counted", "n"}, Labels: 3}
		for _, flag := range p.Flags {
			if n := row.Risks[flag.Name]; n > 0 {
				s.AddRow(flag.Name, string(flag.Severity), flag.Meaning, prose.Count(n))
			}
		}
		if len(s.Rows) > 0 {
			sections = append(sections, s)
		} else if row.Risks != nil {
			clean = append(clean, p.names.Full(row.Label))
		}
	}
	if len(clean) > 0 {
		sections = append(sections, table.Section{Title: "Risk flags", Notes: []string{"None for " + strings.Join(clean, "; ") + "."}})
	}
	note := "A flag is a risk, not an observed hallucination. To see where: explain."
	if len(rows) < len(p.Rows) {
		note += " For every row: --by flag."
	}
	if last := len(sections) - 1; last >= 0 {
		sections[last].Notes = append(sections[last].Notes, note)
	}
	return sections
}
