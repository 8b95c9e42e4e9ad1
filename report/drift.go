package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// Drift shows how far two recordings differ.
func Drift(w io.Writer, format Format, drift *systemone.Drift) error {
	return write(w, format, drift, func(d *systemone.Drift) []section {
		s := section{
			title:  fmt.Sprintf("Drift from %s to %s", d.Versions[0], d.Versions[1]),
			header: []string{"question", "answers", "first\nmean", "second\nmean", "mean\nshift", "largest\nshift", "noise\n(sd)", "correlation", fmt.Sprint("crossed\n", d.Threshold)},
			labels: 1,
		}
		if d.Versions[0] == d.Versions[1] {
			s.title = "Noise: two recordings of " + d.Versions[0]
		}
		for _, r := range d.Rows {
			s.rows = append(s.rows, []string{
				r.Question, count(r.Answers), fmt.Sprintf("%.3f", r.Means[0]), fmt.Sprintf("%.3f", r.Means[1]), fmt.Sprintf("%+.3f", r.Shift),
				fmt.Sprintf("%+.2f", r.Largest), fmt.Sprintf("%.3f", r.Noise), score(r.Correlation), percent(&r.Flipped),
			})
		}
		if d.Unshared != [2]int{} {
			s.notes = []string{fmt.Sprintf("Left out: %s only in the first, and %s only in the second.", plural(d.Unshared[0], "answer"), count(d.Unshared[1]))}
		}
		if !jev.IsJev(d.Versions[0]) || !jev.IsJev(d.Versions[1]) {
			s.notes = append(s.notes, "Not both are Jev, so this says nothing about Jev's own noise or drift.")
		}
		return []section{s}
	}, func(d *systemone.Drift) [][]string {
		var lines [][]field
		for _, r := range d.Rows {
			lines = append(lines, []field{
				{"first", csvText(d.Versions[0])}, {"second", csvText(d.Versions[1])}, {"question", csvText(r.Question)}, {"answers", strconv.Itoa(r.Answers)},
				{"first_mean", csvNumber(&r.Means[0])}, {"second_mean", csvNumber(&r.Means[1])}, {"mean_shift", csvNumber(&r.Shift)},
				{"largest_shift", csvNumber(&r.Largest)}, {"noise", csvNumber(&r.Noise)}, {"correlation", csvNumber(r.Correlation)}, {"flipped", csvNumber(&r.Flipped)},
			})
		}
		return records(lines)
	})
}
