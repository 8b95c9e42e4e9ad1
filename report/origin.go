package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
)

// originNotes say what the figures of a study rest on. asks is set if they depend on answers.
func originNotes(o *bench.CorpusOrigin, asks bool) (notes []string) {
	if out := leftOut(&o.Intake); out != "" {
		notes = append(notes, "Left out: "+out+".")
	}
	if o.Synthetic > 0 {
		notes = append(notes, "Synthetic transcripts test the mechanics; they do not show what real sessions lose.")
	}
	if asks && !slices.ContainsFunc(o.Provenance, func(p bench.Provenance) bool { return p.IsJev }) {
		notes = append(notes, "These answers are not Jev's, and are no evidence about it.")
	}
	return append(notes, provenanceNotes(o.Provenance, o.Models)...)
}

// provenanceNotes name the models behind recorded answers.
func provenanceNotes(answers []bench.Provenance, models []bench.ModelUse) (notes []string) {
	for _, p := range answers {
		note := fmt.Sprintf("Answers of %s: %s, in %s; secrets masked in them: %s.", p.Asker, p.Version, plural(p.Requests, "request"), count(p.Secrets))
		note += reuseNote(p.Use)
		if !p.IsJev {
			note += " That is not Jev, and is no evidence about it."
		}
		notes = append(notes, note)
	}
	for _, m := range models {
		notes = append(notes, fmt.Sprintf("Replies of %s: %s; secrets masked in them: %s.%s Their recording quotes transcripts, so keep it private.",
			m.Version, plural(m.Requests, "request"), count(m.Secrets), reuseNote(m.Use)))
	}
	return notes
}

// reuseNote is a sentence to append, or empty if nothing was reused.
func reuseNote(use bench.Use) string {
	if use.Reused == 0 {
		return ""
	}
	return fmt.Sprintf(" Reused from an earlier run, and not asked again: %s of %s.", count(use.Reused), count(use.Requests))
}

// A tally is a number of things with their name.
type tally struct {
	n    int
	noun string
}

// listTallies joins the tallies that are not 0.
func listTallies(tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n > 0 {
			parts = append(parts, plural(t.n, t.noun))
		}
	}
	return strings.Join(parts, ", ")
}

func leftOut(in *bench.Intake) string {
	return listTallies(
		tally{in.MalformedLines, "malformed line"}, tally{in.UnreadableFiles, "unreadable file"},
		tally{in.SkippedFiles, "non-session file"}, tally{in.RewoundMessages, "rewound message"}, tally{in.RepeatedCases, "repeated case"},
		tally{in.UnknownRecords, "unknown record"}, tally{in.UnscoredCases, "unscored case"},
	)
}
