// Package stub stands in for Jev: it has askers that need no key and no network, and a [Server] that puts
// any asker behind Jev's API. A stub's answers test the mechanics of pruning, and are never evidence about Jev.
package stub

import (
	"context"
	"math"
	"slices"

	"github.com/jevbench/jevbench/internal/seeded"
	"github.com/jevbench/jevbench/jev"
)

// Keep makes the engine keep every call whole.
func Keep() jev.Asker { return Constant(1, 1) }

// Truncate makes the engine keep every call and cut every result.
func Truncate() jev.Asker { return Constant(1, 0) }

// Drop makes the engine delete every call that is not pinned.
func Drop() jev.Asker { return Constant(0, 0) }

// Constant gives the same two scores to every call.
func Constant(keepCall, keepResult float64) jev.Asker {
	return Scoring(func(_ string, about jev.Subject) float64 {
		if about.WholeResult {
			return keepResult
		}
		return keepCall
	})
}

// Random answers uniformly on Jev's grid of hundredths. An answer depends only
// on the seed and the call, so batching and order do not move it.
func Random(seed uint64) jev.Asker {
	return Scoring(func(session string, about jev.Subject) float64 {
		r := seeded.Rand(seed, "random", session, about.CallID)
		keepCall, keepResult := r.Float64(), r.Float64()
		if about.WholeResult {
			return onGrid(keepResult)
		}
		return onGrid(keepCall)
	})
}

// Scoring is an asker that answers each question from its subject alone.
type Scoring func(session string, about jev.Subject) float64

// Ask answers every question of the request.
func (score Scoring) Ask(_ context.Context, request *jev.Request) (*jev.Reply, error) {
	reply := &jev.Reply{Answers: make(map[string]float64, len(request.Questions)), Choices: map[string]jev.Choice{}}
	for _, q := range request.Questions {
		if q.Options == nil {
			reply.Answers[q.Key] = score(request.Session, q.About)
		} else {
			reply.Choices[q.Key] = score.choose(request.Session, q)
		}
	}
	return reply, nil
}

// choose scores each option as a question of its own, and gives it a proportional share, in hundredths.
func (score Scoring) choose(session string, q jev.Question) jev.Choice {
	const least = 0.01
	weights := make([]float64, len(q.Options))
	total := 0.0
	for i, option := range q.Options {
		weights[i] = max(least, score(session, jev.Subject{CallID: q.About.CallID + option}))
		total += weights[i]
	}
	// Rounding the running sum makes the shares add up to exactly 1.
	var sum, given float64
	for i, weight := range weights {
		sum += weight
		upTo := math.Round(100 * sum / total)
		weights[i] = (upTo - given) / 100
		given = upTo
	}
	return jev.Choice{Probabilities: weights, Confidence: slices.Max(weights)}
}

// onGrid rounds a score as Jev does: to hundredths, and never to 0 or 1.
func onGrid(score float64) float64 {
	return min(max(math.Round(score*100), 1), 99) / 100
}
