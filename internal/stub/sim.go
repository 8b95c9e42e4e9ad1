package stub

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/jevbench/jevbench/internal/seeded"
	"github.com/jevbench/jevbench/jev"
)

// A scoreModel is a linear model of one question's scores, with noise for each session and each call.
type scoreModel struct {
	intercept, perLogChars, ifFailed float64
	byTool                           map[string]float64
	sessionSD, callSD                float64
	// counts[n] is how often Jev gave the score n/100.
	counts []int
}

// Both models are fitted to 933 scores from Jev 1.13, with the plugin's own
// wording, that deadczarvc-labs/jev-factkeep-compaction published.
var (
	keepCallModel = scoreModel{
		intercept: 0.2679, perLogChars: 0.0082, ifFailed: -0.0056, sessionSD: 0.0305, callSD: 0.0413,
		byTool: map[string]float64{"Read": 0.0262, "Write": 0.094, "Edit": 0.0918, "Grep": -0.011},
		counts: []int{14: 1, 0, 1, 6, 9, 14, 30, 35, 44, 43, 53, 58, 65, 72, 76, 69, 52, 55, 63,
			32, 36, 18, 23, 19, 8, 9, 9, 7, 11, 4, 2, 3, 1, 2, 2, 0, 0, 1},
	}
	keepResultModel = scoreModel{
		intercept: 0.1397, perLogChars: 0.0053, ifFailed: -0.0194, sessionSD: 0.0131, callSD: 0.0232,
		byTool: map[string]float64{"Read": -0.0093, "Write": 0.0345, "Edit": 0.0241, "Grep": -0.0117},
		counts: []int{5: 3, 0, 4, 7, 12, 22, 53, 111, 164, 151, 135, 86, 68, 47, 23, 21, 11, 4, 4, 1, 2, 0, 4},
	}
)

// How strongly the noise of the two questions is correlated.
const sessionCorrelation, callCorrelation = 0.53, 0.42

// The latency of a request from a typical client, in milliseconds, with a log-normal spread.
const (
	latencyBase        = 215
	latencyPer1kTokens = 10
	latencyPerQuestion = 1.4
	latencySigma       = 0.2
)

// Sim imitates the distribution of Jev's scores and latencies. It knows a
// call's tool, size and status, and nothing of whether the call is needed. If a
// question does not say which tool it is about, Sim draws one of the published scores.
// It reports its latency without waiting for it.
func Sim(seed uint64) jev.Asker {
	scoring := Scoring(func(session string, about jev.Subject) float64 {
		model := &keepCallModel
		if about.WholeResult {
			model = &keepResultModel
		}
		if about.Tool == "" {
			return model.draw(seeded.Rand(seed, "wire", session, about.CallID))
		}
		sessionNoise := noise(seeded.Rand(seed, "sim", session), sessionCorrelation, about.WholeResult)
		callNoise := noise(seeded.Rand(seed, "sim", session, about.CallID), callCorrelation, about.WholeResult)
		return onGrid(model.score(about, sessionNoise, callNoise))
	})
	return jev.AskerFunc(func(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
		reply, err := scoring.Ask(ctx, request)
		if err == nil && len(request.Questions) > 0 {
			reply.Latency = latency(request, seeded.Rand(seed, "latency", request.Session, request.Questions[0].About.CallID))
		}
		return reply, err
	})
}

// Each product is wrapped in float64 so that no CPU fuses it with the sum.
func (m *scoreModel) score(about jev.Subject, sessionNoise, callNoise float64) float64 {
	score := m.intercept + float64(m.perLogChars*(math.Log1p(float64(about.ResultChars))-7)) + m.byTool[about.Tool]
	if about.Failed {
		score += m.ifFailed
	}
	return score + float64(m.sessionSD*sessionNoise) + float64(m.callSD*callNoise)
}

// draw returns one of the published scores.
func (m *scoreModel) draw(r *rand.Rand) float64 {
	total := 0
	for _, n := range m.counts {
		total += n
	}
	hundredth := 0
	for left := r.IntN(total); left >= m.counts[hundredth]; hundredth++ {
		left -= m.counts[hundredth]
	}
	return float64(hundredth) / 100
}

// noise returns the first or second of two standard normals with the given correlation.
func noise(r *rand.Rand, correlation float64, second bool) float64 {
	first := r.NormFloat64()
	if !second {
		return first
	}
	return float64(correlation*first) + float64(math.Sqrt(1-float64(correlation*correlation))*r.NormFloat64())
}

func latency(request *jev.Request, r *rand.Rand) time.Duration {
	ms := latencyBase + latencyPer1kTokens*float64(request.Tokens)/1000 + latencyPerQuestion*float64(len(request.Questions))
	return time.Duration(ms * math.Exp(latencySigma*r.NormFloat64()) * float64(time.Millisecond))
}
