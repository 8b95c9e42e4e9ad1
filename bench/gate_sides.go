package bench

import (
	"cmp"

	"github.com/jevbench/jevbench/strategy"
)

// sides are the two columns of a pair, which have the same cases.
type sides struct{ base, now column }

// sides unpacks the pair's records. A case that the new run lacks one for counts as failed.
func (p *pair) sides() sides {
	s, key := sides{base: p.baseCases.column(p.base.Key())}, p.now.Key()
	for _, cases := range p.baseCases {
		entries := make([]entry, len(cases))
		for i, c := range cases {
			entries[i] = entry{c, cmp.Or(p.nowCases[c.ID].Record(key), &Record{Outcome: strategy.Failed})}
		}
		s.now = append(s.now, entries)
	}
	return s
}

// where returns the sides of the cases whose two records pass a test.
func (s sides) where(keep func(base, now *Record) bool) sides {
	kept := map[*Case]bool{}
	for i, entries := range s.base {
		for j, e := range entries {
			kept[e.Case] = keep(e.record, s.now[i][j].record)
		}
	}
	isKept := func(e entry) bool { return kept[e.Case] }
	return sides{narrow(s.base, isKept), narrow(s.now, isKept)}
}

// transcript returns the sides of the ith transcript alone.
func (s sides) transcript(i int) sides { return sides{s.base[i : i+1], s.now[i : i+1]} }

// firstName returns the name of the first transcript of s.
func (p *pair) firstName(s sides) string {
	return p.transcripts[s.base[0][0].Transcript].distinctName()
}
