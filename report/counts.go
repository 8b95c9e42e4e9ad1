package report

import (
	"io"
	"strconv"

	"github.com/jevbench/jevbench/internal/sampling"
)

// Counts shows the token counts of plain text files.
func Counts(w io.Writer, format Format, counts []sampling.TextCount) error {
	return write(w, format, counts, func(counts []sampling.TextCount) []section {
		s := section{header: []string{"path", "o200k", "estimate", "bytes/4"}, labels: 1}
		for _, c := range counts {
			s.rows = append(s.rows, []string{c.Path, count(c.O200k), count(c.Estimate), count(c.BytesOver4)})
		}
		return []section{s}
	}, func(counts []sampling.TextCount) [][]string {
		out := [][]string{{"path", "o200k", "estimate", "bytes_over_4"}}
		for _, c := range counts {
			out = append(out, []string{csvText(c.Path), strconv.Itoa(c.O200k), strconv.Itoa(c.Estimate), strconv.Itoa(c.BytesOver4)})
		}
		return out
	})
}
