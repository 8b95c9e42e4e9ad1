package calibrate

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/stats"
)

// A Validation says how thresholds did on transcripts that had no part in choosing them.
type Validation struct {
	Reduction float64 `json:"reduction"`
	Miss      float64 `json:"miss"`
	// Worst is the transcript that lost the largest share.
	Worst     string  `json:"worst_transcript"`
	WorstMiss float64 `json:"worst_miss"`
	// Rivals are the rules that need no asker, each allowed to keep as much as the thresholds kept. The one that misses least comes first.
	Rivals []Rival `json:"free_rules"`
}

// A Rival is how one rule that needs no asker did.
type Rival struct {
	Name string  `json:"name"`
	Miss float64 `json:"miss"`
	// Excess is its miss less that of the thresholds.
	Excess stats.Difference `json:"excess"`
}

// validate chooses thresholds without each fold in turn, and tries them on that fold. Some transcript must have facts.
func (s *sweep) validate(maxMiss float64) *Validation {
	var chosen [folds]prune.Thresholds
	for fold := range chosen {
		chosen[fold] = s.best(maxMiss, fold).thresholds()
	}
	v := &Validation{WorstMiss: -1}
	rules := s.set.rules()
	var misses stats.Sample
	rivalMisses := make([]stats.Sample, len(rules))
	trials := make([]trial, len(s.set.Transcripts))
	parallel.Each(len(trials), func(t int) { trials[t] = s.set.Transcripts[t].try(t, chosen[t%folds], rules) })
	for t, tried := range trials {
		transcript := &s.set.Transcripts[t]
		v.Reduction += tried.reduction / float64(len(trials))
		facts := float64(transcript.facts())
		if facts == 0 {
			continue
		}
		miss := tried.lost / facts
		misses.Add(transcript.Project, miss)
		if miss > v.WorstMiss {
			v.Worst, v.WorstMiss = transcript.Name, miss
		}
		for i := range rules {
			rivalMisses[i].Add(transcript.Project, tried.rivalsLost[i]/facts)
		}
	}
	v.Miss = *misses.Mean()
	for i, rule := range rules {
		excess := rivalMisses[i].Minus(misses)
		v.Rivals = append(v.Rivals, Rival{rule.name, *rivalMisses[i].Mean(), *stats.Paired(excess)})
	}
	slices.SortStableFunc(v.Rivals, func(a, b Rival) int { return cmp.Compare(a.Miss, b.Miss) })
	return v
}

// A trial is what some thresholds did with a transcript, and the facts that each rule lost.
type trial struct {
	reduction, lost float64
	rivalsLost      []float64
}

// try applies thresholds to each case, and then each rule at the same size.
func (t *Transcript) try(index int, thresholds prune.Thresholds, rules []rule) trial {
	result := trial{rivalsLost: make([]float64, len(rules))}
	var before, after int
	for i := range t.Cases {
		c := &t.Cases[i]
		actions := make([]prune.Action, len(c.Calls))
		for i := range actions {
			actions[i] = thresholds.Decide(c.Calls[i].Score)
		}
		chars, lost := c.outcome(actions)
		before += c.chars()
		after += c.FixedChars + chars
		result.lost += float64(lost)
		for i, rule := range rules {
			_, lost := c.outcome(rule.choose(index, c, chars))
			result.rivalsLost[i] += float64(lost)
		}
	}
	result.reduction = float64(before-after) / float64(max(before, 1))
	return result
}
