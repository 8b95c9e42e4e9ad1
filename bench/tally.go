package bench

import (
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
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

// A talliedCase has its facts counted.
type talliedCase struct {
	Case
	asked tally
	// scores has each arm's, by key, for all the cases of a run. This one's are at index.
	scores map[string][]score
	index  int
	// flags are those that the run checked. An older jevbench had fewer.
	flags []*risk.Flag
}

// view tallies every case.
func (r *Run) view() view {
	sessions := BySession(r.Transcripts)
	cases := casesOf(slices.Concat(sessions...))
	scores := map[string][]score{}
	arms := keys(r.Manifest.Arms)
	for _, arm := range arms {
		scores[arm] = make([]score, len(cases))
	}
	flags := risk.FlagsOf(r.Manifest.Method)
	tallied, all := make([]talliedCase, len(cases)), make([]*talliedCase, len(cases))
	parallel.Each(len(cases), func(i int) {
		tallied[i], all[i] = talliedCase{Case: *cases[i], scores: scores, index: i, flags: flags}, &tallied[i]
		all[i].count(arms)
	})
	v := make(view, len(sessions))
	for i, transcripts := range sessions {
		n := len(casesOf(transcripts))
		v[i], all = all[:n], all[n:]
	}
	return v
}

func (c *talliedCase) count(arms []string) {
	classes := make([]int, c.Facts.Len())
	for i := range classes {
		classes[i] = classOf(c.Facts.at(i))
		c.asked[classes[i]]++
	}
	for _, arm := range arms {
		record, s := c.recordHead(arm), &c.scores[arm][c.index]
		*s = score{output: record.Output, tried: record.Outcome != "", hasOutput: record.Outcome.HasOutput(), keepsFloor: record.KeepsFloor}
		for i := 0; s.hasOutput && i < len(classes); i++ {
			if record.Grades[i] == recall.Kept {
				s.kept[classes[i]]++
			}
		}
	}
}
