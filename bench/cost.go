package bench

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/transcript"
)

// prefixTokens takes the first request to be the fixed prefix and the messages
// before the first reply. It mixes the host's tokens with o200k's, which matters
// little while those messages are short.
func prefixTokens(t *transcript.Transcript, meter *estimator.Meter) int {
	if t.FirstPromptTokens == 0 {
		return 0
	}
	stretch := &t.Stretches[0]
	sent := 0
	for sent < len(stretch.Messages) && stretch.Messages[sent].Role == transcript.User {
		sent++
	}
	// A fork's first request has all that it inherited.
	if at := slices.IndexFunc(stretch.Requests, func(r transcript.Request) bool { return r.Tokens > 0 }); at >= 0 {
		sent = stretch.Requests[at].At
	}
	return max(t.FirstPromptTokens-meter.Size(stretch.Messages[:sent]).Tokens, 0)
}

// A Cost is what one real compaction cost, in the host's own tokens. What the log does not say is nil.
type Cost struct {
	Transcript string `json:"transcript,omitzero"`
	Line       int    `json:"line,omitzero"`
	// Before is the size of the context. After is what the host says that it kept,
	// and NextPrompt the real size of the next request.
	Before     *float64 `json:"tokens_before"`
	After      *float64 `json:"tokens_after"`
	NextPrompt *float64 `json:"next_prompt_tokens"`
	// Prefix is the part of every request that no strategy can touch.
	Prefix *float64 `json:"prefix_tokens"`
	// Freed is the share of Before that the next request no longer had.
	Freed   *float64 `json:"freed"`
	Seconds *float64 `json:"seconds"`
}

// Costs are those of every real compaction, with the median of each figure.
type Costs struct {
	Median Cost   `json:"median"`
	Each   []Cost `json:"each"`
}

func costsOf(run *Run) *Costs {
	known := func(x float64) *float64 {
		if x <= 0 {
			return nil
		}
		return &x
	}
	var each []Cost
	for _, t := range run.Transcripts {
		for _, c := range t.Cases {
			if h := c.Host; h != nil {
				cost := Cost{
					Transcript: t.distinctName(), Line: c.Line, Before: known(float64(h.TokensBefore)), After: known(float64(h.TokensAfter)),
					NextPrompt: known(float64(h.NextPromptTokens)), Prefix: known(float64(min(t.PrefixTokens, cmp.Or(h.NextPromptTokens, t.PrefixTokens)))), Seconds: known(float64(h.DurationMs) / 1000),
				}
				if cost.Before != nil && cost.NextPrompt != nil {
					cost.Freed = new(1 - *cost.NextPrompt / *cost.Before)
				}
				each = append(each, cost)
			}
		}
	}
	if len(each) == 0 {
		return nil
	}
	costs := &Costs{Each: each}
	for i, median := range costs.Median.figures() {
		var values []float64
		for j := range each {
			if value := *each[j].figures()[i]; value != nil {
				values = append(values, *value)
			}
		}
		if len(values) > 0 {
			*median = &stats.Percentiles(values, 0.5)[0]
		}
	}
	return costs
}

func (c *Cost) figures() []**float64 {
	return []**float64{&c.Before, &c.After, &c.NextPrompt, &c.Prefix, &c.Freed, &c.Seconds}
}
