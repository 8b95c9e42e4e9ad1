package record

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/list"
)

// Cases returns the cases of every transcript.
func (r *Run) Cases() (all []*Case) {
	for _, t := range r.Transcripts {
		all = append(all, t.Cases...)
	}
	return all
}

// ByID returns the transcripts by their ids.
func (r *Run) ByID() map[string]*Transcript {
	transcripts := make(map[string]*Transcript, len(r.Transcripts))
	for _, t := range r.Transcripts {
		transcripts[t.ID] = t
	}
	return transcripts
}

// Sessions groups the transcripts by their session, in the order of each group's first.
func (r *Run) Sessions() [][]*Transcript {
	return list.Groups(r.Transcripts, func(t *Transcript) string { return cmp.Or(t.Session, t.ID) })
}

// SetTranscripts gives the run its transcripts, in order of name, and counts them in the manifest.
func (r *Run) SetTranscripts(transcripts []*Transcript) {
	r.Transcripts = slices.SortedFunc(slices.Values(transcripts), func(a, b *Transcript) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	r.markSharedNames()
	r.Manifest.CorpusHash = history.CorpusHash(slices.Collect(maps.Keys(r.ByID())))
	r.Manifest.Intake = r.recount()
}

func (r *Run) markSharedNames() {
	counts := map[string]int{}
	for _, t := range r.Transcripts {
		counts[t.Name]++
	}
	for _, t := range r.Transcripts {
		t.sharesName = counts[t.Name] > 1
	}
}

// recount returns the manifest's intake with the numbers of transcripts, cases and records that the run really has.
func (r *Run) recount() Intake {
	cases := r.Cases()
	intake := r.Manifest.Intake
	intake.Transcripts = len(r.Transcripts)
	intake.Cases = len(cases)
	intake.Records = 0
	for _, c := range cases {
		intake.Records += len(c.Records)
	}
	return intake
}
