// Package oracle holds the only strategy and the only asker that see a case's
// future. They show a ceiling, and are never a way to compact.
package oracle

import (
	"cmp"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// An offer is something that could be kept of a candidate, with the at-risk facts that it holds.
type offer struct {
	candidate int
	// whole is clear for the input alone. inResult is set if the result holds any of the facts.
	whole, inResult bool
	tokens          int
	facts           []int
}

// offers returns, for each candidate that holds an at-risk fact, an offer of the
// whole call and, if its input holds one, of the input alone.
func offers(quiz *recall.Quiz, candidates []strategy.Candidate) (all []offer) {
	for i, c := range candidates {
		inInput := atRiskIn(quiz, transcript.Piece{Text: c.Use.Input, Part: transcript.Input, ID: c.Use.ID})
		inResult := atRiskIn(quiz, transcript.Piece{Text: c.Result.Text, Part: transcript.Output, ID: c.Use.ID})
		if len(inInput) > 0 {
			all = append(all, offer{i, false, false, c.InputTokens, inInput})
		}
		if facts := slices.Concat(inInput, inResult); len(facts) > 0 {
			slices.Sort(facts)
			all = append(all, offer{i, true, len(inResult) > 0, c.InputTokens + c.ResultTokens, slices.Compact(facts)})
		}
	}
	return all
}

func atRiskIn(quiz *recall.Quiz, piece transcript.Piece) []int {
	return slices.DeleteFunc(slices.Clone(quiz.Held(piece)), func(i int) bool { return !quiz.Facts[i].AtRisk })
}

// choose proposes offers, each time the one with the most uncovered facts for its
// size, and of equals the first. take reports whether it was accepted. Hindsight facts
// come first, so that other questions do not lower their ceiling.
func choose(quiz *recall.Quiz, offers []offer, take func(offer) bool) {
	type bid struct {
		offer int
		worth float64
	}
	bestLast := func(a, b bid) int { return cmp.Or(cmp.Compare(a.worth, b.worth), b.offer-a.offer) }
	covered, proposed := make([]bool, len(quiz.Facts)), make([]bool, len(offers))
	for _, hindsightOnly := range []bool{true, false} {
		appraise := func(i int) bid {
			uncovered := 0
			for _, f := range offers[i].facts {
				if !covered[f] && (!hindsightOnly || quiz.Facts[f].Source == recall.Hindsight) {
					uncovered++
				}
			}
			return bid{i, float64(uncovered) / float64(offers[i].tokens+1)}
		}
		var bids []bid
		for i := range offers {
			if !proposed[i] {
				bids = append(bids, appraise(i))
			}
		}
		// A worth can only fall, so only the best bid needs to be up to date.
		for slices.SortFunc(bids, bestLast); len(bids) > 0; {
			best := bids[len(bids)-1]
			bids = bids[:len(bids)-1]
			switch now := appraise(best.offer); {
			case now.worth == 0:
			case now != best:
				at, _ := slices.BinarySearchFunc(bids, now, bestLast)
				bids = slices.Insert(bids, at, now)
			default:
				if proposed[best.offer] = true; take(offers[best.offer]) {
					for _, f := range offers[best.offer].facts {
						covered[f] = true
					}
				}
			}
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
		candidates, scores := past.Candidates(), map[question]float64{}
		raise := func(o offer, score float64) {
			id := candidates[o.candidate].Use.ID
			scores[question{id, false}] = max(scores[question{id, false}], score)
			if o.whole {
				scores[question{id, true}] = score
			}
		}
		var needed []offer
		for _, o := range offers(quiz, candidates) {
			if !o.whole || o.inResult {
				needed = append(needed, o)
				raise(o, 0.5)
			}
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
