package gate

import (
	"fmt"
	"math"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

// slack keeps rounding from breaching a tolerance.
const slack = 1e-9

// scopeOf returns the cases on which a metric is taken.
func scopeOf(m analysis.Metric, all, scored armpair.Pair) armpair.Pair {
	if m.Gate.CountsOutcomes {
		return all
	}
	return scored
}

// checkTolerances returns the figures that both runs have, by metric, and the breaches among them.
func (g *Gate) checkTolerances(all armpair.Pair) (byMetric map[string][2]float64, breaches []Breach) {
	byMetric = map[string][2]float64{}
	scored := all.Scored()
	for _, m := range metrics {
		p := scopeOf(m, all, scored)
		figures, known := p.Figures(m)
		if !known {
			continue
		}
		byMetric[m.Name] = figures
		if g.rules.Exact {
			continue
		}
		if b, breached := g.checkTolerance(m, p, figures); breached {
			breaches = append(breaches, b)
		}
	}
	return byMetric, breaches
}

// checkTolerance checks a metric on the whole corpus, and then on its worst transcript.
func (g *Gate) checkTolerance(m analysis.Metric, p armpair.Pair, figures [2]float64) (b Breach, breached bool) {
	tolerance, given := g.tolerances[m.Name]
	if !given {
		tolerance.value = m.Gate.Tolerance
	}
	b = Breach{Metric: m.Name, Rule: "tolerance", Base: figures[0], Now: figures[1], IsShare: m.Unit == figure.Share}
	b.Allowed = tolerance.of(b.Base)
	isBreach := func() bool { return m.Gate.Worsening(b.Base, b.Now) > b.Allowed+slack }
	// A flag may move between transcripts, so long as its total holds.
	if !isBreach() && !b.IsShare && !m.Gate.CountsOutcomes {
		return b, false
	}

	b.Transcript, figures = worst(p, m, m.Gate.Worsening)
	if isBreach() {
		return b, true
	}
	b.Rule = "transcript"
	b.Base = figures[0]
	b.Now = figures[1]
	if b.IsShare {
		b.Allowed = max(b.Allowed, g.rules.TranscriptTolerance)
	}
	return b, isBreach()
}

// checkLimits applies --min and --max to the new run.
func (g *Gate) checkLimits(all armpair.Pair) (breaches []Breach, _ error) {
	// sign makes a figure positive where it is beyond the limit.
	bounds := []struct {
		rule   string
		limits map[string]amount
		sign   float64
	}{{"min", g.min, -1}, {"max", g.max, 1}}

	// Limits hold whatever the baseline has, so the new run is paired with itself.
	all.Base = all.Now
	scored := all.Where(func(_, now figure.Entry) bool { return now.HasOutput() })
	for _, m := range metrics {
		for _, bound := range bounds {
			limit, given := bound.limits[m.Name]
			if !given {
				continue
			}
			p := scopeOf(m, all, scored)
			switch now := m.Of(p.Now); {
			case now == nil && limit.ofGroup && m.Gate.Optional:
			case now == nil:
				return nil, fmt.Errorf("--%s %s cannot be checked: %s %s", bound.rule, m.Name, p.Now.Label.Key(), whyMissing(m, p.Now))
			case bound.sign*(*now-limit.value) > slack:
				b := Breach{Metric: m.Name, Rule: bound.rule, Now: *now, Allowed: limit.value, IsShare: m.Unit == figure.Share}
				b.Transcript, _ = worst(p, m, func(_, now float64) float64 { return bound.sign * now })
				breaches = append(breaches, b)
			}
		}
	}
	return breaches, nil
}

func whyMissing(m analysis.Metric, col figure.Column) string {
	if n := col.FloorChanges(); m.Gate.NeedsFloor && n > 0 {
		return "has no such figure, because it changed prose or a pinned call in " + prose.Plural(n, "case")
	}
	return "has no such figure on this corpus"
}

// checkTime fails an arm whose time is beyond the tolerance by more than the noise between sessions. Time is checked only if it is given a tolerance.
func (g *Gate) checkTime(p armpair.Pair) ([]Breach, error) {
	tolerance, given := g.tolerances[armpair.Time.Name]
	if !given {
		return nil, nil
	}
	p = p.Timed()
	if len(p.Base.Sessions) < stats.MinPairs {
		if p.Now.Label.Role != record.Pruner {
			return nil, nil
		}
		return nil, fmt.Errorf("the time of %s cannot be checked: that takes timings of %d sessions in both runs", p.Now.Label.Key(), stats.MinPairs)
	}
	excess := func(base, now float64) float64 { return math.Log(now / base / (1 + tolerance.value)) }
	var excesses stats.Sample
	for _, session := range p.Base.Sessions {
		times, _ := p.On(session).Figures(armpair.Time)
		excesses.Add(session[0].Project, excess(times[0], times[1]))
	}
	if d := stats.Paired(excesses); !d.Significant || d.Mean <= 0 {
		return nil, nil
	}
	times, _ := p.Figures(armpair.Time)
	b := Breach{Metric: armpair.Time.Name, Rule: "tolerance", Base: times[0], Now: times[1], Allowed: tolerance.of(times[0])}
	b.Transcript, _ = worst(p, armpair.Time, excess)
	return []Breach{b}, nil
}

// checkExact returns a breach if any records differ in more than their timing, or else if the recorded answers differ.
func checkExact(p armpair.Pair, answeredAlike bool) []Breach {
	differing := p.Differing()
	switch {
	case !differing.IsEmpty():
		return []Breach{{Metric: "records", Rule: "exact", Transcript: differing.First().ShownName(), Now: float64(differing.Base.Len())}}
	case p.Now.Label.Asker != nil && !answeredAlike:
		return []Breach{{Metric: "answers", Rule: "exact", Transcript: p.First().ShownName()}}
	}
	return nil
}
