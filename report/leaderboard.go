package report

import (
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

func (p page) leaderboard() table.Section {
	board := p.Leaderboard
	if board == nil {
		return table.Section{}
	}
	s := table.Section{
		Title:  "Leaderboard: the same " + prose.Plural(board.Cases, "case"),
		Header: []string{"strategy", "answers", "best free rule", "tokens", "recall", "lead over that rule", "serious risk", "time"},
		Labels: 3,
	}
	rows := list.Map(board.Entries, func(e analysis.Entry) analysis.Row { return e.Row })
	for _, e := range board.Entries {
		rule := table.None
		if e.Versus != nil {
			rule = e.Versus.Labels[1].Strategy
		}
		s.AddRow(p.names.Name(e.Label), p.names.Answers(e.Label), rule, table.Rounded(e.TokensKept), table.Percent(e.Recall), versus(e.Versus),
			strings.TrimSpace(e.SeriousFlag+" "+table.Percent(e.SeriousShare)), waitOf(e.Row))
	}
	note := "Each free rule is run at the size of each row, case by case. The lead is in points, with its 95% interval." + versusKey(rows) +
		" Serious risk is the share of cases with a flag of high severity, after the commonest such flag; a summary is checked only for its structure." +
		" Time is the median wait for a model or, without one, for the local work."
	if board.LeftOut > 0 {
		note += " Left out, as a row failed, did not fit or had no summary: " + prose.Plural(board.LeftOut, "case") + "."
	}
	s.Notes = []string{note}
	return s
}
