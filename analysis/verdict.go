package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/transcript"
)

// The reasons why a comparison names no winner, in the order that they are checked.
const (
	unequalSize     = "unequal_size"
	tooFew          = "too_few_transcripts"
	withinNoise     = "within_noise"
	carriedDisagree = "carried_facts_disagree"
)

// Primary is the one comparison that the verdict rests on. Its first arm is the one under test.
type Primary struct {
	Comparison
	// Winner is the key of an arm. If it is nil, Doubt says why: "unequal_size",
	// "too_few_transcripts", "within_noise" or "carried_facts_disagree".
	Winner *string `json:"winner"`
	Doubt  string  `json:"doubt,omitzero"`
	// Rivals is the number of arms of which the second was the best.
	Rivals   int `json:"rivals"`
	Projects int `json:"projects"`
	// Worst is the transcript on which the first arm did worst against the second, and WorstDifference by how much.
	Worst           string  `json:"worst_transcript"`
	WorstDifference float64 `json:"worst_difference"`
	// Constraints is each arm's recall of planted user constraints, if there are any.
	Constraints *[2]float64 `json:"planted_constraints"`
	// WithoutJev is set if either arm depends on answers that were not Jev's. The verdict then says so.
	WithoutJev bool `json:"-"`
}

// primary chooses the comparison by the arms and cases that the run has, and never by its results. It takes the first that exists of:
//   - a pruner, or a summary with excerpts, against the summary that is topped up to its size;
//   - a pruner against its best rival at one budget;
//   - a pruner against its best rival as shipped;
//   - a pruner against a plain summary.
//
// If a program has added an arm of its own, the first such arm is the pruner.
func (s *Summary) primary(all figure.View) *Primary {
	own := list.Filter(s.Rows, func(row Row) bool { return row.Own && row.Cases > 0 })
	isSubject := func(arm record.Label) bool { return len(own) == 0 || arm.Key() == own[0].Key() }
	ofSubject := func(row Row) bool { return isSubject(row.Versus.Labels[1]) }
	if toppedUp := list.Filter(s.comparedSummaries(spec.SummaryRecent), ofSubject); len(toppedUp) > 0 {
		toppedUp = preferring(toppedUp, func(row Row) bool { return takesSizeOf(row.Label, row.Versus.Labels[1]) })
		return s.againstSummary(slices.MinFunc(toppedUp, func(a, b Row) int { return byNearestBudget(a.Budget, b.Budget) }))
	}
	panels := slices.SortedStableFunc(slices.Values(s.Frontier), func(a, b *Panel) int { return byNearestBudget(a.Budget, b.Budget) })
	matched := rowsOf(all, list.Filter(all.Run.Manifest.Arms, record.Label.IsMatched))
	for _, p := range panels {
		// An arm that leaves much of its budget unspent is better set against a rule of its real size.
		if primary := againstBestRival(p); primary != nil && isSubject(primary.Labels[0]) && (primary.EqualSize || len(matched) == 0) {
			return primary
		}
	}
	if primary := againstBestRival(&Panel{view: all, Rows: slices.Concat(s.Rows, matched)}); primary != nil {
		return primary
	}
	if plain := s.comparedSummaries(spec.HostSummary, spec.ModelSummary, spec.SummaryForesight); len(plain) > 0 {
		return s.againstSummary(plain[0])
	}
	return nil
}

// comparedSummaries returns the rows of some strategies that have been compared with a pruner.
func (s *Summary) comparedSummaries(strategies ...string) []Row {
	return list.Filter(optional.Value(s.AtSummaries).Rows, func(row Row) bool {
		return slices.Contains(strategies, row.Strategy) && row.Versus != nil
	})
}

func (s *Summary) againstSummary(summary Row) *Primary {
	pruner := summary.Versus.Labels[1]
	return decide(compare(s.AtSummaries.view, pruner, summary.Label, false), 1)
}

// byNearestBudget puts a strategy as shipped first, then budgets by their distance from the primary one.
func byNearestBudget(a, b *float64) int {
	distance := func(budget *float64) float64 {
		if budget == nil {
			return -1
		}
		return math.Abs(*budget - spec.PrimaryBudget)
	}
	return cmp.Compare(distance(a), distance(b))
}

// againstBestRival tests the panel's first pruner, or else its first arm. The rivals
// are the free rules if there are any, and of those the ones of its size if any is.
func againstBestRival(p *Panel) *Primary {
	rows := list.Filter(p.Rows, func(row Row) bool { return row.Role != record.Oracle && !summarises(row.Label) })
	if len(rows) < 2 {
		return nil
	}
	pruners := preferring(rows, func(row Row) bool { return row.Role == record.Pruner })
	subject := preferring(pruners, func(row Row) bool { return row.Own })[0].Label
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		// The same strategy at another budget is no rival.
		row.Budget = subject.Budget
		return row.Key() == subject.Key() || row.Strategy == spec.NoContext || row.IsMatched() && row.SizeOf != subject.Key()
	})
	var rivals []*Comparison
	for _, row := range preferring(rows, func(row Row) bool { return row.Role == record.Rule }) {
		if c := compare(p.view, subject, row.Label, true); c != nil {
			rivals = append(rivals, c)
		}
	}
	rivals = preferring(rivals, func(c *Comparison) bool { return c.EqualSize })
	switch {
	case len(rivals) == 0:
		return nil
	case !rivals[0].EqualSize:
		return decide(rivals[0], 1)
	}
	best := slices.MinFunc(rivals, func(a, b *Comparison) int { return cmp.Compare(a.Difference.Mean, b.Difference.Mean) })
	return decide(best, len(rivals))
}

// decide names the winner of a comparison whose second arm is the best of some rivals.
func decide(c *Comparison, rivals int) *Primary {
	p := &Primary{Comparison: *c, Rivals: rivals, Projects: countProjects(c.view)}
	switch d := c.Difference; {
	case !c.EqualSize:
		p.Doubt = unequalSize
	case d.N < stats.MinPairs:
		p.Doubt = tooFew
	// The best of several rivals leads partly by luck, so it is held to a stricter test.
	case !d.Significant, d.Mean < 0 && d.P*float64(rivals) > stats.Alpha:
		p.Doubt = withinNoise
	case !c.holdsForCarried():
		p.Doubt = carriedDisagree
	case d.Mean > 0:
		p.Winner = &p.Arms[0]
	default:
		p.Winner = &p.Arms[1]
	}

	worst := floats.MinIdx(c.differences)
	p.Worst = c.view.Run.ByID()[c.view.Sessions[worst][0].Transcript].ShownName()
	p.WorstDifference = c.differences[worst]

	isConstraint := func(f *recall.Traits) bool { return f.Kind == string(transcript.PlantedConstraint) }
	constraints := figure.Recall(figure.From(recall.Planted).Where(isConstraint))
	if first := c.view.Column(c.Labels[0]).Mean(constraints); first != nil {
		p.Constraints = &[2]float64{*first, *c.view.Column(c.Labels[1]).Mean(constraints)}
	}
	return p
}
