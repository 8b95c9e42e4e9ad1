// Package report lays a run out as text, Markdown, HTML, CSV or JSON. It computes no figure.
package report

import (
	"io"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

// A Format is a way to show results.
type Format = table.Format

// The formats. Table, Markdown and HTML are for people. CSV has the rows of the tables, unrounded, and JSON has everything.
const (
	Table    = table.Text
	Markdown = table.Markdown
	CSV      = table.CSV
	JSON     = table.JSON
	HTML     = table.HTML
)

// Run shows all of a run: its first screen, if it has one, and then every table.
func Run(w io.Writer, format Format, summary *analysis.Summary) error {
	p := newPage(summary)
	return table.Write(w, format, summary, func(*analysis.Summary) []table.Section { return p.sections(format) }, records)
}

// A page is a summary, with the short names that its tables give the arms.
type page struct {
	*analysis.Summary
	names legend.Legend
}

func newPage(summary *analysis.Summary) page {
	p := page{Summary: summary}
	for _, row := range summary.Rows {
		p.names.Add(row.Label)
	}
	return p
}

func (p page) sections(format Format) []table.Section {
	return slices.Concat(
		p.firstScreen(),
		[]table.Section{p.detailHeading(), p.verdict(), p.overview(), p.leaderboard(), p.summaries(), p.frontier(), p.recall()},
		p.reader(),
		[]table.Section{p.reduction(), p.latency(), accuracy.Section(&p.Estimator), accuracy.UsageSection(&p.Estimator)},
		p.risks(),
		p.details(),
		p.commands(format),
	)
}

// detailHeading sets the tables apart from the first screen, if there is one.
func (p page) detailHeading() table.Section {
	if p.Answer == nil {
		return table.Section{}
	}
	return table.Section{Title: "In detail", Notes: []string{
		"The rest is for those who tune or review a strategy. It has more strategies and more cases, so its figures can differ from those above.",
	}}
}

// fewRows is the most arms that are all shown in every table. Past that, those with a budget appear only in the frontier.
const fewRows = 12

// mainRows returns the rows of the tables that have one line for each arm.
func (p page) mainRows() []analysis.Row {
	shipped := list.Filter(p.Rows, func(row analysis.Row) bool { return row.Budget == nil && row.SizeOf == "" })
	if len(p.Rows) <= fewRows || len(shipped) == 0 {
		return p.Rows
	}
	return shipped
}

// leadRows returns the rows that get the most room: every main row if there are few arms, and else the pruners.
func (p page) leadRows() []analysis.Row {
	pruners := list.Filter(p.mainRows(), func(row analysis.Row) bool { return row.Role == record.Pruner })
	if len(p.Rows) <= fewRows || len(pruners) == 0 {
		return p.mainRows()
	}
	return pruners
}
