package report

import (
	"fmt"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/recall"
)

// readerSections has a table for each source whose questions a model was asked.
func readerSections(s *bench.Summary, l legend) (sections []section) {
	failed := 0
	for _, source := range recall.Sources {
		table := section{
			title:  fmt.Sprintf("The reader's answers on %s facts, from each output alone", source),
			header: []string{"strategy", "answers", "asked", "right [95% CI]", "wrong", "abstained", "agrees with matching"}, labels: 2,
		}
		for _, row := range s.Rows {
			for _, f := range row.Reader {
				if f.Source == source {
					table.rows = append(table.rows, []string{
						l.name(&row.Label), l.answers(&row.Label), count(f.Asked), percentWithInterval(&f.Right, f.RightInterval),
						percent(&f.Wrong), percent(&f.Abstained), percent(&f.Agreement),
					})
				}
			}
		}
		if len(table.rows) > 0 {
			table.notes = []string{"wrong is the observed rate of hallucination. no-context is the reader's floor, and none its ceiling."}
			sections = append(sections, table)
		}
	}
	for _, row := range s.Rows {
		failed += row.ReaderFailures
	}
	if failed > 0 {
		sections = append(sections, section{notes: []string{fmt.Sprintf("FAILED: the reader on %s, which its figures leave out.", plural(failed, "output"))}})
	}
	return sections
}
