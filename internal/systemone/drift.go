package systemone

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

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
			return nil, fmt.Errorf("%s has answers for %d models; it must have one", r.path, len(r.versions))
		}
		for model, version := range r.versions {
			models[i], drift.Versions[i] = model, version
		}
	}
	pairs, shared := make([][2][]float64, len(subjects)), 0
	for _, of := range slices.SortedFunc(maps.Keys(first.answers), func(a, b stateKey) int { return cmp.Compare(a.state, b.state) }) {
		before, after := first.answers[of], second.answers[stateKey{models[1], of.state}]
		for _, key := range slices.Sorted(maps.Keys(before)) {
			if other, both := after[key]; both && first.isScore(before[key]) && second.isScore(other) {
				pair := &pairs[other.about]
				pair[0], pair[1], shared = append(pair[0], before[key].noul), append(pair[1], other.noul), shared+1
			}
		}
	}
	if shared == 0 {
		return nil, errors.New("the recordings share no question; they must be of the same corpus, cases, options and wording")
	}
	drift.Unshared = [2]int{first.countScores() - shared, second.countScores() - shared}
	for _, subject := range slices.Sorted(slices.Values(subjects)) {
		if pair := pairs[slices.Index(subjects, subject)]; pair[0] != nil {
			drift.Rows = append(drift.Rows, driftRow(subject, pair[0], pair[1], threshold))
		}
	}
	return drift, nil
}

// isScore reports whether a yes/no question was answered.
func (r *Recording) isScore(a heldAnswer) bool {
	return a.choice < 0 && r.receipts[a.receipt].failure == ""
}

func (r *Recording) countScores() (n int) {
	for _, answers := range r.answers {
		for _, a := range answers {
			if r.isScore(a) {
				n++
			}
		}
	}
	return n
}

func driftRow(kind string, before, after []float64, threshold float64) DriftRow {
	row := DriftRow{Question: kind, Answers: len(before), Means: [2]float64{stat.Mean(before, nil), stat.Mean(after, nil)}}
	shifts, flipped := make([]float64, len(before)), 0
	for i := range shifts {
		if shifts[i] = after[i] - before[i]; math.Abs(shifts[i]) > math.Abs(row.Largest) {
			row.Largest = shifts[i]
		}
		if (before[i] >= threshold) != (after[i] >= threshold) {
			flipped++
		}
	}
	row.Shift, row.Noise, row.Flipped = stat.Mean(shifts, nil), stat.PopStdDev(shifts, nil)/math.Sqrt2, float64(flipped)/float64(len(shifts))
	if slices.Min(before) < slices.Max(before) && slices.Min(after) < slices.Max(after) {
		row.Correlation = new(stat.Correlation(before, after, nil))
	}
	return row
}
