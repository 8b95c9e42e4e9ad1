package systemone

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Drift compares two recordings on the yes/no questions that both have. Between
// recordings of one version it is the model's noise.
type Drift struct {
	Versions [2]string `json:"versions"`
	// Unshared counts the answers that only the first, and only the second, has.
	Unshared  [2]int     `json:"unshared"`
	Threshold float64    `json:"threshold"`
	Rows      []DriftRow `json:"rows"`
}

// A DriftRow covers one kind of question. A shift is the second answer less the first.
type DriftRow struct {
	Question string     `json:"question"`
	Answers  int        `json:"answers"`
	Means    [2]float64 `json:"means"`
	Shift    float64    `json:"mean_shift"`
	Largest  float64    `json:"largest_shift"`
	// Noise is the standard deviation of one answer, once the mean shift is taken out.
	Noise float64 `json:"noise"`
	// Correlation is nil if either recording always gives the same answer.
	Correlation *float64 `json:"correlation"`
	// Flipped is the share of answers that crossed the threshold.
	Flipped float64 `json:"flipped"`
}

// Compare measures the drift from first to second. Each must be of one model.
func Compare(first, second *Recording, threshold float64) (*Drift, error) {
	drift := &Drift{Threshold: threshold}
	var models [2]string
	for i, r := range []*Recording{first, second} {
		if len(r.versions) != 1 {
			return nil, fmt.Errorf("%s has answers for %d models; it must have one", r.Path, len(r.versions))
		}
		for model, version := range r.versions {
			models[i] = model
			drift.Versions[i] = version
		}
	}
	// Both are by the kind of question.
	before, after := map[string][]float64{}, map[string][]float64{}
	shared := 0
	for _, of := range slices.SortedFunc(maps.Keys(first.answers), func(a, b stateKey) int { return cmp.Compare(a.state, b.state) }) {
		firsts := first.answers[of]
		seconds := second.answers[stateKey{models[1], of.state}]
		for _, key := range slices.Sorted(maps.Keys(firsts)) {
			if a, b := firsts[key], seconds[key]; a.isScore() && b.isScore() {
				kind := cmp.Or(b.About, "other")
				before[kind] = append(before[kind], *a.Noul)
				after[kind] = append(after[kind], *b.Noul)
				shared++
			}
		}
	}
	if shared == 0 {
		return nil, errors.New("the recordings share no question; they must be of the same corpus, cases, options and wording")
	}
	drift.Unshared = [2]int{first.countScores() - shared, second.countScores() - shared}
	for _, kind := range slices.Sorted(maps.Keys(before)) {
		drift.Rows = append(drift.Rows, driftRow(kind, before[kind], after[kind], threshold))
	}
	return drift, nil
}

// isScore reports whether a yes/no question was answered.
func (a recordedAnswer) isScore() bool {
	return a.entry != nil && a.entry.Failure == "" && a.Choice == nil
}

func (r *Recording) countScores() (n int) {
	for _, answers := range r.answers {
		for _, a := range answers {
			if a.isScore() {
				n++
			}
		}
	}
	return n
}

func driftRow(kind string, before, after []float64, threshold float64) DriftRow {
	row := DriftRow{Question: kind, Answers: len(before), Means: [2]float64{stat.Mean(before, nil), stat.Mean(after, nil)}}
	shifts := floats.SubTo(make([]float64, len(before)), after, before)
	flipped := 0
	for i, shift := range shifts {
		if math.Abs(shift) > math.Abs(row.Largest) {
			row.Largest = shift
		}
		if (before[i] >= threshold) != (after[i] >= threshold) {
			flipped++
		}
	}
	row.Shift = stat.Mean(shifts, nil)
	row.Noise = stat.PopStdDev(shifts, nil) / math.Sqrt2
	row.Flipped = float64(flipped) / float64(len(shifts))
	if slices.Min(before) < slices.Max(before) && slices.Min(after) < slices.Max(after) {
		row.Correlation = new(stat.Correlation(before, after, nil))
	}
	return row
}
