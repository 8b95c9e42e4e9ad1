// Package layout shows the small results that come straight from other packages: counts, drift, a dry run's plan, and the public corpus.
package layout

import (
	"io"
	"strconv"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/table"
)

// Counts shows the token counts of plain text files.
func Counts(w io.Writer, format table.Format, counts []sampling.TextCount) error {
	return table.Write(w, format, counts, countSections, countRecords)
}

func countSections(counts []sampling.TextCount) []table.Section {
	s := table.Section{Header: []string{"path", "o200k", "estimate", "bytes/4"}, Labels: 1}
	for _, c := range counts {
		s.AddRow(c.Path, prose.Count(c.O200k), prose.Count(c.Estimate), prose.Count(c.BytesOver4))
	}
	return []table.Section{s}
}

func countRecords(counts []sampling.TextCount) [][]string {
	records := [][]string{{"path", "o200k", "estimate", "bytes_over_4"}}
	for _, c := range counts {
		records = append(records, []string{table.CSVText(c.Path), strconv.Itoa(c.O200k), strconv.Itoa(c.Estimate), strconv.Itoa(c.BytesOver4)})
	}
	return records
}
