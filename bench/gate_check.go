package bench

import (
	"fmt"
	"math"
	"reflect"

	"github.com/jevbench/jevbench/internal/stats"
)

// slack keeps rounding from breaching a tolerance.
const slack = 1e-9

// scope returns the cases on which a metric is taken: all of them, or those that are scored.
func (m *metric) scope(all, scored sides) sides {
	if m.ofOutcomes {
		return all
	}
	return scored
}

func (p *pair) figures(m *metric, s sides) (figures [2]float64, known bool) {
	base, now := m.of(s.base, p.base), m.of(s.now, p.now)
	return [2]float64{orZero(base), orZero(now)}, base != nil && now != nil && len(s.base) > 0
}

// worst returns the sides of the transcript for which badness, where it is known, is highest, and its name.
func (p *pair) worst(s sides, badness func(sides) (float64, bool)) (worst sides, name string) {
	most := math.Inf(-1)
	for one := range s.transcripts() {
		if x, known := badness(one); known && x > most {
			worst, name, most = one, p.firstName(one), x
		}
	}
	return worst, name
}

// change returns the badness that compares a metric's two figures.
func (p *pair) change(m *metric, compare func(base, now float64) float64) func(sides) (float64, bool) {
	return func(s sides) (float64, bool) {
		figures, known := p.figures(m, s)
		return compare(figures[0], figures[1]), known
	}
}

// figures returns those of an arm that are known, by metric. scored is the part of s in which both runs have an output.
func (g *Gate) figures(p *pair, s, scored sides) map[string][2]float64 {
	all := map[string][2]float64{}
	for _, m := range g.metrics {
		if figures, known := p.figures(&m, m.scope(s, scored)); known {
			all[m.name] = figures
		}
	}
	return all
}

// checkTolerances takes what [Gate.figures] returned for the same sides.
func (g *Gate) checkTolerances(p *pair, s, scored sides, all map[string][2]float64) (breaches []Breach) {
	for _, m := range g.metrics {
		figures, known := all[m.name]
		if !known {
			continue
		}
		tolerance, given := g.tolerances[m.name]
		if !given {
			tolerance.value = m.tolerance
		}
		b := Breach{Metric: m.name, Rule: "tolerance", Base: figures[0], Now: figures[1], Allowed: tolerance.of(figures[0]), IsShare: !m.isCount}
		breached := func() bool { return m.worsening(b.Base, b.Now) > b.Allowed+slack }
		// A flag may move between transcripts, so long as its total holds.
		if !breached() && m.isCount && !m.ofOutcomes {
			continue
		}
		worst, name := p.worst(m.scope(s, scored), p.change(&m, m.worsening))
		if b.Transcript = name; !breached() {
			figures, _ = p.figures(&m, worst)
			if b.Rule, b.Base, b.Now = "transcript", figures[0], figures[1]; !m.isCount {
				b.Allowed = max(b.Allowed, g.rules.Ruin)
			}
		}
		if breached() {
			breaches = append(breaches, b)
		}
	}
	return breaches
}

func (g *Gate) checkLimits(p *pair, s sides) (breaches []Breach, err error) {
	scored := s.where(func(_, now *Record) bool { return now.Outcome.HasOutput() })
	for _, m := range g.metrics {
		for _, side := range []struct {
			rule   string
			limits map[string]amount
			sign   float64
		}{{"min", g.min, -1}, {"max", g.max, 1}} {
			limit, given := side.limits[m.name]
			if !given {
				continue
			}
			v := m.scope(s, scored)
			now := m.of(v.now, p.now)
			if now == nil && limit.ofGroup && m.optional {
				continue
			} else if now == nil {
				return nil, fmt.Errorf("--%s %s cannot be checked: %s %s", side.rule, m.name, p.now.Key(), m.whyMissing(v.now))
			}
			if side.sign*(*now-limit.value) > slack {
				_, name := p.worst(v, func(v sides) (float64, bool) {
					figure := m.of(v.now, p.now)
					return side.sign * orZero(figure), figure != nil
				})
				breaches = append(breaches, Breach{Metric: m.name, Rule: side.rule, Transcript: name, Now: *now, Allowed: limit.value, IsShare: !m.isCount})
			}
		}
	}
	return breaches, nil
}

// checkTime fails an arm whose local time is beyond the tolerance, and beyond noise, over sessions.
func (g *Gate) checkTime(p *pair, s sides) ([]Breach, error) {
	tolerance, given := g.tolerances[timeMetric]
	if !given {
		return nil, nil
	}
	timed := s.where(func(base, now *Record) bool { return base.Timing.Local > 0 && now.Timing.Local > 0 })
	if len(timed.base) < stats.MinPairs {
		if p.now.Role != Pruner {
			return nil, nil
		}
		return nil, fmt.Errorf("the time of %s cannot be checked: that takes timings of %d sessions in both runs", p.now.Key(), stats.MinPairs)
	}
	m := &metric{of: func(col column, _ *Label) *float64 {
		return col.mean(func(e entry) (int, int) { return int(e.record.Timing.Local), 1e6 })
	}}
	excess := func(base, now float64) float64 { return math.Log(now / base / (1 + tolerance.value)) }
	var excesses []float64
	for i := range timed.base {
		figures, _ := p.figures(m, timed.session(i))
		excesses = append(excesses, excess(figures[0], figures[1]))
	}
	if d := stats.Paired(excesses); !d.Significant || d.Mean <= 0 {
		return nil, nil
	}
	figures, _ := p.figures(m, timed)
	_, name := p.worst(timed, p.change(m, excess))
	return []Breach{{Metric: timeMetric, Rule: "tolerance", Transcript: name, Base: figures[0], Now: figures[1], Allowed: tolerance.of(figures[0])}}, nil
}

// differences returns a breach if any records differ in more than their timing. Its Now is their number.
func (p *pair) differences(s sides) []Breach {
	differing := s.where(func(base, now *Record) bool {
		untimed := *now
		untimed.Timing = base.Timing
		return !reflect.DeepEqual(base, &untimed)
	})
	if len(differing.base) == 0 {
		return nil
	}
	return []Breach{{Metric: "records", Rule: "exact", Transcript: p.firstName(differing), Now: float64(size(differing.base))}}
}
