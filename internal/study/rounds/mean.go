package rounds

import (
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/strategy"
)

// A Mean is that of one round over the Sessions that reach it.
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

	Recall      *float64 `json:"recall"`
	Recoverable *float64 `json:"recoverable"`
	// HighFlags counts the faults of high severity.
	HighFlags *float64 `json:"high_flags"`
	Requests  *float64 `json:"requests"`
}

func meansByRound(replays []Replay) []Mean {
	var byRound [][]window.Round
	for _, replay := range replays {
		for i, round := range replay.Rounds {
			if i == len(byRound) {
				byRound = append(byRound, nil)
			}
			byRound[i] = append(byRound[i], round)
		}
	}
	return list.Map(byRound, meanOf)
}

func meanOf(all []window.Round) Mean {
	m := Mean{Sessions: len(all)}
	for i, r := range all {
		if r.Outcome == strategy.Compacted {
			continue
		}
		m.Refused++
		if r.Summarised {
			m.FellBack++
		}
		all[i] = window.Round{Before: r.Before, Ceiling: r.Ceiling, Floor: r.Floor, Requests: r.Requests}
	}
	share := func(of func(window.Round) *float64) *float64 { return stats.Mean(optional.Known(list.Map(all, of))) }
	count := func(of func(window.Round) int) *float64 {
		return share(func(r window.Round) *float64 { return new(float64(of(r))) })
	}
	m.Before = count(func(r window.Round) int { return r.Before })
	m.FloorUser = count(func(r window.Round) int { return r.Floor.User })
	m.FloorAssistant = count(func(r window.Round) int { return r.Floor.Assistant })
	m.FloorHost = count(func(r window.Round) int { return r.Floor.Host })
	m.Requests = count(func(r window.Round) int { return r.Requests })
	m.Freed = share(func(r window.Round) *float64 { return &r.Freed })
	m.Ceiling = share(func(r window.Round) *float64 { return &r.Ceiling })
	m.Recall = share(func(r window.Round) *float64 { return r.Recall })
	m.Recoverable = share(func(r window.Round) *float64 { return r.Recoverable })
	m.HighFlags = share(func(r window.Round) *float64 {
		if r.Risks == nil {
			return nil
		}
		return new(float64(r.HighFlags()))
	})
	return m
}
