package calibrate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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
	// Free has what can be known without asking.
	Free []FreeRanking `json:"free"`
}

// A Ranking says how often a needed call scores above one that is not. A tie counts as a half.
type Ranking struct {
	// AUC is nil unless there are calls of both kinds. Interval is a 95% one, over transcripts.
	AUC      *float64    `json:"auc"`
	Interval *[2]float64 `json:"auc_interval"`
}

// A FreeRanking is that of a feature that costs nothing.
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

// samples returns one for each call, in the memory of room.
func (s *Set) samples(room []sample, score feature, needed func(*Call) bool) []sample {
	n := 0
	for range s.calls() {
		n++
	}
	samples := slices.Grow(room[:0], n)
	for t, call := range s.calls() {
		samples = append(samples, sample{score(t, call), int32(t), needed(call)})
	}
	return samples
}

func (s *Set) quality(score feature, needed func(*Call) bool) Quality {
	samples := s.samples(nil, score, needed)
	q, n := Quality{Calls: len(samples)}, float64(len(samples))
	scores := make([]float64, len(samples))
	var bins [10]Bin
	for i, x := range samples {
		level, label := levelOf(x.score), oneIf(x.needed)
		bin := &bins[min(level/10, 9)]
		bin.Calls, bin.Needed, bin.MeanScore = bin.Calls+1, bin.Needed+int(label), bin.MeanScore+x.score
		scores[i], q.Needed, q.Brier = x.score, q.Needed+int(label), q.Brier+(x.score-label)*(x.score-label)/n
		q.Histogram[level]++
	}
	for i, bin := range bins {
		if bin.Calls > 0 {
			q.ECE += math.Abs(bin.MeanScore-float64(bin.Needed)) / n
			q.Bins = append(q.Bins, Bin{i, bin.Calls, bin.Needed, bin.MeanScore / float64(bin.Calls)})
		}
	}
	q.BaseRate = float64(q.Needed) / n
	q.BaseBrier = q.BaseRate * (1 - q.BaseRate)
	q.Min, q.Median, q.Max = slices.Min(scores), stats.Percentiles(scores, 0.5)[0], slices.Max(scores)
	q.Mean, q.SD = stat.PopMeanStdDev(scores, nil)

	q.Ranking = rank(samples, len(s.Transcripts))
	for _, free := range s.freeFeatures(needed) {
		q.Free = append(q.Free, FreeRanking{free.name, rank(s.samples(samples, free.feature, needed), len(s.Transcripts))})
	}
	return q
}

// rank sorts samples. Its interval sums DeLong's placements within each transcript, as Obuchowski does for clustered data.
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
	placed, weights := make([]float64, transcripts), make([]float64, transcripts)
	var neededBelow, othersBelow float64
	for start, end := 0, 0; start < len(samples); start = end {
		for end < len(samples) && samples[end].score == samples[start].score {
			end++
		}
		neededTied, othersTied := count(samples[start:end])
		for _, x := range samples[start:end] {
			placement, weight := 1-(neededBelow+neededTied/2)/needed, 1/others
			if x.needed {
				placement, weight = (othersBelow+othersTied/2)/others, 1/needed
			}
			placed[x.transcript] += placement * weight
			weights[x.transcript] += weight
		}
		neededBelow, othersBelow = neededBelow+neededTied, othersBelow+othersTied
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
