package report

import (
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

// A column is one of a table that has a line for each arm. The zero value is left out.
type column struct {
	heading string
	cell    func(analysis.Row) string
}

// onlyIf returns the column, or else the one that is left out.
func (c column) onlyIf(shown bool) column {
	if !shown {
		return column{}
	}
	return c
}

// armTable returns a table of rows. The columns follow the strategy and its answers.
func (p page) armTable(title string, rows []analysis.Row, columns ...column) table.Section {
	s := table.Section{Title: title, Header: []string{"strategy", "answers"}, Labels: 2}
	columns = list.Filter(columns, func(c column) bool { return c.cell != nil })
	for _, c := range columns {
		s.Header = append(s.Header, c.heading)
	}
	for _, row := range rows {
		line := []string{markCeiling(row, p.names.Name(row.Label)), p.names.Answers(row.Label)}
		for _, c := range columns {
			line = append(line, c.cell(row))
		}
		s.Rows = append(s.Rows, line)
	}
	return s
}

// markCeiling marks the name of an oracle's row, so that nobody takes it for a way to compact.
func markCeiling(row analysis.Row, name string) string {
	if row.Role == record.Oracle {
		return "ceiling: " + name
	}
	return name
}

// metricNamed panics if there is no such metric.
func metricNamed(name string) analysis.Metric {
	return analysis.Metrics[slices.IndexFunc(analysis.Metrics, func(m analysis.Metric) bool { return m.Name == name })]
}

// metric returns the column of one of [analysis.Metrics].
func metric(name string) column {
	m := metricNamed(name)
	write := table.Rounded
	if m.Unit == figure.Share {
		write = table.Percent
	}
	return column{m.Heading, func(row analysis.Row) string { return write(m.In(&row)) }}
}

var (
	casesColumn = column{"cases", func(row analysis.Row) string { return prose.Count(row.Cases) }}

	recallWithInterval = column{"recall [95% CI]", func(row analysis.Row) string {
		return table.PercentWithInterval(row.Recall, row.RecallInterval)
	}}
	atRiskWithInterval = column{"at risk [95% CI]", func(row analysis.Row) string {
		return table.PercentWithInterval(row.RecallAtRisk, row.RecallAtRiskInterval)
	}}
)

func versusColumn(heading string) column {
	return column{heading, func(row analysis.Row) string { return versus(row.Versus) }}
}

// versus shows a paired difference in points, behind a * if the sizes differ.
func versus(c *analysis.Comparison) string {
	switch {
	case c == nil:
		return ""
	case !c.EqualSize:
		return "* " + table.Difference(&c.Difference)
	}
	return table.Difference(&c.Difference)
}

// versusKey explains the marks of the comparisons among rows.
func versusKey(rows []analysis.Row) (key string) {
	explain := func(text string, applies func(*analysis.Comparison) bool) {
		if slices.ContainsFunc(rows, func(row analysis.Row) bool { return row.Versus != nil && applies(row.Versus) }) {
			key += " " + text
		}
	}
	explain("~ within noise.", func(c *analysis.Comparison) bool {
		return c.Difference.N >= stats.MinPairs && !c.Difference.Significant
	})
	explain("? too few sessions.", func(c *analysis.Comparison) bool { return c.Difference.N < stats.MinPairs })
	explain("* unequal size.", func(c *analysis.Comparison) bool { return !c.EqualSize })
	return key
}

// against heads the column of the comparisons among rows, with the row that the others are compared with.
func (p page) against(rows []analysis.Row) string {
	for _, row := range rows {
		if slices.ContainsFunc(rows, func(other analysis.Row) bool { return other.Versus != nil && other.Versus.Arms[1] == row.Key() }) {
			return "against " + p.names.Name(row.Label)
		}
	}
	return ""
}
