package analysis

import (
	"cmp"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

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
	// RereadAfter, RereadBefore, RereadCalls and Hook are as in [record.HostCompaction]. The median has none of them: see [Observed].
	RereadAfter  *int  `json:"reread_tokens_after,omitzero"`
	RereadBefore *int  `json:"reread_tokens_before,omitzero"`
	RereadCalls  int   `json:"reread_calls,omitzero"`
	Hook         *bool `json:"hook,omitzero"`
}

// Costs are those of every real compaction, with the median of each figure.
type Costs struct {
	Median Cost   `json:"median"`
	Each   []Cost `json:"each"`
}

func costsOf(run *record.Run) *Costs {
	var each []Cost
	for _, t := range run.Transcripts {
		for _, c := range t.Cases {
			if c.Host != nil {
				each = append(each, costOf(t, c))
			}
		}
	}
	if len(each) == 0 {
		return nil
	}
	median := func(of func(Cost) *float64) *float64 { return stats.Median(optional.Known(list.Map(each, of))) }
	return &Costs{Each: each, Median: Cost{
		Before:     median(func(c Cost) *float64 { return c.Before }),
		After:      median(func(c Cost) *float64 { return c.After }),
		NextPrompt: median(func(c Cost) *float64 { return c.NextPrompt }),
		Prefix:     median(func(c Cost) *float64 { return c.Prefix }),
		Freed:      median(func(c Cost) *float64 { return c.Freed }),
		Seconds:    median(func(c Cost) *float64 { return c.Seconds }),
	}}
}

func costOf(t *record.Transcript, c *record.Case) Cost {
	known := func(n int) *float64 {
		if n <= 0 {
			return nil
		}
		return new(float64(n))
	}
	cost := Cost{
		Transcript: t.ShownName(),
		Line:       c.Line,
		Before:     known(c.Host.TokensBefore),
		After:      known(c.Host.TokensAfter),
		NextPrompt: known(c.Host.NextPromptTokens),
		// The prefix is an estimate, and cannot be more than a whole request.
		Prefix:       known(min(t.PrefixTokens, cmp.Or(c.Host.NextPromptTokens, t.PrefixTokens))),
		Seconds:      secondsOf(c.Host),
		RereadAfter:  c.Host.RereadAfter,
		RereadBefore: c.Host.RereadBefore,
		RereadCalls:  c.Host.RereadCalls,
		Hook:         c.Host.Hook,
	}
	if cost.Before != nil && cost.NextPrompt != nil {
		cost.Freed = new(1 - *cost.NextPrompt / *cost.Before)
	}
	return cost
}

// secondsOf returns how long a compaction took, or nil if its log does not say.
func secondsOf(host *record.HostCompaction) *float64 {
	if host.DurationMs <= 0 {
		return nil
	}
	return new(float64(host.DurationMs) / 1000)
}
