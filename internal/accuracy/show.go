package accuracy

import (
	"fmt"
	"io"
	"slices"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/table"
)

// Show shows how far token estimates are from real counts.
func Show(w io.Writer, format table.Format, accuracy *Report) error {
	return table.Write(w, format, accuracy, func(a *Report) []table.Section {
		return []table.Section{Section(a), logsSection(a), UsageSection(a), jevSection(a)}
	}, accuracyRecords)
}

var errorsHeader = []string{"mean", "p5", "p50", "p95", "worst\nunder", "share\nunder"}

func errorCells(e *Errors) []string {
	if e == nil {
		return slices.Repeat([]string{table.None}, len(errorsHeader))
	}
	return []string{
		prose.Signed(e.Mean) + "%", prose.Signed(e.P5) + "%", prose.Signed(e.P50) + "%", prose.Signed(e.P95) + "%",
		prose.Signed(e.WorstUndercount) + "%", table.Percent(&e.Undercounted),
	}
}

// Section is the table of errors against o200k.
func Section(a *Report) table.Section {
	s := table.Section{
		Title:  "Estimator error: the plugin's token heuristic against o200k; below 0 is an undercount",
		Header: slices.Concat([]string{"content", "texts"}, errorsHeader, []string{"bytes/4\nmean", "worst\nunder", "share\nunder", "Jev over\no200k"}),
		Labels: 1,
		Notes: []string{fmt.Sprintf("o200k is neither Jev's tokenizer nor Claude's. The last column is from published counts; on %d strings "+
			"whose Jev count is known, the heuristic is off by %s%% on average and under on %s.",
			a.Jev.Texts, prose.Signed(a.Jev.Heuristic.Mean), table.Percent(&a.Jev.Heuristic.Undercounted))},
	}
	for _, row := range a.O200k {
		bytes := errorCells(row.BytesOver4)
		jev := table.None
		if r := row.JevOverO200k; r != nil {
			jev = prose.Signed(r[1]-1) + "%"
			if r[0] < r[1] {
				jev = prose.Signed(r[0]-1) + " to " + jev
			}
		}
		s.Rows = append(s.Rows, slices.Concat(
			[]string{string(row.Content), prose.Count(row.Texts)}, errorCells(row.Heuristic), []string{bytes[0], bytes[4], bytes[5], jev}))
	}
	return s
}

// An estimatorErrors is one estimator's part of a row.
type estimatorErrors struct {
	name   string
	errors *Errors
}

func estimatorsOf(row *Row) []estimatorErrors {
	all := []estimatorErrors{{"heuristic", row.Heuristic}, {"bytes/4", row.BytesOver4}, {"o200k", row.O200k}}
	return slices.DeleteFunc(all, func(e estimatorErrors) bool { return e.errors == nil })
}

func jevSection(a *Report) table.Section {
	s := table.Section{
		Title:  fmt.Sprintf("Error against Jev's own count, on %d published strings", a.Jev.Texts),
		Header: append([]string{"estimator"}, errorsHeader...),
		Labels: 1,
		Notes: []string{
			"These strings are short and many were chosen to be hard, so they show where an estimate breaks, not its error on a corpus.",
			"Source: " + a.JevSource + ".",
		},
	}
	for _, e := range estimatorsOf(&a.Jev) {
		s.Rows = append(s.Rows, append([]string{e.name}, errorCells(e.errors)...))
	}
	return s
}

// UsageSection is the table of errors against what a service counted.
func UsageSection(a *Report) table.Section {
	return ownCounts("the service's own count, from recorded usage", "content", "requests", a.Usage)
}

func logsSection(a *Report) table.Section {
	s := ownCounts("each model's own count, from the usage in the logs", "model", "steps", a.Logs)
	if len(s.Rows) > 0 {
		s.Notes = []string{fmt.Sprintf("A step is the growth of the prompt between two requests, if that is %s tokens or more and the log has all its text. "+
			"The model's count includes framing, and anything that the host added without logging it.", prose.Count(sampling.MinGrowthTokens))}
	}
	return s
}

func ownCounts(reference, subject, unit string, rows []Row) table.Section {
	s := table.Section{
		Title:  "Estimator error: the heuristic against " + reference,
		Header: slices.Concat([]string{subject, unit}, errorsHeader, []string{"bytes/4\nmean", "o200k\nmean"}),
		Labels: 1,
	}
	for _, row := range rows {
		others := []string{errorCells(row.BytesOver4)[0], errorCells(row.O200k)[0]}
		s.Rows = append(s.Rows, slices.Concat([]string{string(row.Content), prose.Count(row.Texts)}, errorCells(row.Heuristic), others))
	}
	return s
}

func accuracyRecords(a *Report) [][]string {
	var lines []table.Line
	add := func(reference string, rows ...Row) {
		for _, row := range rows {
			for _, estimate := range estimatorsOf(&row) {
				var line table.Line
				line.Text("content", string(row.Content))
				line.Text("estimator", estimate.name)
				line.Text("reference", reference)
				line.Count("texts", row.Texts)
				line.Fields(*estimate.errors, "mean", "p5", "p50", "p95", "worst_undercount", "share_undercounted")
				lines = append(lines, line)
			}
		}
	}
	add("o200k", a.O200k...)
	add("usage", a.Usage...)
	add("logs", a.Logs...)
	add("jev", a.Jev)
	return table.Records(lines)
}
