package layout

import (
	"fmt"
	"io"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/jev"
)

// Drift shows how far two recordings differ.
func Drift(w io.Writer, format table.Format, drift *systemone.Drift) error {
	return table.Write(w, format, drift, driftSections, driftRecords)
}

func driftSections(d *systemone.Drift) []table.Section {
	s := table.Section{
		Title: fmt.Sprintf("Drift from %s to %s", d.Versions[0], d.Versions[1]),
		Header: []string{
			"question", "answers", "first\nmean", "second\nmean", "mean\nshift", "largest\nshift",
			"noise\n(sd)", "correlation", fmt.Sprint("crossed\n", d.Threshold),
		},
		Labels: 1,
	}
	if d.Versions[0] == d.Versions[1] {
		s.Title = "Noise: two recordings of " + d.Versions[0]
	}
	for _, r := range d.Rows {
		s.AddRow(r.Question, prose.Count(r.Answers), fmt.Sprintf("%.3f", r.Means[0]), fmt.Sprintf("%.3f", r.Means[1]),
			fmt.Sprintf("%+.3f", r.Shift), fmt.Sprintf("%+.2f", r.Largest),
			fmt.Sprintf("%.3f", r.Noise), table.Score(r.Correlation), table.Percent(&r.Flipped))
	}
	if d.Unshared != [2]int{} {
		s.Notes = []string{fmt.Sprintf("Left out: %s only in the first, and %s only in the second.",
			prose.Plural(d.Unshared[0], "answer"), prose.Count(d.Unshared[1]))}
	}
	if !jev.IsJev(d.Versions[0]) || !jev.IsJev(d.Versions[1]) {
		s.Notes = append(s.Notes, "Not both are Jev, so this says nothing about Jev's own noise or drift.")
	}
	return []table.Section{s}
}

func driftRecords(d *systemone.Drift) [][]string {
	return table.Records(list.Map(d.Rows, func(r systemone.DriftRow) (line table.Line) {
		line.Text("first", d.Versions[0])
		line.Text("second", d.Versions[1])
		line.Fields(r, "question", "answers")
		line.Pair("first_mean", "second_mean", &r.Means)
		line.Fields(r, "mean_shift", "largest_shift", "noise", "correlation", "flipped")
		return line
	}))
}
