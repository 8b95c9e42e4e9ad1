package gate

import (
	"math"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/record"
)

// pairArms returns a pair for each arm of base, and the arms that only the new run has.
func pairArms(base figure.View, run *record.Run) (pairs []armpair.Pair, added []record.Label, _ error) {
	matches, gone, added := armpair.Match(base.Run.Manifest.Arms, run.Manifest.Arms)
	for _, old := range gone {
		// An oracle is a ceiling, and under no test.
		if old.Role != record.Oracle {
			return nil, nil, incomparable("the baseline has %s, and the new run does not", old.Key())
		}
	}
	pairs = list.Map(matches, func(arms [2]record.Label) armpair.Pair { return armpair.New(base, arms[0], run, arms[1]) })
	return slices.DeleteFunc(pairs, armpair.Pair.IsEmpty), added, nil
}

// worst returns the name of the transcript on which a metric's two figures have the highest badness, and those figures.
func worst(p armpair.Pair, m analysis.Metric, badness func(base, now float64) float64) (name string, worst [2]float64) {
	most := math.Inf(-1)
	for _, one := range p.ByTranscript() {
		figures, known := one.Figures(m)
		if x := badness(figures[0], figures[1]); known && x > most {
			most = x
			name = one.First().ShownName()
			worst = figures
		}
	}
	return name, worst
}
