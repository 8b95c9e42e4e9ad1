package calibrate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/prune"
)

// DefaultMaxMiss is the share of facts that may be lost unless the user says otherwise.
const DefaultMaxMiss = 0.2

// With fewer transcripts or facts than these, a t bound means too little to act on.
const minTranscripts, minFacts = 8, 50

// A Report says how good a set's scores are, and which thresholds to use with them.
type Report struct {
	// Command is the command line that made the report. The caller sets it, if it is to be shown.
	Command     string `json:"-"`
	Origin      Origin `json:"origin"`
	Transcripts int    `json:"transcripts"`
	Cases       int    `json:"cases"`
	// Facts counts what can be missed, and Quizzed the transcripts that have any of it.
	Facts   int `json:"facts"`
	Quizzed int `json:"transcripts_with_facts"`

	KeepCall   Quality `json:"keep_call"`
	KeepResult Quality `json:"keep_result"`

	// Current are the thresholds that the engine has now, and NeverChosen the actions that they choose for no call.
	Current     prune.Thresholds `json:"current"`
	NeverChosen []prune.Action   `json:"never_chosen"`
	// Sweep has every pair of thresholds, and Shared the pairs that are equal.
	Sweep  []Point `json:"-"`
	Shared []Point `json:"shared_threshold"`
	// Frontier has the best pair for some limits on misses, among them MaxMiss.
	Frontier []Limited `json:"frontier"`
	MaxMiss  float64   `json:"max_miss"`
	// Validation is nil if the data are too few.
	Validation *Validation `json:"cross_validation"`
	// Recommendation is nil if there is a Reason to make none.
	Recommendation *Recommendation `json:"recommendation"`
	Reason         string          `json:"reason,omitzero"`
}

// Limited is the pair that removes most while its bound on misses is within MaxMiss.
type Limited struct {
	MaxMiss float64 `json:"max_miss"`
	Point
}

// A Recommendation is a pair worth using.
type Recommendation struct {
	Point
	// Settings are the engine's options for it.
	Settings string `json:"settings"`
}

// Calibrate reports on a set, which must have a call.
func Calibrate(set *Set, maxMiss float64) (*Report, error) {
	r := &Report{Origin: set.Origin, Transcripts: len(set.Transcripts), MaxMiss: maxMiss, Current: prune.ThresholdsOf(&set.Options)}
	actions := []prune.Action{prune.Keep, prune.DropResult, prune.DropCall}
	r.NeverChosen = slices.Clone(actions)
	for _, call := range set.calls() {
		chosen := r.Current.Decide(call.Score)
		r.NeverChosen = slices.DeleteFunc(r.NeverChosen, func(a prune.Action) bool { return a == chosen })
	}
	if len(r.NeverChosen) == len(actions) {
		return nil, errors.New("no call has both scores and a label")
	}
	for _, t := range set.Transcripts {
		r.Cases += len(t.Cases)
		r.Facts += t.facts()
		r.Quizzed += min(t.facts(), 1)
	}
	r.KeepCall = set.quality(func(_ int, c *Call) float64 { return c.KeepCall }, func(c *Call) bool { return c.CallNeeded })
	r.KeepResult = set.quality(func(_ int, c *Call) float64 { return c.KeepResult }, func(c *Call) bool { return c.ResultNeeded })

	s := &sweep{set: set}
	parallel.Each(folds, s.addFold)
	r.Sweep = s.points()
	for level := range levels {
		r.Shared = append(r.Shared, r.Sweep[cellAt(level, level)])
	}
	if r.Quizzed < minTranscripts || r.Facts < minFacts {
		r.Reason = fmt.Sprintf("the data are too few: %s in %s could be missed, and it takes %d in %d",
			prose.Plural(r.Facts, r.Origin.Unit()), prose.Plural(r.Quizzed, "session"), minFacts, minTranscripts)
		return r, nil
	}
	for _, limit := range slices.Compact(slices.Sorted(slices.Values([]float64{0.05, 0.1, 0.2, 0.3, 0.5, maxMiss}))) {
		r.Frontier = append(r.Frontier, Limited{limit, r.Sweep[s.best(limit, noFold)]})
	}
	r.Validation = s.validate(maxMiss)
	best := r.Sweep[s.best(maxMiss, noFold)]
	r.Reason = r.objection(&best)
	if r.Reason == "" {
		r.Recommendation = &Recommendation{best, fmt.Sprintf("keepThreshold=%g,keepCallThreshold=%g", best.Result, best.Call)}
	}
	return r, nil
}

// objection returns the reason not to recommend the best pair, or "".
func (r *Report) objection(best *Point) string {
	v := r.Validation
	limit := prose.Points(r.MaxMiss)
	unbeaten := slices.IndexFunc(v.Rivals, func(rival Rival) bool { return !rival.Excess.Significant || rival.Excess.Mean <= 0 })
	switch {
	case best.Reduction <= 0:
		return fmt.Sprintf("every pair that removes anything may miss more than %s%%", limit)
	case v.Miss > r.MaxMiss:
		return fmt.Sprintf("pairs chosen to miss under %s%% missed %s%% on other sessions", limit, prose.Points(v.Miss))
	case unbeaten >= 0:
		rival := v.Rivals[unbeaten]
		return fmt.Sprintf("the pair that removes most within the limit does not beat the free rules beyond noise: "+
			"at equal size it misses %s%%, and the rule %q misses %s%%", prose.Points(v.Miss), rival.Name, prose.Points(rival.Miss))
	}
	return ""
}

// Unit names what can be missed.
func (o Origin) Unit() string {
	if o.FromFile {
		return "needed call"
	}
	return "at-risk fact"
}
