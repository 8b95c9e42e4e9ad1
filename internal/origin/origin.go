// Package origin says what figures rest on: which files could be used, and who gave the answers.
package origin

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/record"
)

// An Origin says what the figures of a command rest on.
type Origin struct {
	record.Intake
	Synthetic  int                 `json:"synthetic_transcripts"`
	Provenance []record.Provenance `json:"provenance"`
	Models     []record.ModelUse   `json:"models,omitempty"`
}

// Of describes a run.
func Of(run *record.Run) Origin {
	synthetic := list.Filter(run.Transcripts, func(t *record.Transcript) bool { return t.Synthetic })
	return Origin{run.Manifest.Intake, len(synthetic), run.Manifest.BriefProvenance(), run.Manifest.Models}
}

// SyntheticNote goes with figures from synthetic transcripts.
const SyntheticNote = "Synthetic transcripts test the mechanics; they do not show what real sessions lose."

// Notes put the origin into words. asks is set if the figures depend on answers.
func (o Origin) Notes(asks bool) (notes []string) {
	if out := LeftOut(o.Intake); out != "" {
		notes = append(notes, out)
	}
	if o.Synthetic > 0 {
		notes = append(notes, SyntheticNote)
	}
	if asks && !slices.ContainsFunc(o.Provenance, func(p record.Provenance) bool { return p.IsJev }) {
		notes = append(notes, "These answers are not Jev's, and are no evidence about it.")
	}
	return append(notes, ProvenanceNotes(o.Provenance, o.Models)...)
}

// ProvenanceNotes name the models behind recorded answers.
func ProvenanceNotes(answers []record.Provenance, models []record.ModelUse) (notes []string) {
	for _, p := range answers {
		note := fmt.Sprintf("Answers of %s: %s, in %s; secrets masked in them: %s.",
			p.Asker, p.Version, prose.Plural(p.Requests, "request"), prose.Count(p.Secrets))
		note += reuseNote(p.Use)
		if !p.IsJev {
			note += " That is not Jev, and is no evidence about it."
		}
		notes = append(notes, note)
	}
	for _, m := range models {
		notes = append(notes, fmt.Sprintf("Replies of %s: %s; secrets masked in them: %s.%s Their recording quotes transcripts, so keep it private.",
			m.Version, prose.Plural(m.Requests, "request"), prose.Count(m.Secrets), reuseNote(m.Use)))
	}
	return notes
}

// reuseNote is a sentence to append, or empty if nothing was reused.
func reuseNote(use record.Use) string {
	if use.Reused == 0 {
		return ""
	}
	return fmt.Sprintf(" Reused from an earlier run, and not asked again: %s of %s.", prose.Count(use.Reused), prose.Count(use.Requests))
}

// LeftOut returns a sentence on what could not be used, or "" if all could.
func LeftOut(in record.Intake) string {
	var counts prose.Counts
	counts.Add(in.MalformedLines, "malformed line")
	counts.Add(in.UnreadableFiles, "unreadable file")
	counts.Add(in.SkippedFiles, "non-session file")
	counts.Add(in.RewoundMessages, "rewound message")
	counts.Add(in.RepeatedCases, "repeated case")
	counts.Add(in.UnknownRecords, "unknown record")
	counts.Add(in.UnscoredCases, "unscored case")
	if len(counts) == 0 {
		return ""
	}
	return "Left out: " + counts.String() + "."
}
