package report

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func (p page) recall() table.Section {
	facts := p.Corpus.Facts
	if facts.Needed+facts.Planted+facts.User == 0 {
		return table.Section{Title: "Recall", Notes: []string{"No quiz: no case has planted facts, or a future that uses its past."}}
	}
	// Summaries exist for only some cases, and have a table of their own.
	rows := list.Filter(p.mainRows(), func(row analysis.Row) bool { return row.Role != record.Summarising })
	if len(rows) == 0 {
		return table.Section{}
	}
	compared := slices.ContainsFunc(rows, func(row analysis.Row) bool { return row.Versus != nil })
	lacksCases := slices.ContainsFunc(rows, func(row analysis.Row) bool { return row.Cases < p.Corpus.Cases })
	hasDrawer := slices.ContainsFunc(rows, func(row analysis.Row) bool { return optional.Value(row.Recoverable) > 0 })
	against := "against the first"
	if rows[0].Budget != nil {
		against = p.against(rows)
	}
	s := p.armTable("Recall: the share of needed facts still there, word for word", rows,
		casesColumn.onlyIf(lacksCases),
		metric("tokens_kept"),
		metric("recall").onlyIf(compared),
		recallWithInterval.onlyIf(!compared),
		metric("recoverable").onlyIf(hasDrawer),
		metric("recall_worst"),
		metric("recall_at_risk"),
		metric("recall_planted").onlyIf(facts.Planted > 0),
		metric("recall_user").onlyIf(facts.User > 0),
		versusColumn(against).onlyIf(compared),
	)

	note := fmt.Sprintf("%s in %s; %s at risk, being nowhere in the floor.",
		prose.Plural(facts.Needed, "needed fact"), prose.Plural(facts.Cases, "case"), prose.Count(facts.AtRisk))
	var others prose.Counts
	others.Add(facts.Planted, "planted fact")
	others.Add(facts.User, "quiz question")
	if len(others) > 0 {
		note += " Also " + others.String() + "."
	}
	s.Notes = append([]string{note + versusKey(rows)}, p.floorNotes(rows)...)
	return s
}

// floorNotes name the rows that have no at-risk recall because they changed the floor.
func (p page) floorNotes(rows []analysis.Row) []string {
	var changes []string
	for _, row := range rows {
		if optional.Value(row.ChangedFloor) > 0 {
			changes = append(changes, fmt.Sprintf("%s in %s of %s", p.names.Name(row.Label), table.Rounded(row.ChangedFloor), prose.Plural(row.Cases, "case")))
		}
	}
	return legend.FloorNotes(changes)
}

func (p page) summaries() table.Section {
	at := p.AtSummaries
	if at == nil {
		return table.Section{}
	}
	against := "against the pruner"
	if at.Rows[0].Role == record.Summarising {
		against = "against the first"
	}
	s := p.armTable("Pruning against summarising: recall at the same "+prose.Plural(at.Cases, "case"), at.Rows,
		metric("tokens_kept"),
		recallWithInterval,
		metric("recall_carried"),
		metric("recall_user").onlyIf(at.Facts.User > 0),
		versusColumn(against),
	)

	note := "carried: only the facts that the agent did not fetch again." + versusKey(at.Rows)
	for _, row := range at.Rows {
		if row.Versus != nil && row.Versus.Arms[1] != at.Rows[0].Key() && row.SizeOf == "" {
			note += fmt.Sprintf(" %s is set against %s.", p.names.Name(row.Label), p.names.Name(row.Versus.Labels[1]))
		}
	}
	if at.SummaryAdds != nil {
		note += " The summary itself adds " + versus(at.SummaryAdds) + "."
	}
	if at.FilesUnlogged > 0 {
		note += " Rows with the host's summary are a lower bound: in " + prose.Plural(at.FilesUnlogged, "case") +
			" the log omits the files that it attached again."
	}
	if at.LeftOut > 0 {
		note += " Left out, as a row failed or did not fit: " + prose.Plural(at.LeftOut, "case") + "."
	}
	s.Notes = append([]string{note}, p.refetchedNotes()...)

	chart := sizeChart("Recall")
	// One free rule and one oracle are enough to judge by.
	curves := list.Filter(at.ByBudget, func(row analysis.Row) bool {
		return row.Role == record.Pruner || row.Strategy == spec.Recency || row.Strategy == "oracle"
	})
	for _, row := range slices.Concat(at.Rows, curves) {
		chart.Add(p.seriesName(row), row.TokensKeptQuizzed, row.Recall, row.RecallInterval)
	}
	return s.With(chart)
}

// refetchedNotes say how far the agents' own behaviour bears out the grades.
func (p page) refetchedNotes() []string {
	r := p.Refetched
	if r == nil || r.Lost.Facts == 0 || r.Kept.Facts == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Before it used them, the agent fetched again %s of the %s that the host's summary lost, and %s of the %s that it kept "+
		"(in %s whose log has all that the host kept).",
		table.Percent(r.Lost.Share), prose.Plural(r.Lost.Facts, "fact"), table.Percent(r.Kept.Share), prose.Count(r.Kept.Facts),
		prose.Plural(r.Compactions, "case"))}
}

func sizeChart(figure string) table.Chart {
	return table.Chart{Title: figure + " against size, with 95% intervals", XLabel: "o200k tokens kept", Y: table.ShareAxis}
}

func (p page) seriesName(row analysis.Row) string {
	name := p.names.Family(row.Label)
	if row.Budget == nil && row.Role == record.Pruner {
		name += " as shipped"
	}
	name = markCeiling(row, name)
	if row.Asker != nil {
		name += ", " + p.names.Answers(row.Label)
	}
	return name
}

// reader has a table for each source whose questions a model was asked.
func (p page) reader() (sections []table.Section) {
	for _, source := range recall.Sources {
		s := table.Section{
			Title:  fmt.Sprintf("The reader's answers on %s facts, from each output alone", source),
			Header: []string{"strategy", "answers", "asked", "right [95% CI]", "wrong", "abstained", "agrees with matching"},
			Labels: 2,
			Notes:  []string{"wrong is the observed rate of hallucination. no-context is the reader's floor, and none its ceiling."},
		}
		for _, row := range p.Rows {
			for _, f := range list.Filter(row.Reader, func(f analysis.ReaderFigures) bool { return f.Source == source }) {
				s.AddRow(p.names.Name(row.Label), p.names.Answers(row.Label), prose.Count(f.Asked), table.PercentWithInterval(&f.Right, f.RightInterval),
					table.Percent(&f.Wrong), table.Percent(&f.Abstained), table.Percent(&f.Agreement))
			}
		}
		if len(s.Rows) > 0 {
			sections = append(sections, s)
		}
	}
	failed := 0
	for _, row := range p.Rows {
		failed += row.ReaderFailures
	}
	if failed > 0 {
		note := "FAILED: the reader on " + prose.Plural(failed, "output") + ", which its figures leave out."
		sections = append(sections, table.Section{Notes: []string{note}})
	}
	return sections
}
