package bench

import (
	"cmp"
	"iter"

	"github.com/jevbench/jevbench/strategy"
)

// sides are the two columns of a pair, which have the same cases.
type sides struct{ base, now column }

// sides unpacks the pair's records. A case that the new run lacks one for counts as failed.
func (p *pair) sides() sides {
	key := p.now.Key()
	s := sides{p.baseCases.records(p.base.Key()), p.nowCases.scores(key)}
	for _, entries := range s.now {
		for i := range entries {
			entries[i].record = cmp.Or(entries[i].Record(key), &Record{Outcome: strategy.Failed})
		}
	}
	return s
}

// where returns the sides of the cases whose two records pass a test.
func (s sides) where(keep func(base, now *Record) bool) (kept sides) {
	for i, entries := range s.base {
		var base, now []entry
		for j, e := range entries {
			if keep(e.record, s.now[i][j].record) {
				base, now = append(base, e), append(now, s.now[i][j])
			}
		}
		if base != nil {
			kept = sides{append(kept.base, base), append(kept.now, now)}
		}
	}
	return kept
}

// session returns the sides of the ith session alone.
func (s sides) session(i int) sides { return sides{s.base[i : i+1], s.now[i : i+1]} }

// transcripts yields the sides of each transcript alone.
func (s sides) transcripts() iter.Seq[sides] {
	return func(yield func(sides) bool) {
		for i, entries := range s.base {
			start := 0
			for end := 1; end <= len(entries); end++ {
				if end < len(entries) && entries[end].Transcript == entries[start].Transcript {
					continue
				}
				if !yield(sides{column{entries[start:end]}, column{s.now[i][start:end]}}) {
					return
				}
				start = end
			}
		}
	}
}

// firstName returns the name of the first transcript of s.
func (p *pair) firstName(s sides) string {
	return p.transcripts[s.base[0][0].Transcript].distinctName()
}
