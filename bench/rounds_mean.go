package bench

import (
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/strategy"
)

// A RoundMean is the mean of one round over the Sessions that reach it.
type RoundMean struct {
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

	Recall      *float64 `json:"recall"`
	Recoverable *float64 `json:"recoverable"`
	// HighFlags counts the faults of high severity.
	HighFlags *float64 `json:"high_flags"`
	Requests  *float64 `json:"requests"`
}

func meansByRound(replays []Replay) (means []RoundMean) {
	var byRound [][]*window.Round
	for _, replay := range replays {
		for i := range replay.Rounds {
			if i == len(byRound) {
				byRound = append(byRound, nil)
			}
			byRound[i] = append(byRound[i], &replay.Rounds[i])
		}
	}
	for _, all := range byRound {
		means = append(means, meanOf(all))
	}
	return means
}

func meanOf(all []*window.Round) RoundMean {
	m := RoundMean{Sessions: len(all)}
	values := map[**float64][]float64{}
	for _, r := range all {
		if r.Outcome != strategy.Compacted {
			if m.Refused++; r.Summarised {
				m.FellBack++
			}
			r = &window.Round{Before: r.Before, Ceiling: r.Ceiling, Floor: r.Floor, Requests: r.Requests}
		}
		for figure, n := range map[**float64]int{
			&m.Before: r.Before, &m.FloorUser: r.Floor.User, &m.FloorAssistant: r.Floor.Assistant, &m.FloorHost: r.Floor.Host, &m.Requests: r.Requests,
		} {
			values[figure] = append(values[figure], float64(n))
		}
		for figure, share := range map[**float64]*float64{&m.Freed: &r.Freed, &m.Ceiling: &r.Ceiling, &m.Recall: r.Recall, &m.Recoverable: r.Recoverable} {
			if share != nil {
				values[figure] = append(values[figure], *share)
			}
		}
		if r.Risks != nil {
			values[&m.HighFlags] = append(values[&m.HighFlags], float64(r.HighFlags()))
		}
	}
	for figure, xs := range values {
		*figure = stats.Mean(xs)
	}
	return m
}
