package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/sampling"
)

// Estimator shows how far token estimates are from real counts.
func Estimator(w io.Writer, format Format, accuracy *bench.Accuracy) error {
	return write(w, format, accuracy, func(a *bench.Accuracy) []section {
		return slices.DeleteFunc([]section{accuracySection(a), logsSection(a), usageSection(a), jevSection(a)}, section.isEmpty)
	}, accuracyRecords)
}

var errorsHeader = []string{"mean", "p5", "p50", "p95", "worst\nunder", "share\nunder"}

func errorCells(e *bench.Errors) []string {
	if e == nil {
		return slices.Repeat([]string{none}, len(errorsHeader))
	}
	return []string{
		signed(e.Mean) + "%", signed(e.P5) + "%", signed(e.P50) + "%", signed(e.P95) + "%", signed(e.WorstUndercount) + "%", percent(&e.Undercounted),
	}
}

func accuracySection(a *bench.Accuracy) section {
	s := section{
		title:  "Estimator error: the plugin's token heuristic against o200k; below 0 is an undercount",
		header: slices.Concat([]string{"content", "texts"}, errorsHeader, []string{"bytes/4\nmean", "worst\nunder", "share\nunder", "Jev over\no200k"}),
		labels: 1,
		notes: []string{fmt.Sprintf("o200k is neither Jev's tokenizer nor Claude's. The last column is from published counts; on %d strings "+
			"whose Jev count is known, the heuristic is off by %s%% on average and under on %s.",
			a.Jev.Texts, signed(a.Jev.Heuristic.Mean), percent(&a.Jev.Heuristic.Undercounted))},
	}
	for _, row := range a.O200k {
		bytes, jev := errorCells(row.BytesOver4), none
		if r := row.JevOverO200k; r != nil {
			if jev = signed(r[1]-1) + "%"; r[0] < r[1] {
				jev = signed(r[0]-1) + " to " + jev
			}
		}
		s.rows = append(s.rows, slices.Concat(
			[]string{string(row.Content), count(row.Texts)}, errorCells(row.Heuristic), []string{bytes[0], bytes[4], bytes[5], jev}))
	}
	return s
}

// An estimatorErrors is one estimator's part of a row.
type estimatorErrors struct {
	name   string
	errors *bench.Errors
}

func estimatorsOf(row *bench.AccuracyRow) []estimatorErrors {
	all := []estimatorErrors{{"heuristic", row.Heuristic}, {"bytes/4", row.BytesOver4}, {"o200k", row.O200k}}
	return slices.DeleteFunc(all, func(e estimatorErrors) bool { return e.errors == nil })
}

func jevSection(a *bench.Accuracy) section {
	s := section{
		title:  fmt.Sprintf("Error against Jev's own count, on %d published strings", a.Jev.Texts),
		header: append([]string{"estimator"}, errorsHeader...), labels: 1,
		notes: []string{
			"These strings are short and many were chosen to be hard, so they show where an estimate breaks, not its error on a corpus.",
			"Source: " + a.JevSource + ".",
		},
	}
	for _, e := range estimatorsOf(&a.Jev) {
		s.rows = append(s.rows, append([]string{e.name}, errorCells(e.errors)...))
	}
	return s
}

func usageSection(a *bench.Accuracy) section {
	return ownCounts("the service's own count, from recorded usage", "content", "requests", a.Usage)
}

func logsSection(a *bench.Accuracy) section {
	s := ownCounts("each model's own count, from the usage in the logs", "model", "steps", a.Logs)
	if len(s.rows) > 0 {
		s.notes = []string{fmt.Sprintf("A step is the growth of the prompt between two requests, if that is %s tokens or more and the log has all its text. "+
			"The model's count includes framing, and anything that the host added without logging it.", count(sampling.MinGrowthTokens))}
	}
	return s
}

func ownCounts(reference, subject, unit string, rows []bench.AccuracyRow) section {
	s := section{
		title:  "Estimator error: the heuristic against " + reference,
		header: slices.Concat([]string{subject, unit}, errorsHeader, []string{"bytes/4\nmean", "o200k\nmean"}), labels: 1,
	}
	for _, row := range rows {
		others := []string{errorCells(row.BytesOver4)[0], errorCells(row.O200k)[0]}
		s.rows = append(s.rows, slices.Concat([]string{string(row.Content), count(row.Texts)}, errorCells(row.Heuristic), others))
	}
	return s
}

func accuracyRecords(a *bench.Accuracy) [][]string {
	var lines [][]field
	add := func(reference string, row *bench.AccuracyRow) {
		for _, estimate := range estimatorsOf(row) {
			e := estimate.errors
			lines = append(lines, []field{
				{"content", csvText(string(row.Content))}, {"estimator", estimate.name}, {"reference", reference}, {"texts", strconv.Itoa(row.Texts)},
				{"mean", csvNumber(&e.Mean)}, {"p5", csvNumber(&e.P5)}, {"p50", csvNumber(&e.P50)}, {"p95", csvNumber(&e.P95)},
				{"worst_undercount", csvNumber(&e.WorstUndercount)}, {"share_undercounted", csvNumber(&e.Undercounted)},
			})
		}
	}
	for i := range a.O200k {
		add("o200k", &a.O200k[i])
	}
	for i := range a.Usage {
		add("usage", &a.Usage[i])
	}
	for i := range a.Logs {
		add("logs", &a.Logs[i])
	}
	add("jev", &a.Jev)
	return records(lines)
}
