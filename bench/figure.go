package bench

import (
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/recall"
)

// A measure is one case's part of a ratio.
type measure func(*Case, *Record) (numerator, denominator int)

// ratios returns the pooled ratio of each transcript that has a denominator.
func (col column) ratios(m measure) []float64 {
	ratios := make([]float64, 0, len(col))
	for _, entries := range col {
		numerator, denominator := 0, 0
		for _, e := range entries {
			n, d := m(e.Case, e.record)
			numerator, denominator = numerator+n, denominator+d
		}
		if denominator > 0 {
			ratios = append(ratios, float64(numerator)/float64(denominator))
		}
	}
	return ratios
}

func (col column) mean(m measure) *float64 { return stats.Mean(col.ratios(m)) }

// reduction measures the share of a past that was removed.
func reduction(in func(estimator.Size) int) measure {
	return func(c *Case, r *Record) (int, int) { return in(c.Past) - in(r.Output), in(c.Past) }
}

func inMessages(s estimator.Size) int { return s.Messages }
func inChars(s estimator.Size) int    { return s.Chars }
func inTokens(s estimator.Size) int   { return s.Tokens }

func tokensKept(_ *Case, r *Record) (int, int) { return r.Output.Tokens, 1 }

// removableKept measures what a budget limits.
func removableKept(c *Case, r *Record) (int, int) {
	return r.Output.Tokens - c.Floor.Tokens, c.Past.Tokens - c.Floor.Tokens
}

// A factFilter chooses the facts that a figure covers.
type factFilter struct {
	source                  recall.Source
	onlyAtRisk, onlyCarried bool
	// test, if set, is a further condition.
	test func(*recall.Traits) bool
}

func from(source recall.Source) factFilter { return factFilter{source: source} }

var needed = from(recall.Hindsight)

func (f factFilter) atRisk() factFilter {
	f.onlyAtRisk = true
	return f
}

func (f factFilter) carried() factFilter {
	f.onlyCarried = true
	return f
}

func (f factFilter) passing(test func(*recall.Traits) bool) factFilter {
	f.test = test
	return f
}

func (f factFilter) has(t *recall.Traits) bool {
	return t.Source == f.source && (!f.onlyAtRisk || t.AtRisk) && (!f.onlyCarried || !t.Refetched) && (f.test == nil || f.test(t))
}

// isAsked reports whether a case has any of the facts.
func (f factFilter) isAsked(c *Case) bool { return slices.ContainsFunc(c.Facts, f.has) }

// asking returns the view of the cases that have any of the chosen facts.
func (v view) asking(chosen factFilter) view { return v.where(chosen.isAsked) }

func (col column) asking(chosen factFilter) column {
	return narrow(col, func(e entry) bool { return chosen.isAsked(e.Case) })
}

// mainSource returns the first source that has facts, or Hindsight.
func (v view) mainSource() recall.Source {
	for _, source := range recall.Sources {
		if slices.ContainsFunc(v.cases(), from(source).isAsked) {
			return source
		}
	}
	return recall.Hindsight
}

func (col column) keepsFloor() bool {
	return col.count(func(r *Record) bool { return !r.KeepsFloor }) == 0
}

// recallOf measures the share of the chosen facts that was kept.
func recallOf(chosen factFilter) measure { return graded(recall.Kept, chosen) }

func graded(grade byte, chosen factFilter) measure {
	return func(c *Case, r *Record) (kept, asked int) {
		for i := range c.Facts {
			if chosen.has(c.Facts[i]) {
				asked++
				if r.Grades[i] == grade {
					kept++
				}
			}
		}
		return kept, asked
	}
}

// countFacts counts the chosen facts of every case.
func (v view) countFacts(chosen factFilter) int {
	n := 0
	for _, c := range v.cases() {
		for i := range c.Facts {
			if chosen.has(c.Facts[i]) {
				n++
			}
		}
	}
	return n
}
