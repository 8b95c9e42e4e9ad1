package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/bench"
)

// Gate shows what a gate found. CSV has the breaches.
func Gate(w io.Writer, format Format, result *bench.GateResult) error {
	return write(w, format, result, gateSections, func(r *bench.GateResult) [][]string {
		lines := [][]string{{"arm", "metric", "rule", "transcript", "base", "now", "allowed", "explain"}}
		for _, b := range r.Breaches {
			lines = append(lines, []string{
				csvText(b.Arm), b.Metric, b.Rule, csvText(b.Transcript), csvNumber(&b.Base), csvNumber(&b.Now), csvNumber(&b.Allowed), csvText(b.Explain),
			})
		}
		return lines
	})
}

func gateSections(r *bench.GateResult) []section {
	failed := slices.DeleteFunc(slices.Clone(r.Arms), func(arm bench.GatedArm) bool { return arm.Passed })
	scope := fmt.Sprintf("%s of %s", plural(r.Cases, "case"), plural(r.Transcripts, "transcript"))
	head := section{title: fmt.Sprintf("Gate passed: %s, on %s", plural(len(r.Arms), "row"), scope), notes: r.Notes}
	switch {
	case r.Incomparable:
		head.title = fmt.Sprintf("Baseline updated: %s, on %s", plural(len(r.Arms), "row"), scope)
	case r.Updated:
		head.title = fmt.Sprintf("Baseline updated: %d of %s moved, on %s", len(failed), plural(len(r.Arms), "row"), scope)
	case !r.Passed:
		head.title = fmt.Sprintf("Gate FAILED: %d of %s, on %s", len(failed), plural(len(r.Arms), "row"), scope)
	case r.Exact:
		head.notes = append([]string{"Every record is identical."}, r.Notes...)
	}
	sections := []section{head}
	if len(r.Corpus) > 0 {
		sections = append(sections, section{title: "Transcripts that differ from the old baseline's", notes: mapped(r.Corpus, bench.CorpusChange.String)})
	}
	for _, arm := range failed {
		s := section{title: arm.Name()}
		for _, b := range r.Breaches {
			if b.Arm != arm.Key() {
				continue
			}
			// The first few commands are enough to start from.
			if s.notes = append(s.notes, breach(&b)); !slices.Contains(s.code, b.Explain) && len(s.code) < 3 {
				s.code = append(s.code, b.Explain)
			}
		}
		sections = append(sections, s)
	}
	return append(sections, gateTable(r))
}

func breach(b *bench.Breach) string {
	show := func(x float64) string {
		switch {
		case b.IsShare:
			return strconv.FormatFloat(math.Round(x*1e4)/100, 'f', -1, 64) + "%"
		case b.Metric == "time":
			return fmt.Sprintf("%.3g ms", x)
		}
		return count(int(x))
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
		return fmt.Sprintf("%s changed, the first in %s.", plural(int(b.Now), "record"), b.Transcript)
	case "min", "max":
		return fmt.Sprintf("%s is %s, and --%s is %s; worst in %s.", b.Metric, show(b.Now), b.Rule, show(b.Allowed), b.Transcript)
	case "transcript":
		return fmt.Sprintf("%s in %s alone (tolerance %s).", change, b.Transcript, show(b.Allowed))
	}
	return fmt.Sprintf("%s (tolerance %s); most in %s.", change, show(b.Allowed), b.Transcript)
}

func gateTable(r *bench.GateResult) section {
	columns := []string{"reduction_tokens", "recall", "recall_at_risk"}
	s := section{title: "Figures, with the change in points", header: []string{"strategy", "answers", "gate", "reduction", "recall", "at risk"}, labels: 3}
	var l legend
	for _, arm := range r.Arms {
		l.add(&arm.Label)
		row := []string{l.name(&arm.Label), l.answers(&arm.Label), "ok"}
		if !arm.Passed && r.Updated {
			row[2] = "moved"
		} else if !arm.Passed {
			row[2] = "FAILED"
		}
		for _, name := range columns {
			cell := none
			if figures, known := arm.Figures[name]; known && figures[0] == figures[1] {
				cell = fmt.Sprintf("%.1f%%", 100*figures[1])
			} else if known {
				cell = fmt.Sprintf("(%+.1f) %.1f%%", 100*(figures[1]-figures[0]), 100*figures[1])
			}
			row = append(row, cell)
		}
		s.rows = append(s.rows, row)
	}
	s.notes = slices.Concat(gateFloorNotes(r.Arms, l), l.notes(), provenanceNotes(r.Provenance, r.Models))
	return s
}
