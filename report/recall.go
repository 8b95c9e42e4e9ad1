package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
)

// versusKey explains the marks of the comparisons among rows.
func versusKey(rows []bench.Row) string {
	key := ""
	for _, mark := range [][2]string{{"~", "within noise"}, {"?", "too few sessions"}, {unequal, "unequal size"}} {
		if slices.ContainsFunc(rows, func(row bench.Row) bool { return strings.Contains(versus(row.Versus), mark[0]) }) {
			key += " " + mark[0] + " " + mark[1] + "."
		}
	}
	return key
}

// tokensKept is the size that tables and CSV show. It covers the same cases as the recall beside it, or all if none has a quiz.
func tokensKept(row *bench.Row) *float64 { return cmp.Or(row.TokensKeptQuizzed, row.TokensKept) }

func recallSection(s *bench.Summary, l legend) section {
	facts := s.Corpus.Facts
	if facts.Needed+facts.Planted+facts.User == 0 {
		return section{title: "Recall", notes: []string{"No quiz: no case has planted facts, or a future that uses its past."}}
	}
	// Summaries exist for only some cases, and have a table of their own.
	rows := where(mainRows(s), func(row *bench.Row) bool { return row.Role != bench.Summarising })
	if len(rows) == 0 {
		return section{}
	}
	compared := slices.ContainsFunc(rows, func(row bench.Row) bool { return row.Versus != nil })
	drawers := slices.ContainsFunc(rows, func(row bench.Row) bool { return orZero(row.Recoverable) > 0 })
	against := "against the first"
	if rows[0].Budget != nil {
		against = baselineOf(rows, l)
	}
	columns := []struct {
		name  string
		shown bool
		cell  func(*bench.Row) string
	}{
		{"cases", slices.ContainsFunc(rows, func(row bench.Row) bool { return row.Cases < s.Corpus.Cases }), func(row *bench.Row) string { return count(row.Cases) }},
		{"tokens", true, func(row *bench.Row) string { return rounded(tokensKept(row)) }},
		{"recall", compared, func(row *bench.Row) string { return percent(row.Recall) }},
		{"recall [95% CI]", !compared, func(row *bench.Row) string { return percentWithInterval(row.Recall, row.RecallInterval) }},
		{"drawer", drawers, func(row *bench.Row) string { return percent(row.Recoverable) }},
		{"worst", true, func(row *bench.Row) string { return percent(row.RecallWorst) }},
		{"at risk", true, func(row *bench.Row) string { return percent(row.RecallAtRisk) }},
		{"planted", facts.Planted > 0, func(row *bench.Row) string { return percent(row.RecallPlanted) }},
		{"yours", facts.User > 0, func(row *bench.Row) string { return percent(row.RecallUser) }},
		{against, compared, func(row *bench.Row) string { return versus(row.Versus) }},
	}
	var header []string
	for _, column := range columns {
		if column.shown {
			header = append(header, column.name)
		}
	}
	table := l.armTable("Recall: the share of needed facts still there, word for word", rows, header, func(row *bench.Row) (cells []string) {
		for _, column := range columns {
			if column.shown {
				cells = append(cells, column.cell(row))
			}
		}
		return cells
	})
	note := fmt.Sprintf("%s in %s; %s at risk, being nowhere in the floor.", plural(facts.Needed, "needed fact"), plural(facts.Cases, "case"), count(facts.AtRisk))
	if others := listTallies(tally{facts.Planted, "planted fact"}, tally{facts.User, "quiz question"}); others != "" {
		note += " Also " + others + "."
	}
	table.notes = append([]string{note + versusKey(rows)}, floorNotes(rows, l)...)
	return table
}

func summarySection(at *bench.AtSummaries, l legend) section {
	if at == nil {
		return section{}
	}
	title := fmt.Sprintf("Pruning against summarising: recall at the same %s", plural(at.Cases, "case"))
	header := []string{"tokens", "recall [95% CI]", "carried"}
	if at.Facts.User > 0 {
		header = append(header, "yours")
	}
	table := l.armTable(title, at.Rows, append(slices.Clip(header), "against the pruner"), func(row *bench.Row) []string {
		cells := []string{rounded(tokensKept(row)), percentWithInterval(row.Recall, row.RecallInterval), percent(row.RecallCarried), percent(row.RecallUser)}
		return append(cells[:len(header)], versus(row.Versus))
	})
	note := "carried: only the facts that the agent did not fetch again." + versusKey(at.Rows)
	if at.SummaryAdds != nil {
		note += " The summary itself adds " + versus(at.SummaryAdds) + "."
	}
	if at.FilesUnlogged > 0 {
		note += fmt.Sprintf(" Rows with the host's summary are a lower bound: in %s the log omits the files that it attached again.", plural(at.FilesUnlogged, "case"))
	}
	if at.LeftOut > 0 {
		note += fmt.Sprintf(" Left out, as a row failed or did not fit: %s.", plural(at.LeftOut, "case"))
	}
	table.notes = []string{note}
	return table
}
