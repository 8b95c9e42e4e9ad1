// Package oracle holds the only strategy and the only asker that see a case's
// future. They show a ceiling, and are never a way to compact.
package oracle

import (
	"context"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
)

// An offer is something that could be kept of a candidate, with the at-risk facts that it holds.
type offer struct {
	candidate int
	// whole is false for the input alone. inResult is set if the result holds any of the facts.
	whole, inResult bool
	tokens          int
	facts           []int
}

// offers returns, for each candidate that holds an at-risk fact, an offer of the
// whole call and, if its input holds one, of the input alone.
func offers(quiz *recall.Quiz, candidates []strategy.Candidate) (all []offer) {
	atRisk := func(i int) bool { return quiz.Facts[i].AtRisk }
	for i, c := range candidates {
		inInput, inResult := quiz.InCall(c.Call)
		inInput = list.Filter(inInput, atRisk)
		inResult = list.Filter(inResult, atRisk)
		if len(inInput) > 0 {
			all = append(all, offer{candidate: i, tokens: c.InputTokens, facts: inInput})
		}
		if facts := slices.Concat(inInput, inResult); len(facts) > 0 {
			slices.Sort(facts)
			tokens := c.InputTokens + c.ResultTokens
			all = append(all, offer{candidate: i, whole: true, inResult: len(inResult) > 0, tokens: tokens, facts: slices.Compact(facts)})
		}
	}
	return all
}

// choose proposes each offer at most once: always the one with the most uncovered facts for its size, and of equals
// the first. accept reports whether the offer is taken. Hindsight facts come first, so that other facts do not lower their ceiling.
func choose(quiz *recall.Quiz, offers []offer, accept func(offer) bool) {
	covered := make([]bool, len(quiz.Facts))
	for _, hindsightOnly := range []bool{true, false} {
		for {
			best, bestWorth := -1, 0.0
			for i := range offers {
				uncovered := 0
				for _, f := range offers[i].facts {
					if !covered[f] && (!hindsightOnly || quiz.Facts[f].Source == recall.Hindsight) {
						uncovered++
					}
				}
				if worth := float64(uncovered) / float64(offers[i].tokens+1); worth > bestWorth {
					best, bestWorth = i, worth
				}
			}
			if best < 0 {
				break
			}
			if accept(offers[best]) {
				for _, f := range offers[best].facts {
					covered[f] = true
				}
			}
			offers = slices.Delete(offers, best, best+1)
		}
	}
}

// Strategy keeps the whole calls that hold the most facts for their size, and
// spends what is left on the newest.
func Strategy(quiz *recall.Quiz, budget strategy.Budget) strategy.Strategy {
	return strategy.Choosing(budget, func(s *strategy.Selection) {
		whole := slices.DeleteFunc(offers(quiz, s.Candidates), func(o offer) bool { return !o.whole })
		choose(quiz, whole, func(o offer) bool { return s.Keep(o.candidate) })
		s.KeepNewest()
	})
}

// Asker answers as a perfect Jev would. A result scores 0.5 or more if it holds
// an at-risk fact, and a call if its input does or its result is needed; all
// else scores 0. Among those, the most useful for their size score highest.
func Asker(quiz *recall.Quiz, past *strategy.Past) jev.Asker {
	type question struct {
		id    string
		whole bool
	}
	scores := sync.OnceValue(func() map[question]float64 {
		candidates := past.Candidates()
		scores := map[question]float64{}
		raise := func(o offer, score float64) {
			id := candidates[o.candidate].Use.ID
			scores[question{id, false}] = max(scores[question{id, false}], score)
			if o.whole {
				scores[question{id, true}] = score
			}
		}
		needed := list.Filter(offers(quiz, candidates), func(o offer) bool { return !o.whole || o.inResult })
		for _, o := range needed {
			raise(o, 0.5)
		}
		rank := 0.0
		choose(quiz, needed, func(o offer) bool {
			rank++
			raise(o, 0.5+0.5/rank)
			return true
		})
		return scores
	})
	return stub.Scoring(func(_ string, about jev.Subject) float64 { return scores()[question{about.CallID, about.WholeResult}] })
}

// Needed returns the forecast that hindsight gives: a chance of 1 for each fact that the agent went on to write.
func Needed(quiz *recall.Quiz, usage *foresight.Usage) *foresight.Forecast {
	needed := list.Filter(quiz.Facts, func(f recall.Fact) bool { return f.Source == recall.Hindsight })
	return usage.Certain(list.Map(needed, func(f recall.Fact) string { return f.Text }))
}

// Blocks is foresight with hindsight in place of its model, and so its ceiling.
func Blocks(quiz *recall.Quiz, budget strategy.Budget) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		return Needed(quiz, foresight.NewUsage(past)).Strategy(budget).Compact(ctx, past)
	})
}
