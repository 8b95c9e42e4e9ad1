package calibrate

import (
	"github.com/jevbench/jevbench/internal/prune"
)

// folds is the number of parts into which transcripts are dealt for cross-validation.
const folds = 10

// noFold stands for leaving no fold out.
const noFold = -1

// confidence is that of the one-sided bound on misses.
const confidence = 0.99

// A Point is what one pair of thresholds does. Shares are means over transcripts.
type Point struct {
	prune.Thresholds
	// Kept, Cut and Deleted count calls, and NeededKept the needed results that stay whole.
	Kept       int `json:"keep"`
	Cut        int `json:"drop_result"`
	Deleted    int `json:"drop_call"`
	NeededKept int `json:"positives_kept"`
	// CharsKeptWhole is the size of the results that stay whole.
	CharsKeptWhole int `json:"result_chars_kept_whole"`

	// Reduction is the share of characters removed, with the least and the most of any transcript.
	Reduction      float64    `json:"reduction"`
	ReductionRange [2]float64 `json:"reduction_range"`
	// Miss is the share of facts lost. MissBound is an approximate one-sided 99% t bound on it.
	Miss      *float64 `json:"miss"`
	MissBound *float64 `json:"miss_bound"`
	MissWorst *float64 `json:"miss_worst"`
	// Fallback is the share of cases in which the hook would summarise, as too little went.
	Fallback *float64 `json:"fallback"`
	// Unsteady is the share of calls whose action depends on a score within 0.02 of its threshold.
	Unsteady float64 `json:"within_noise"`
}

// A sweep has the figures of every pair of thresholds, once each fold has been added.
type sweep struct {
	set                       *Set
	reduction, miss, fallback share
}

func (s *sweep) addFold(fold int) {
	for t := fold; t < len(s.set.Transcripts); t += folds {
		transcript := &s.set.Transcripts[t]
		var removed, lost, fallbacks grid
		chars := 0
		for i := range transcript.Cases {
			c := &transcript.Cases[i]
			chars += c.chars()
			removed.noteRemoved(c)
			lost.noteLost(c)
			if !s.set.Origin.FromFile {
				s.countFallbacks(c, &fallbacks)
			}
		}
		removed.total()
		s.reduction[fold].add(&removed, max(chars, 1))
		if !s.set.Origin.FromFile {
			s.fallback[fold].add(&fallbacks, max(len(transcript.Cases), 1))
		}
		if facts := transcript.facts(); facts > 0 {
			lost.total()
			s.miss[fold].add(&lost, facts)
		}
	}
}

// countFallbacks adds 1 at each cell where a case falls back.
func (s *sweep) countFallbacks(c *Case, fallbacks *grid) {
	var removed grid
	removed.noteRemoved(c)
	removed.total()
	before := c.chars()
	for at, chars := range &removed {
		if prune.FallsBack(&s.set.Options, &prune.Stats{CharsBefore: before, CharsAfter: before - chars}) {
			fallbacks[at]++
		}
	}
}

func (s *sweep) points() []Point {
	var notKept, deleted, neededGone, charsGone, unsteady grid
	var calls, needed, chars int
	for _, call := range s.set.calls() {
		result, itself := call.firstFailed()
		label := int(oneIf(call.ResultNeeded))
		calls++
		needed += label
		chars += call.ResultChars
		notKept.from(result, 0, 1)
		deleted.from(result, itself, 1)
		neededGone.from(result, 0, label)
		charsGone.from(result, 0, call.ResultChars)
		unsteady.noteUnsteady(call)
	}
	for _, g := range []*grid{&notKept, &deleted, &neededGone, &charsGone, &unsteady} {
		g.total()
	}
	reduction := s.reduction.without(noFold)
	miss := s.miss.without(noFold)
	fallback := s.fallback.without(noFold)
	bound := miss.bounds()
	points := make([]Point, cells)
	for c := range cell(cells) {
		p := &points[c]
		*p = Point{
			Thresholds: c.thresholds(), Kept: calls - notKept[c], Cut: notKept[c] - deleted[c], Deleted: deleted[c],
			NeededKept: needed - neededGone[c], CharsKeptWhole: chars - charsGone[c], Unsteady: float64(unsteady[c]) / float64(calls),
			Reduction: reduction.mean(c), ReductionRange: [2]float64{reduction.least[c], reduction.most[c]},
		}
		if fallback.n > 0 {
			p.Fallback = new(fallback.mean(c))
		}
		if miss.n > 0 {
			p.Miss, p.MissWorst = new(miss.mean(c)), new(miss.most[c])
		}
		if bound != nil {
			p.MissBound = new(bound(c))
		}
	}
	return points
}

// best returns the cell that removes most while the bound on misses is within a limit, judged
// without one fold. Among equals it is the lowest. Keeping everything is always within it.
func (s *sweep) best(maxMiss float64, withoutFold int) (best cell) {
	reduction := s.reduction.without(withoutFold)
	miss := s.miss.without(withoutFold)
	bound := miss.bounds()
	if bound == nil {
		return 0
	}
	for c := range cell(cells) {
		if reduction.sum[c] > reduction.sum[best] && bound(c) <= maxMiss {
			best = c
		}
	}
	return best
}
