package analysis

import (
	"gonum.org/v1/gonum/floats"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

// Observed is what the real compactions cost, as their logs show it. It needs no quiz and no summary.
type Observed struct {
	ObservedCost
	// WithHook covers the compactions to which jevbench's hook added excerpts, and WithoutHook the others.
	// Each is nil if it has no compaction. A run that was saved without that knowledge has neither.
	WithHook    *ObservedCost `json:"with_hook"`
	WithoutHook *ObservedCost `json:"without_hook"`
}

// An ObservedCost is the cost of some real compactions. What no log says is nil.
type ObservedCost struct {
	Compactions int `json:"compactions"`
	Sessions    int `json:"sessions"`
	// WaitSeconds is the median, and TotalWaitSeconds the sum, of the TimedCompactions, whose durations are known.
	TimedCompactions int      `json:"timed_compactions"`
	WaitSeconds      *float64 `json:"wait_seconds"`
	TotalWaitSeconds *float64 `json:"total_wait_seconds"`
	// RereadCompactions counts those with enough calls on both sides to compare.
	RereadCompactions int `json:"reread_compactions"`
	// RereadAfter and RereadBefore are the o200k tokens of already seen files that were read again in up to 20 calls
	// on each side of one compaction. They are averaged within each session, and then over sessions.
	RereadAfter  *float64 `json:"reread_tokens_after"`
	RereadBefore *float64 `json:"reread_tokens_before"`
	// RereadDifference is RereadAfter less RereadBefore.
	RereadDifference *stats.Difference `json:"reread_difference"`
}

func observedOf(all figure.View) *Observed {
	compactions := all.Where(func(c *figure.Case) bool { return c.Host != nil })
	if compactions.Len() == 0 {
		return nil
	}
	whereHook := func(isOn bool) figure.View {
		return compactions.Where(func(c *figure.Case) bool { return c.Host.Hook != nil && *c.Host.Hook == isOn })
	}
	return &Observed{
		ObservedCost: *observedCostOf(compactions),
		WithHook:     observedCostOf(whereHook(true)),
		WithoutHook:  observedCostOf(whereHook(false)),
	}
}

// observedCostOf returns the cost of a view of real compactions, or nil if it is empty.
func observedCostOf(v figure.View) *ObservedCost {
	if v.Len() == 0 {
		return nil
	}
	waits := optional.Known(list.Map(v.Cases(), func(c *figure.Case) *float64 { return secondsOf(c.Host) }))
	compared := v.Where(func(c *figure.Case) bool { return c.Host.RereadAfter != nil && c.Host.RereadBefore != nil })
	withoutRecords := compared.Column(record.Label{})
	after := withoutRecords.Ratios(func(e figure.Entry) (int, int) { return *e.Host.RereadAfter, 1 })
	before := withoutRecords.Ratios(func(e figure.Entry) (int, int) { return *e.Host.RereadBefore, 1 })
	cost := &ObservedCost{
		Compactions:       v.Len(),
		Sessions:          len(v.Sessions),
		TimedCompactions:  len(waits),
		WaitSeconds:       stats.Median(waits),
		RereadCompactions: compared.Len(),
		RereadAfter:       after.Mean(),
		RereadBefore:      before.Mean(),
		RereadDifference:  stats.Paired(after.Minus(before)),
	}
	if len(waits) > 0 {
		cost.TotalWaitSeconds = new(floats.Sum(waits))
	}
	return cost
}

// Refetched sets the quiz against what agents did. A fact that the host's summary really lost has to be fetched
// again before the agent can write it. It covers the compactions whose logs have all that the host kept.
type Refetched struct {
	Compactions int `json:"compactions"`
	// Lost and Kept cover the needed facts by their grade in what the host kept.
	Lost RefetchedFacts `json:"lost"`
	Kept RefetchedFacts `json:"kept"`
}

// RefetchedFacts counts some facts, and those of them that a result or a prompt supplied again before the agent wrote them.
type RefetchedFacts struct {
	Facts     int `json:"facts"`
	Refetched int `json:"refetched"`
	// Share is Refetched over Facts, or nil if there are none. It pools all sessions.
	Share *float64 `json:"share"`
}

// refetchedOf returns nil unless host-summary was graded on a needed fact of such a compaction.
func refetchedOf(all figure.View) *Refetched {
	arms := list.Filter(all.Run.Manifest.Arms, func(arm record.Label) bool { return arm.Strategy == spec.HostSummary })
	if len(arms) == 0 {
		return nil
	}
	v := all.ScoredBy(arms[0]).Asking(figure.Needed).Where(func(c *figure.Case) bool { return c.Host != nil && c.Host.FilesLogged })
	if v.Len() == 0 {
		return nil
	}
	graded := v.Column(arms[0])
	return &Refetched{Compactions: v.Len(), Lost: refetchedFactsOf(graded, recall.Lost), Kept: refetchedFactsOf(graded, recall.Kept)}
}

func refetchedFactsOf(graded figure.Column, grade byte) (counts RefetchedFacts) {
	for _, e := range graded.Entries() {
		for i, fact := range e.Facts {
			if e.Grades[i] != grade || !figure.Needed.Has(&fact) {
				continue
			}
			counts.Facts++
			if fact.Refetched {
				counts.Refetched++
			}
		}
	}
	if counts.Facts > 0 {
		counts.Share = new(float64(counts.Refetched) / float64(counts.Facts))
	}
	return counts
}
