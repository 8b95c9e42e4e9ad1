// Package armpair sets two arms side by side on the same cases. They may be of two runs, or of one.
package armpair

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// Match pairs each arm of a baseline with the same one of a new run. An arm whose options,
// command or asker changed is paired with the first that is like it. The arms left over are gone or added.
func Match(base, now []record.Label) (pairs [][2]record.Label, gone, added []record.Label) {
	baseKeys := list.Map(base, record.Label.Key)
	nowKeys := list.Map(now, record.Label.Key)
	added = list.Filter(now, func(arm record.Label) bool { return !slices.Contains(baseKeys, arm.Key()) })
	for _, old := range base {
		same := slices.Index(nowKeys, old.Key())
		alike := slices.IndexFunc(added, func(arm record.Label) bool {
			// An arm that takes the size of another goes with that one.
			followsPair := func(pair [2]record.Label) bool { return pair[0].Key() == old.SizeOf && pair[1].Key() == arm.SizeOf }
			return isAlike(old, arm) && (!slices.Contains(baseKeys, old.SizeOf) || slices.ContainsFunc(pairs, followsPair))
		})
		switch {
		case same >= 0:
			pairs = append(pairs, [2]record.Label{old, now[same]})
		case alike >= 0:
			pairs = append(pairs, [2]record.Label{old, added[alike]})
			added = slices.Delete(added, alike, alike+1)
		default:
			gone = append(gone, old)
		}
	}
	return pairs, gone, added
}

// isAlike reports whether two arms differ only in their settings. Programs are alike only if they have the same name, or none.
func isAlike(a, b record.Label) bool {
	return spec.Parse(a.Spec).Name == spec.Parse(b.Spec).Name && optional.Value(a.Budget) == optional.Value(b.Budget) && (a.SizeOf == "") == (b.SizeOf == "")
}

// A Pair is an arm of a baseline and one of a new run. Its two columns have the same cases.
type Pair struct {
	Base, Now figure.Column
	// records are the new arm's, by the ids of their cases, and transcripts those of the new run.
	records     map[string]*record.Record
	transcripts map[string]*record.Transcript
}

// New pairs the cases that the baseline's arm was tried on. One that the new arm has no record of counts as failed.
func New(base figure.View, baseArm record.Label, run *record.Run, arm record.Label) Pair {
	p := Pair{Base: base.TriedBy(baseArm).Column(baseArm), records: map[string]*record.Record{}, transcripts: run.ByID()}
	key := arm.Key()
	for _, c := range run.Cases() {
		p.records[c.ID] = cmp.Or(c.Records[key], &record.Record{Outcome: strategy.Failed})
	}
	p.Now = figure.Column{Label: arm, Flags: p.Base.Flags}
	return p.On(p.Base.Sessions...)
}

// inNewRun returns what the new arm did with the case of one of the baseline's entries.
func (p Pair) inNewRun(e figure.Entry) figure.Entry {
	return figure.Entry{Case: e.Case, Record: p.records[e.ID]}
}

// IsEmpty reports whether the pair has no case.
func (p Pair) IsEmpty() bool { return len(p.Base.Sessions) == 0 }

// On returns the pair of the same arms on other sessions of the baseline.
func (p Pair) On(sessions ...[]figure.Entry) Pair {
	p.Base.Sessions = sessions
	p.Now.Sessions = list.Map(sessions, func(entries []figure.Entry) []figure.Entry { return list.Map(entries, p.inNewRun) })
	return p
}

// Where returns the pair of the cases whose two entries pass a test.
func (p Pair) Where(keep func(base, now figure.Entry) bool) Pair {
	kept := p.Base.Where(func(e figure.Entry) bool { return keep(e, p.inNewRun(e)) })
	return p.On(kept.Sessions...)
}

// Scored returns the pair of the cases for which both arms have an output.
func (p Pair) Scored() Pair {
	return p.Where(func(base, now figure.Entry) bool { return base.HasOutput() && now.HasOutput() })
}

// Timed returns the pair of the cases for which both arms have a time.
func (p Pair) Timed() Pair {
	return p.Where(func(base, now figure.Entry) bool { return base.Timing.Local > 0 && now.Timing.Local > 0 })
}

// Differing returns the pair of the cases whose records differ in more than their timing.
func (p Pair) Differing() Pair {
	return p.Where(func(base, now figure.Entry) bool { return !sameRecord(*base.Record, *now.Record) })
}

func sameRecord(a, b record.Record) bool {
	// A record without risks has empty maps when it is made, and none when it is loaded.
	if !maps.Equal(a.Risks, b.Risks) {
		return false
	}
	if a.PlacesRisks() && b.PlacesRisks() && !maps.EqualFunc(a.RisksAt, b.RisksAt, slices.Equal) {
		return false
	}
	b.Risks = a.Risks
	b.RisksAt = a.RisksAt
	// An older jevbench did not count these.
	if a.OversizedRequests == nil || b.OversizedRequests == nil {
		b.OversizedRequests = a.OversizedRequests
	}
	b.Timing = a.Timing
	return reflect.DeepEqual(a, b)
}

// ByTranscript returns a pair for each transcript.
func (p Pair) ByTranscript() []Pair {
	runs := list.Runs(p.Base.Entries(), func(e figure.Entry) string { return e.Transcript })
	return list.Map(runs, func(entries []figure.Entry) Pair { return p.On(entries) })
}

// First returns the first transcript, as the new run has it.
func (p Pair) First() *record.Transcript { return p.transcripts[p.Base.Sessions[0][0].Transcript] }

// Figures returns a metric in the baseline and in the new run, and whether both have it.
func (p Pair) Figures(m analysis.Metric) (_ [2]float64, known bool) {
	base := m.Of(p.Base)
	now := m.Of(p.Now)
	return [2]float64{optional.Value(base), optional.Value(now)}, base != nil && now != nil && !p.IsEmpty()
}

// Time is the local time of a case in milliseconds. It is to be taken on [Pair.Timed].
var Time = analysis.Metric{Name: "time", Unit: figure.Count, Gate: &figure.Rule{}, Of: func(col figure.Column) *float64 {
	return col.Mean(func(e figure.Entry) (int, int) { return int(e.Timing.Local), int(time.Millisecond) })
}}
