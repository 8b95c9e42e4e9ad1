package bench

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/history"
)

// dropRepeats removes each case most of whose past a longer transcript also has, and
// returns their number. The choice depends on the transcripts alone.
func dropRepeats(readings []*sessionReading) int {
	longestFirst := slices.SortedFunc(slices.Values(readings), func(a, b *sessionReading) int {
		return cmp.Or(cmp.Compare(len(b.history), len(a.history)), byName(a.transcript, b.transcript))
	})
	// taken has only the moments of cases, which are few beside those of whole histories.
	taken, dropped := map[history.Moment]bool{}, 0
	for _, r := range readings {
		for _, moment := range r.moments {
			taken[moment] = false
		}
	}
	for _, r := range longestFirst {
		var own []*Case
		for i, c := range r.transcript.Cases {
			if !taken[r.moments[i]] {
				own = append(own, c)
			}
		}
		dropped += len(r.transcript.Cases) - len(own)
		r.transcript.Cases = own
		for _, moment := range r.history {
			if _, matters := taken[moment]; matters {
				taken[moment] = true
			}
		}
	}
	return dropped
}

func byName(a, b *Transcript) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}

// collect adds the transcripts that have cases.
func (r *Run) collect(readings []*sessionReading) {
	for _, reading := range readings {
		if t := reading.transcript; len(t.Cases) > 0 {
			r.Transcripts = append(r.Transcripts, t)
		}
	}
	r.settle()
}

// settle puts the transcripts in order of name, and counts them.
func (r *Run) settle() {
	slices.SortFunc(r.Transcripts, byName)
	r.markSharedNames()
	r.Manifest.CorpusHash = corpusHash(slices.Collect(maps.Keys(r.byID())))
	intake := &r.Manifest.Intake
	intake.Transcripts, intake.Cases, intake.Records = r.count()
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

func (r *Run) cases() []*Case { return casesOf(r.Transcripts) }

func casesOf(transcripts []*Transcript) (all []*Case) {
	for _, t := range transcripts {
		all = append(all, t.Cases...)
	}
	return all
}

func (r *Run) count() (transcripts, cases, records int) {
	for _, t := range r.Transcripts {
		cases += len(t.Cases)
		for _, c := range t.Cases {
			records += c.records.count()
		}
	}
	return len(r.Transcripts), cases, records
}
