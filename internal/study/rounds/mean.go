package rounds

import (
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/strategy"
)

// A Mean is that of one round over the Sessions that reach it. A session that reaches it in several transcripts counts once.
type Mean struct {
	Sessions int `json:"sessions"`
	// Refused counts those in which the hook did not use the strategy's output, and FellBack those of them in which
	// a summary took its place. A refused round frees nothing, and has no recall or flags.
	Refused  int      `json:"refused"`
	FellBack int      `json:"fell_back"`
	Before   *float64 `json:"tokens_before"`
	Freed    *float64 `json:"freed"`
	Ceiling  *float64 `json:"ceiling"`

	FloorUser      *float64 `json:"floor_user"`
	FloorAssistant *float64 `json:"floor_assistant"`
	FloorHost      *float64 `json:"floor_host"`

	// Recall and Recoverable are over the RecallSessions that have facts to ask for.
	Recall         *float64 `json:"recall"`
	Recoverable    *float64 `json:"recoverable"`
	RecallSessions int      `json:"recall_sessions"`
	// HighFlags counts the faults of high severity.
	HighFlags *float64 `json:"high_flags"`
	Requests  *float64 `json:"requests"`
}

// sessionRounds has some rounds of each of some sessions.
type sessionRounds [][]window.Round

// values returns the mean of a figure in each session that has it.
func (s sessionRounds) values(of func(window.Round) *float64) []float64 {
	return optional.Known(list.Map(s, func(rounds []window.Round) *float64 { return stats.Mean(optional.Known(list.Map(rounds, of))) }))
}

// mean averages a figure within each session, and then over sessions.
func (s sessionRounds) mean(of func(window.Round) *float64) *float64 { return stats.Mean(s.values(of)) }

func (s sessionRounds) meanCount(of func(window.Round) int) *float64 {
	return s.mean(func(r window.Round) *float64 { return new(float64(of(r))) })
}

// countWith counts the sessions in which some round passes a test.
func (s sessionRounds) countWith(test func(window.Round) bool) int {
	return len(list.Filter(s, func(rounds []window.Round) bool { return slices.ContainsFunc(rounds, test) }))
}

func isRefused(r window.Round) bool { return r.Outcome != strategy.Compacted }

func fellBack(r window.Round) bool { return isRefused(r) && r.Summarised }

func recallOf(r window.Round) *float64 { return r.Recall }

func tokensBefore(r window.Round) int { return r.Before }

func meansByRound(sessions []session, choose chooser) []Mean {
	var byRound []sessionRounds
	for _, s := range sessions {
		for i, rounds := range s.roundsByNumber(choose) {
			if i == len(byRound) {
				byRound = append(byRound, nil)
			}
			byRound[i] = append(byRound[i], list.Map(rounds, withoutFallback))
		}
	}
	return list.Map(byRound, meanOf)
}

// roundsByNumber returns the first rounds of a session's conversations, then the second rounds, and so on.
func (s session) roundsByNumber(choose chooser) (byNumber [][]window.Round) {
	for _, c := range s.conversations {
		for i, round := range choose(c).Rounds {
			if i == len(byNumber) {
				byNumber = append(byNumber, nil)
			}
			byNumber[i] = append(byNumber[i], round)
		}
	}
	return byNumber
}

// withoutFallback takes from a refused round what a summary achieved in the strategy's place.
func withoutFallback(r window.Round) window.Round {
	if isRefused(r) {
		r.Freed = 0
		r.Recall = nil
		r.Recoverable = nil
		r.Risks = nil
	}
	return r
}

func meanOf(all sessionRounds) Mean {
	return Mean{
		Sessions:       len(all),
		Refused:        all.countWith(isRefused),
		FellBack:       all.countWith(fellBack),
		Before:         all.meanCount(tokensBefore),
		Freed:          all.mean(func(r window.Round) *float64 { return &r.Freed }),
		Ceiling:        all.mean(func(r window.Round) *float64 { return &r.Ceiling }),
		FloorUser:      all.meanCount(func(r window.Round) int { return r.Floor.User }),
		FloorAssistant: all.meanCount(func(r window.Round) int { return r.Floor.Assistant }),
		FloorHost:      all.meanCount(func(r window.Round) int { return r.Floor.Host }),
		Recall:         all.mean(recallOf),
		Recoverable:    all.mean(func(r window.Round) *float64 { return r.Recoverable }),
		RecallSessions: len(all.values(recallOf)),
		HighFlags:      all.mean(highFlags),
		Requests:       all.meanCount(func(r window.Round) int { return r.Requests }),
	}
}

func highFlags(r window.Round) *float64 {
	if r.Risks == nil {
		return nil
	}
	return new(float64(r.HighFlags()))
}
