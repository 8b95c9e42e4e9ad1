package gate

import (
	"cmp"
	"fmt"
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
	// transcripts are those of the new run.
	transcripts map[string]*record.Transcript
}

// newPair pairs the cases that the baseline's arm was tried on. One that the new arm has no record of counts as failed.
func newPair(base, now figure.View, baseArm, arm record.Label) pair {
	cases := casesByID(now)
	baseCases := base.TriedBy(baseArm)
	nowCases := figure.View{Run: now.Run}
	for _, session := range baseCases.Sessions {
		nowCases.Sessions = append(nowCases.Sessions, list.Map(session, func(c *figure.Case) *figure.Case { return cases[c.ID] }))
	}
	p := pair{baseCases.Column(baseArm), nowCases.Column(arm), now.Run.ByID()}
	for _, entries := range p.now.Sessions {
		for i := range entries {
			entries[i].Record = cmp.Or(entries[i].Record, &record.Record{Outcome: strategy.Failed})
		}
	}
	return p
}

func casesByID(v figure.View) map[string]*figure.Case {
	cases := map[string]*figure.Case{}
	for _, c := range v.Cases() {
		cases[c.ID] = c
	}
	return cases
}

// pairArms returns a pair for each arm of base, and the arms that only the new run has.
func pairArms(base, now figure.View) (pairs []pair, added []record.Label, _ error) {
	baseKeys := list.Map(base.Run.Manifest.Arms, record.Label.Key)
	nowKeys := list.Map(now.Run.Manifest.Arms, record.Label.Key)
	added = list.Filter(now.Run.Manifest.Arms, func(arm record.Label) bool { return !slices.Contains(baseKeys, arm.Key()) })
	for _, old := range base.Run.Manifest.Arms {
		same := slices.Index(nowKeys, old.Key())
		// An arm whose options, command or asker changed is paired with the first that is like it.
		alike := slices.IndexFunc(added, func(arm record.Label) bool {
			return arm.Strategy == old.Strategy && optional.Value(arm.Budget) == optional.Value(old.Budget)
		})
		switch {
		case same >= 0:
			pairs = append(pairs, newPair(base, now, old, now.Run.Manifest.Arms[same]))
		case alike >= 0:
			pairs = append(pairs, newPair(base, now, old, added[alike]))
			added = slices.Delete(added, alike, alike+1)
		case old.Role != record.Oracle: // An oracle is a ceiling, and under no test.
			return nil, nil, fmt.Errorf("%w: the baseline has %s, and the new run does not", ErrIncomparable, old.Key())
		}
	}
	return slices.DeleteFunc(pairs, pair.isEmpty), added, nil
}

func (p pair) isEmpty() bool { return len(p.base.Sessions) == 0 }

// with returns the pair of the same arms on other cases.
func (p pair) with(base, now [][]figure.Entry) pair {
	p.base.Sessions = base
	p.now.Sessions = now
	return p
}

// where returns the pair of the cases whose two entries pass a test.
func (p pair) where(keep func(base, now figure.Entry) bool) pair {
	var baseSessions, nowSessions [][]figure.Entry
	for i, entries := range p.base.Sessions {
		var base, now []figure.Entry
		for j, e := range entries {
			if other := p.now.Sessions[i][j]; keep(e, other) {
				base = append(base, e)
				now = append(now, other)
			}
		}
		if base != nil {
			baseSessions = append(baseSessions, base)
			nowSessions = append(nowSessions, now)
		}
	}
	return p.with(baseSessions, nowSessions)
}

// byTranscript returns the pair of each transcript alone.
func (p pair) byTranscript() (pairs []pair) {
	transcriptOf := func(e figure.Entry) string { return e.Transcript }
	base := list.Runs(p.base.Entries(), transcriptOf)
	now := list.Runs(p.now.Entries(), transcriptOf)
	for i := range base {
		pairs = append(pairs, p.with(base[i:i+1], now[i:i+1]))
	}
	return pairs
}

// firstName returns the name of the first transcript.
func (p pair) firstName() string { return p.transcripts[p.base.Sessions[0][0].Transcript].ShownName() }

// figures returns a metric in the baseline and in the new run, and whether both have it.
func (p pair) figures(m analysis.Metric) (_ [2]float64, known bool) {
	base := m.Of(p.base)
	now := m.Of(p.now)
	return [2]float64{optional.Value(base), optional.Value(now)}, base != nil && now != nil && !p.isEmpty()
}

// worst returns the transcript with the highest badness, and its name. badness returns nil where it is unknown.
func (p pair) worst(badness func(pair) *float64) (worst pair, name string) {
	most := math.Inf(-1)
	for _, one := range p.byTranscript() {
		if x := badness(one); x != nil && *x > most {
			most = *x
			worst = one
			name = one.firstName()
		}
	}
	return worst, name
}

// worstChange is [pair.worst] for a badness that compares the two figures of a metric.
func (p pair) worstChange(m analysis.Metric, badness func(base, now float64) float64) (pair, string) {
	return p.worst(func(one pair) *float64 {
		figures, known := one.figures(m)
		if !known {
			return nil
		}
		return new(badness(figures[0], figures[1]))
	})
}
