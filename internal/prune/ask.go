package prune

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/jev"
)

// A Score is Jev's pair of answers about one call.
type Score struct {
	KeepCall   float64 `json:"keepCall"`
	KeepResult float64 `json:"keepResult"`
}

// Answers are the scores of a plan's calls, in order. What was not asked scores 1.
type Answers struct {
	Scores []Score
	// Latency is that of the slowest request, since all are sent at once.
	Latency time.Duration
}

// Ask sends every request at once. Like the plugin, it fails if any request
// does, and accepts any finite answer.
func (p *Plan) Ask(ctx context.Context, asker jev.Asker) (*Answers, error) {
	replies := make([]*jev.Reply, len(p.Requests))
	latencies := make([]time.Duration, len(p.Requests))
	errs := make([]error, len(p.Requests))
	// The others are awaited even if one fails, since they are paid for.
	parallel.NewPool(len(p.Requests)).Each(len(p.Requests), func(i int) {
		start := time.Now()
		replies[i], errs[i] = asker.Ask(ctx, p.Requests[i])
		latencies[i] = time.Since(start)
	})
	if i := slices.IndexFunc(errs, fatal.Is); i >= 0 {
		return nil, errs[i]
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}

	answers := &Answers{Scores: make([]Score, len(p.Calls))}
	values := make([]float64, 0, 2*len(p.Calls))
	for i, request := range p.Requests {
		answers.Latency = max(answers.Latency, cmp.Or(replies[i].Latency, latencies[i]))
		for _, q := range request.Questions {
			value, answered := replies[i].Answers[q.Key]
			if !answered || math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, &failure{ErrInvalidAnswer, p.options.Wording.Fill("errors.invalidAnswer", "question", q.Key)}
			}
			values = append(values, value)
		}
	}
	for i, call := range p.Calls {
		switch {
		case !call.Asked:
			answers.Scores[i] = Score{1, 1}
		case asksOnce(&p.options):
			answers.Scores[i] = Score{1, values[0]}
			values = values[1:]
		default:
			answers.Scores[i] = Score{values[0], values[1]}
			values = values[2:]
		}
	}
	return answers, nil
}
