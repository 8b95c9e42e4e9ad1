package gate

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// Show shows what a gate found. CSV has the breaches.
func Show(w io.Writer, format table.Format, result *Result) error {
	return table.Write(w, format, result, gateSections, func(r *Result) [][]string {
		return table.RecordsOf(r.Breaches, "arm", "metric", "rule", "transcript", "base", "now", "allowed", "explain")
	})
}

func gateSections(r *Result) []table.Section {
	failed := list.Filter(r.Arms, func(arm Arm) bool { return !arm.Passed })
	scope := fmt.Sprintf("%s of %s", prose.Plural(r.Cases, "case"), prose.Plural(r.Transcripts, "transcript"))
	head := table.Section{Title: fmt.Sprintf("Gate passed: %s, on %s", prose.Plural(len(r.Arms), "row"), scope), Notes: r.Notes}
	switch {
	case r.Incomparable:
		head.Title = fmt.Sprintf("Baseline updated: %s, on %s", prose.Plural(len(r.Arms), "row"), scope)
	case r.Updated:
		head.Title = fmt.Sprintf("Baseline updated: %d of %s moved, on %s", len(failed), prose.Plural(len(r.Arms), "row"), scope)
	case !r.Passed:
		head.Title = fmt.Sprintf("Gate FAILED: %d of %s, on %s", len(failed), prose.Plural(len(r.Arms), "row"), scope)
	case r.Exact:
		head.Notes = append([]string{"Every record is identical."}, r.Notes...)
	}
	sections := []table.Section{head}
	if len(r.Corpus) > 0 {
		sections = append(sections, table.Section{Title: "Transcripts that differ from the old baseline's", Notes: list.Map(r.Corpus, CorpusChange.String)})
	}
	for _, arm := range failed {
		s := table.Section{Title: arm.Name()}
		for _, b := range arm.breaches {
			s.Notes = append(s.Notes, breachText(&b))
			// The first few commands are enough to start from. explain lists old losses too, so diff is better where it applies.
			if arm.Diff == "" && b.Explain != "" && !slices.Contains(s.Code, b.Explain) && len(s.Code) < 3 {
				s.Code = append(s.Code, b.Explain)
			}
		}
		sections = append(sections, s)
		if arm.Changes != nil {
			changes := arm.Changes.Section()
			if arm.Diff != "" {
				changes.Code = []string{arm.Diff}
			}
			sections = append(sections, changes)
		}
	}
	return append(sections, gateTable(r))
}

func breachText(b *Breach) string {
	show := func(x float64) string {
		switch {
		case b.IsShare:
			return strconv.FormatFloat(math.Round(x*1e4)/100, 'f', -1, 64) + "%"
		case b.Metric == armpair.Time.Name:
			return fmt.Sprintf("%.3g ms", x)
		}
		return prose.Count(int(x))
	}
	moved := "rose"
	if b.Now < b.Base {
		moved = "fell"
	}
	change := fmt.Sprintf("%s %s from %s to %s", b.Metric, moved, show(b.Base), show(b.Now))
	switch b.Rule {
	case "exact":
		if b.Metric == "answers" {
			return "The records are the same, but the recorded answers or the model that gave them are not."
		}
		return fmt.Sprintf("%s changed, the first in %s.", prose.Plural(int(b.Now), "record"), b.Transcript)
	case "min", "max":
		return fmt.Sprintf("%s is %s, and --%s is %s; worst in %s.", b.Metric, show(b.Now), b.Rule, show(b.Allowed), b.Transcript)
	case "transcript":
		return fmt.Sprintf("%s in %s alone (tolerance %s).", change, b.Transcript, show(b.Allowed))
	}
	return fmt.Sprintf("%s (tolerance %s); most in %s.", change, show(b.Allowed), b.Transcript)
}

func gateTable(r *Result) table.Section {
	columns := []string{"reduction_tokens", "recall", "recall_at_risk"}
	s := table.Section{
		Title:  "Figures, with the change in points",
		Header: []string{"strategy", "answers", "gate", "reduction", "recall", "at risk"},
		Labels: 3,
	}
	var l legend.Legend
	for _, arm := range r.Arms {
		l.Add(arm.Label)
		row := []string{l.Name(arm.Label), l.Answers(arm.Label), "ok"}
		if !arm.Passed && r.Updated {
			row[2] = "moved"
		} else if !arm.Passed {
			row[2] = "FAILED"
		}
		for _, name := range columns {
			cell := table.None
			if figures, known := arm.Figures[name]; known && figures[0] == figures[1] {
				cell = fmt.Sprintf("%.1f%%", 100*figures[1])
			} else if known {
				cell = fmt.Sprintf("(%+.1f) %.1f%%", 100*(figures[1]-figures[0]), 100*figures[1])
			}
			row = append(row, cell)
		}
		s.Rows = append(s.Rows, row)
	}
	s.Notes = slices.Concat(floorNotes(r.Arms, l), l.Notes(), origin.ProvenanceNotes(r.Provenance, r.Models))
	return s
}

// floorNotes name the arms that have no at-risk recall, because they changed the floor in either run.
func floorNotes(arms []Arm, l legend.Legend) []string {
	var changes []string
	for _, arm := range arms {
		if cases := arm.Figures["changed_floor"]; cases != [2]float64{} {
			changes = append(changes, fmt.Sprintf("%s in %s (baseline: %s)",
				l.Name(arm.Label), prose.Plural(int(cases[1]), "case"), prose.Count(int(cases[0]))))
		}
	}
	return legend.FloorNotes(changes)
}
