package calibrate

import (
	"math"

	"github.com/jevbench/jevbench/internal/stats"
)

// sums holds, for each cell, a share's sum, sum of squares and extremes over some transcripts.
type sums struct {
	n                         int
	sum, squares, least, most [cells]float64
}

// add adds a transcript's share, which is amounts over whole.
func (s *sums) add(amounts *grid, whole int) {
	for c, amount := range amounts {
		x := float64(amount) / float64(whole)
		s.note(c, x, x*x, x, x)
	}
	s.n++
}

func (s *sums) merge(other *sums) {
	for c := 0; c < cells && other.n > 0; c++ {
		s.note(c, other.sum[c], other.squares[c], other.least[c], other.most[c])
	}
	s.n += other.n
}

func (s *sums) note(c int, sum, squares, least, most float64) {
	s.sum[c] += sum
	s.squares[c] += squares
	if least < s.least[c] || s.n == 0 {
		s.least[c] = least
	}
	if most > s.most[c] {
		s.most[c] = most
	}
}

func (s *sums) mean(c cell) float64 { return s.sum[c] / float64(s.n) }

// bounds returns a function that gives the upper bound on the mean at a cell, or nil with fewer than two transcripts.
func (s *sums) bounds() func(cell) float64 {
	if s.n < 2 {
		return nil
	}
	n := float64(s.n)
	quantile := stats.TQuantile(confidence, s.n)
	return func(c cell) float64 {
		variance := max(s.squares[c]-s.sum[c]*s.sum[c]/n, 0) / (n - 1)
		return min(s.mean(c)+quantile*math.Sqrt(variance/n), 1)
	}
}

// A share is a figure that each transcript has at each cell, summed by fold.
type share [folds]sums

// without returns the sums of all folds but one, or of all for noFold.
func (s *share) without(fold int) *sums {
	total := &sums{}
	for i := range s {
		if i != fold {
			total.merge(&s[i])
		}
	}
	return total
}
