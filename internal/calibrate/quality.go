package calibrate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/stats"
)

// Quality says how well one question's scores foretell need, over all calls.
type Quality struct {
	Calls    int     `json:"calls"`
	Needed   int     `json:"needed"`
	BaseRate float64 `json:"base_rate"`

	Min    float64 `json:"min"`
	Median float64 `json:"median"`
	Max    float64 `json:"max"`
	Mean   float64 `json:"mean"`
	SD     float64 `json:"sd"`
	// Histogram counts the scores in each hundredth, and last those of 1.
	Histogram [levels]int `json:"histogram"`

	Ranking
	// BaseBrier is the Brier score of always answering the base rate. Lower is better.
	Brier     float64 `json:"brier"`
	BaseBrier float64 `json:"brier_base_rate"`
	ECE       float64 `json:"ece"`
	Bins      []Bin   `json:"bins"`
	// Free ranks the calls by features that need no asker, for comparison.
	Free []FreeRanking `json:"free"`
}

// A Ranking says how often a needed call scores above one that is not. A tie counts as a half.
type Ranking struct {
	// AUC is nil unless there are calls of both kinds. Interval is a 95% one, over transcripts.
	AUC      *float64    `json:"auc"`
	Interval *[2]float64 `json:"auc_interval"`
}

// A FreeRanking is the ranking by a feature that needs no asker.
type FreeRanking struct {
	Name string `json:"name"`
	Ranking
}

// A Bin holds the scores from Bin tenths up to the next tenth. The last includes 1.
type Bin struct {
	Bin       int     `json:"bin"`
	Calls     int     `json:"n"`
	Needed    int     `json:"positives"`
	MeanScore float64 `json:"mean_score"`
}

// A sample is one call as one question sees it.
type sample struct {
	score      float64
	transcript int32
	needed     bool
}

// A feature gives a call, of the transcript with this index, a number that is meant to rise with need.
type feature func(transcript int, call *Call) float64

// samples returns one for each call.
func (s *Set) samples(score feature, needed func(*Call) bool) []sample {
	n := 0
	for range s.calls() {
		n++
	}
	samples := make([]sample, 0, n)
	for t, call := range s.calls() {
		samples = append(samples, sample{score(t, call), int32(t), needed(call)})
	}
	return samples
}

func (s *Set) quality(score feature, needed func(*Call) bool) Quality {
	samples := s.samples(score, needed)
	q := Quality{Calls: len(samples)}
	n := float64(len(samples))
	scores := make([]float64, len(samples))
	var bins [10]struct {
		tally
		sum float64
	}
	for i, x := range samples {
		scores[i] = x.score
		label := oneIf(x.needed)
		q.Needed += int(label)
		q.Brier += (x.score - label) * (x.score - label) / n
		level := levelOf(x.score)
		q.Histogram[level]++
		bin := &bins[min(level/10, 9)]
		bin.add(x.needed)
		bin.sum += x.score
	}
	for i, bin := range bins {
		if bin.calls > 0 {
			q.ECE += math.Abs(bin.sum-bin.needed) / n
			q.Bins = append(q.Bins, Bin{i, int(bin.calls), int(bin.needed), bin.sum / bin.calls})
		}
	}
	q.BaseRate = float64(q.Needed) / n
	q.BaseBrier = q.BaseRate * (1 - q.BaseRate)
	q.Min, q.Max = slices.Min(scores), slices.Max(scores)
	q.Median = stats.Percentiles(scores, 0.5)[0]
	q.Mean, q.SD = stat.PopMeanStdDev(scores, nil)

	q.Ranking = rank(samples, len(s.Transcripts))
	features := s.freeFeatures(needed)
	q.Free = make([]FreeRanking, len(features))
	parallel.Each(len(features), func(i int) {
		q.Free[i] = FreeRanking{features[i].name, rank(s.samples(features[i].feature, needed), len(s.Transcripts))}
	})
	return q
}

// rank returns the AUC of samples, which it sorts. For the interval it sums DeLong's
// placements within each transcript, as Obuchowski does for clustered data.
func rank(samples []sample, transcripts int) Ranking {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.score, b.score) })
	count := func(samples []sample) (needed, others float64) {
		for _, x := range samples {
			needed += oneIf(x.needed)
		}
		return needed, float64(len(samples)) - needed
	}
	needed, others := count(samples)
	if needed == 0 || others == 0 {
		return Ranking{}
	}
	// A placement is the share of the other kind that a call is rightly ordered against.
	placed := make([]float64, transcripts)
	weights := make([]float64, transcripts)
	var neededBelow, othersBelow float64
	for _, tied := range list.Runs(samples, func(x sample) float64 { return x.score }) {
		neededTied, othersTied := count(tied)
		for _, x := range tied {
			placement := 1 - (neededBelow+neededTied/2)/needed
			weight := 1 / others
			if x.needed {
				placement = (othersBelow + othersTied/2) / others
				weight = 1 / needed
			}
			placed[x.transcript] += placement * weight
			weights[x.transcript] += weight
		}
		neededBelow += neededTied
		othersBelow += othersTied
	}
	auc := min(floats.Sum(placed)/2, 1)
	if transcripts < 2 {
		return Ranking{AUC: &auc}
	}
	floats.AddScaled(placed, -auc, weights)
	n := float64(transcripts)
	margin := stats.TQuantile(1-stats.Alpha/2, transcripts) * math.Sqrt(n/(n-1)) * floats.Norm(placed, 2)
	return Ranking{&auc, &[2]float64{max(auc-margin, 0), min(auc+margin, 1)}}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
