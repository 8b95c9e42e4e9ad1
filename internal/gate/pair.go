package gate

import (
	"cmp"
	"math"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// A pair is one arm in two runs. Its two columns have the same cases.
type pair struct {
	base, now figure.Column
	// records are the new arm's, by the ids of their cases, and transcripts those of the new run.
	records     map[string]*record.Record
	transcripts map[string]*record.Transcript
}

// newPair pairs the cases that the baseline's arm was tried on. One that the new arm has no record of counts as failed.
func newPair(base figure.View, baseArm record.Label, run *record.Run, arm record.Label) pair {
	p := pair{base: base.TriedBy(baseArm).Column(baseArm), records: map[string]*record.Record{}, transcripts: run.ByID()}
	key := arm.Key()
	for _, c := range run.Cases() {
		p.records[c.ID] = cmp.Or(c.Records[key], &record.Record{Outcome: strategy.Failed})
	}
	p.now = figure.Column{Label: arm, Flags: p.base.Flags}
	return p.on(p.base.Sessions...)
}

// inNewRun returns what the new arm did with the case of one of the baseline's entries.
func (p pair) inNewRun(e figure.Entry) figure.Entry {
	return figure.Entry{Case: e.Case, Record: p.records[e.ID]}
}

// pairArms returns a pair for each arm of base, and the arms that only the new run has.
func pairArms(base figure.View, run *record.Run) (pairs []pair, added []record.Label, _ error) {
	baseKeys := list.Map(base.Run.Manifest.Arms, record.Label.Key)
	nowKeys := list.Map(run.Manifest.Arms, record.Label.Key)
	added = list.Filter(run.Manifest.Arms, func(arm record.Label) bool { return !slices.Contains(baseKeys, arm.Key()) })
	for _, old := range base.Run.Manifest.Arms {
		same := slices.Index(nowKeys, old.Key())
		// An arm whose options, command or asker changed is paired with the first that is like it.
		alike := slices.IndexFunc(added, func(arm record.Label) bool {
			return arm.Strategy == old.Strategy && optional.Value(arm.Budget) == optional.Value(old.Budget)
		})
		switch {
		case same >= 0:
			pairs = append(pairs, newPair(base, old, run, run.Manifest.Arms[same]))
		case alike >= 0:
			pairs = append(pairs, newPair(base, old, run, added[alike]))
			added = slices.Delete(added, alike, alike+1)
		case old.Role != record.Oracle: // An oracle is a ceiling, and under no test.
			return nil, nil, incomparable("the baseline has %s, and the new run does not", old.Key())
		}
	}
	return slices.DeleteFunc(pairs, pair.isEmpty), added, nil
}

func (p pair) isEmpty() bool { return len(p.base.Sessions) == 0 }

// on returns the pair of the same arms on other sessions of the baseline.
func (p pair) on(sessions ...[]figure.Entry) pair {
	p.base.Sessions = sessions
	p.now.Sessions = list.Map(sessions, func(entries []figure.Entry) []figure.Entry { return list.Map(entries, p.inNewRun) })
	return p
}

// where returns the pair of the cases whose two entries pass a test.
func (p pair) where(keep func(base, now figure.Entry) bool) pair {
	kept := p.base.Where(func(e figure.Entry) bool { return keep(e, p.inNewRun(e)) })
	return p.on(kept.Sessions...)
}

// firstName returns the name of the first transcript.
func (p pair) firstName() string { return p.transcripts[p.base.Sessions[0][0].Transcript].ShownName() }

// figures returns a metric in the baseline and in the new run, and whether both have it.
func (p pair) figures(m analysis.Metric) (_ [2]float64, known bool) {
	base := m.Of(p.base)
	now := m.Of(p.now)
	return [2]float64{optional.Value(base), optional.Value(now)}, base != nil && now != nil && !p.isEmpty()
}

// worst returns the name of the transcript on which a metric's two figures have the highest badness, and those figures.
func (p pair) worst(m analysis.Metric, badness func(base, now float64) float64) (name string, worst [2]float64) {
	most := math.Inf(-1)
	for _, entries := range list.Runs(p.base.Entries(), func(e figure.Entry) string { return e.Transcript }) {
		one := p.on(entries)
		figures, known := one.figures(m)
		if x := badness(figures[0], figures[1]); known && x > most {
			most = x
			name = one.firstName()
			worst = figures
		}
	}
	return name, worst
}
