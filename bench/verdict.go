package bench

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/transcript"
)

// A Doubt is the reason why a comparison names no winner.
type Doubt string

// The doubts, in the order that they are checked.
const (
	UnequalSize   Doubt = "unequal_size"
	TooFew        Doubt = "too_few_transcripts"
	WithinNoise   Doubt = "within_noise"
	DependsOnFact Doubt = "carried_facts_disagree"
)

// Primary is the one comparison that the verdict rests on. Its first arm is the one under test.
type Primary struct {
	Comparison
	// Winner is the key of an arm, or nil if there is a Doubt.
	Winner *string `json:"winner"`
	Doubt  Doubt   `json:"doubt,omitzero"`
	// Rivals is the number of arms of which the second was the best.
	Rivals   int `json:"rivals"`
	Projects int `json:"projects"`
	// Worst is the transcript on which the first arm did worst against the second, and WorstDifference by how much.
	Worst           string  `json:"worst_transcript"`
	WorstDifference float64 `json:"worst_difference"`
	// Constraints is each arm's recall of planted user constraints, if there are any.
	Constraints *[2]float64 `json:"planted_constraints"`

	labels [2]Label
}

// primary chooses, by the arms and cases that a run has and never by its
// results, whom to test: a pruner against the summary of its size if there is
// one, and otherwise against the best of the others at one budget or as shipped.
func (s *Summary) primary(run *Run, all view) *Primary {
	if at := s.AtSummaries; at != nil {
		toppedUp := slices.DeleteFunc(slices.Clone(at.Rows), func(row Row) bool { return row.Strategy != summaryRecent || row.Versus == nil })
		if len(toppedUp) > 0 {
			row := slices.MinFunc(toppedUp, func(a, b Row) int { return byNearestBudget(a.Budget, b.Budget) })
			return run.judge(at.view.compare(row.Versus.Arms[1], row.Key(), false), 1)
		}
	}
	for _, p := range slices.SortedStableFunc(slices.Values(s.Frontier), func(a, b *Panel) int { return byNearestBudget(a.Budget, b.Budget) }) {
		if primary := run.challenge(p.view, p.Rows); primary != nil {
			return primary
		}
	}
	if primary := run.challenge(all, s.Rows); primary != nil {
		return primary
	}
	if at := s.AtSummaries; at != nil {
		if i := slices.IndexFunc(at.Rows, func(row Row) bool {
			return (row.Strategy == hostSummary || row.Strategy == modelSummary) && row.Versus != nil
		}); i >= 0 {
			return run.judge(at.view.compare(at.Rows[i].Versus.Arms[1], at.Rows[i].Key(), false), 1)
		}
	}
	return nil
}

// byNearestBudget puts a strategy as shipped first, then budgets by their distance from the primary one.
func byNearestBudget(a, b *float64) int {
	distance := func(budget *float64) float64 {
		if budget == nil {
			return -1
		}
		return math.Abs(*budget - PrimaryBudget)
	}
	return cmp.Compare(distance(a), distance(b))
}

// challenge sets the first pruner among rows, or else the first arm, against the
// best of its rivals: the free rules if there are any, and of its size if any is.
func (r *Run) challenge(v view, rows []Row) *Primary {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.Role == Oracle || row.Role == Summarising })
	if len(rows) < 2 {
		return nil
	}
	at := max(0, slices.IndexFunc(rows, func(row Row) bool { return row.Role == Pruner }))
	subject := rows[at]
	// The same strategy at another budget is no rival.
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		row.Budget = subject.Budget
		return row.Key() == subject.Key() || row.Strategy == noContext
	})
	var rivals []*Comparison
	for _, row := range preferring(rows, func(row Row) bool { return row.Role == Rule }) {
		if c := v.compare(subject.Key(), row.Key(), true); c != nil {
			rivals = append(rivals, c)
		}
	}
	if rivals = preferring(rivals, func(c *Comparison) bool { return c.EqualSize }); len(rivals) == 0 {
		return nil
	}
	if !rivals[0].EqualSize {
		return r.judge(rivals[0], 1)
	}
	return r.judge(slices.MinFunc(rivals, func(a, b *Comparison) int { return cmp.Compare(a.Difference.Mean, b.Difference.Mean) }), len(rivals))
}

// preferring returns the items that pass a test, or all of them if none does.
func preferring[T any](items []T, test func(T) bool) []T {
	if !slices.ContainsFunc(items, test) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !test(item) })
}

// judge decides a comparison whose second arm is the best of some rivals.
func (r *Run) judge(c *Comparison, rivals int) *Primary {
	p := &Primary{Comparison: *c, Rivals: rivals}
	switch d := c.Difference; {
	case !c.EqualSize:
		p.Doubt = UnequalSize
	case d.N < stats.MinPairs:
		p.Doubt = TooFew
	// The best of several rivals leads partly by luck, so it is held to a stricter test.
	case !d.Significant, d.Mean < 0 && d.P*float64(rivals) > stats.Alpha:
		p.Doubt = WithinNoise
	case !c.holdsForCarried():
		p.Doubt = DependsOnFact
	case d.Mean > 0:
		p.Winner = &p.Arms[0]
	default:
		p.Winner = &p.Arms[1]
	}

	transcripts := r.byID()
	worst := floats.MinIdx(c.differences)
	p.Worst, p.WorstDifference = transcripts[c.view[worst][0].Transcript].distinctName(), c.differences[worst]
	p.Projects = countProjects(c.view, transcripts)
	constraints := recallOf(from(recall.Planted).passing(func(f *recall.Traits) bool { return f.Kind == string(transcript.PlantedConstraint) }))
	if first := c.view.records(c.Arms[0]).mean(constraints); first != nil {
		p.Constraints = &[2]float64{*first, *c.view.records(c.Arms[1]).mean(constraints)}
	}
	for i, arm := range c.Arms {
		p.labels[i] = r.Manifest.Arms[slices.Index(keys(r.Manifest.Arms), arm)]
	}
	return p
}

func (r *Run) byID() map[string]*Transcript {
	transcripts := make(map[string]*Transcript, len(r.Transcripts))
	for _, t := range r.Transcripts {
		transcripts[t.ID] = t
	}
	return transcripts
}

func countProjects(v view, transcripts map[string]*Transcript) int {
	projects := map[string]bool{}
	for _, cases := range v {
		if project := transcripts[cases[0].Transcript].Project; project != "" {
			projects[project] = true
		}
	}
	return len(projects)
}
