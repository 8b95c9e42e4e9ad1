package bench

import (
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/recall"
)

// Most figures need no more of a case than a few counts. These are taken once,
// so that the hundreds of passes over a run read little memory.

// factClasses are all that the usual figures tell apart in facts. Only hindsight facts are refetched.
var factClasses = [...]recall.Traits{
	{Source: recall.Hindsight}, {Source: recall.Hindsight, AtRisk: true},
	{Source: recall.Hindsight, Refetched: true}, {Source: recall.Hindsight, Refetched: true, AtRisk: true},
	{Source: recall.Planted}, {Source: recall.Planted, AtRisk: true},
	{Source: recall.User}, {Source: recall.User, AtRisk: true},
}

func classOf(fact *recall.Traits) int {
	return slices.IndexFunc(factClasses[:], func(class recall.Traits) bool {
		return class.Source == fact.Source && class.AtRisk == fact.AtRisk && (class.Refetched == fact.Refetched || fact.Source != recall.Hindsight)
	})
}

// A tally counts facts by class.
type tally [len(factClasses)]int32

// A score is what sizes and recall need of a record. The zero value stands for no record.
type score struct {
	kept                         tally
	output                       estimator.Size
	tried, hasOutput, keepsFloor bool
}

// A talliedCase has its facts counted, and the score of each arm.
type talliedCase struct {
	Case
	asked tally
	// places gives each arm's index in scores, by key. The cases of a view share it.
	places map[string]int
	scores []score
}

// view tallies every case.
func (r *Run) view() view {
	v, arms, places := make(view, len(r.Transcripts)), keys(r.Manifest.Arms), placesOf(r.Manifest.Arms)
	parallel.Each(len(v), func(i int) {
		for _, c := range r.Transcripts[i].Cases {
			v[i] = append(v[i], c.tally(arms, places))
		}
	})
	return v
}

func (c *Case) tally(arms []string, places map[string]int) *talliedCase {
	t, classes := &talliedCase{Case: *c, places: places, scores: make([]score, len(arms))}, make([]int, c.Facts.Len())
	for i, fact := range c.Facts.All() {
		classes[i] = classOf(fact)
		t.asked[classes[i]]++
	}
	for place, arm := range arms {
		record := c.recordHead(arm)
		s := &t.scores[place]
		s.output, s.tried, s.hasOutput, s.keepsFloor = record.Output, record.Outcome != "", record.Outcome.HasOutput(), record.KeepsFloor
		for i := 0; s.hasOutput && i < len(classes); i++ {
			if record.Grades[i] == recall.Kept {
				s.kept[classes[i]]++
			}
		}
	}
	return t
}
