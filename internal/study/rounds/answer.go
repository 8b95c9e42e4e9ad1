package rounds

import (
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/window"
)

// An Answer sets each arm beside the host's real compactions, on the Sessions in which either had to compact.
// Totals cover the common part of each conversation, which ends where the first arm's replay stops.
type Answer struct {
	Sessions int `json:"sessions"`
	// Replayed is the share of those sessions' messages that lies in the common part.
	Replayed float64 `json:"replayed"`
	Host     Total   `json:"host"`
	// Arms are in the order of the report's.
	Arms []ArmTotal `json:"arms"`
}

// A Total sums up the common part for one way to compact.
type Total struct {
	// Compactions counts the rounds that changed the context, those of a fallback included.
	Compactions int `json:"compactions"`
	// Before and Recall are means of those rounds, within each session and then over sessions. RecallSessions have a recall.
	// The host has none; see [window.AsLogged].
	Before         *float64 `json:"tokens_before"`
	Recall         *float64 `json:"recall"`
	RecallSessions int      `json:"recall_sessions"`
	// Cost is that of the agent's input and of Jev together.
	Cost window.Cost `json:"cost"`

	// warmCosts has each session's part of Cost.Warm.
	warmCosts stats.Sample
}

// An ArmTotal is an arm's total, and how soon the arm wears out.
type ArmTotal struct {
	Arm string `json:"arm"`
	Total
	// CostDifference is the warm cost of one session, less that with the host's compactions.
	CostDifference *stats.Difference `json:"cost_difference"`
	// WornOut counts the sessions in which it wears out, and WearsOutAt is the median round at which it does, or 0.
	// These follow the arm's own replay to its end, since another arm's stop would hide its wear.
	WornOut    int `json:"worn_out_sessions"`
	WearsOutAt int `json:"wears_out_at"`
}

// answerOf returns nil if nothing had to compact.
func answerOf(all []session, arms []Arm) *Answer {
	sessions := list.Filter(all, func(s session) bool { return slices.ContainsFunc(s.conversations, conversation.hadToCompact) })
	if len(sessions) == 0 {
		return nil
	}
	a := &Answer{Sessions: len(sessions), Replayed: commonShare(sessions), Host: totalOf(sessions, asLogged)}
	for i, arm := range arms {
		total := ArmTotal{Arm: arm.Key(), Total: totalOf(sessions, ofArm(i))}
		total.CostDifference = stats.Paired(total.warmCosts.Minus(a.Host.warmCosts))
		worn := wornRounds(sessions, ofArm(i))
		total.WornOut = len(worn)
		total.WearsOutAt = int(optional.Value(stats.Median(worn)))
		a.Arms = append(a.Arms, total)
	}
	return a
}

// hadToCompact reports whether the replay has a round, or stopped for want of one.
func (r Replay) hadToCompact() bool { return len(r.Rounds) > 0 || r.End != window.Finished }

func (c conversation) hadToCompact() bool {
	return c.logged.hadToCompact() || slices.ContainsFunc(c.byArm, Replay.hadToCompact)
}

// commonLength is the number of messages that every arm replayed.
func (c conversation) commonLength() int {
	length := c.logged.Length()
	for _, replay := range c.byArm {
		length = min(length, replay.Length())
	}
	return length
}

func commonShare(sessions []session) float64 {
	var common, all int
	for _, s := range sessions {
		for _, c := range s.conversations {
			common += c.commonLength()
			all += c.logged.Length()
		}
	}
	return float64(common) / float64(all)
}

func totalOf(sessions []session, choose chooser) (t Total) {
	var compactions sessionRounds
	for _, s := range sessions {
		cost, rounds := s.commonPart(choose)
		t.Cost.Warm += cost.Warm
		t.Cost.Cold += cost.Cold
		t.warmCosts.Add(s.project, cost.Warm)
		t.Compactions += len(rounds)
		compactions = append(compactions, rounds)
	}
	t.Before = compactions.meanCount(tokensBefore)
	t.Recall = compactions.mean(recallOf)
	t.RecallSessions = len(compactions.values(recallOf))
	return t
}

// commonPart returns what the common part of a session cost, and the rounds that changed its context.
func (s session) commonPart(choose chooser) (cost window.Cost, rounds []window.Round) {
	for _, c := range s.conversations {
		replay := choose(c)
		length := c.commonLength()
		jevPrice := replay.jevPriceAt(length)
		cost.Warm += replay.CostAt(length).Warm + jevPrice
		cost.Cold += replay.CostAt(length).Cold + jevPrice
		changed := func(r window.Round) bool { return r.Position <= length && (!isRefused(r) || r.Summarised) }
		rounds = append(rounds, list.Filter(replay.Rounds, changed)...)
	}
	return cost, rounds
}

// wornRounds returns, for each session in which an arm wears out, the earliest round at which it does.
func wornRounds(sessions []session, choose chooser) (rounds []float64) {
	for _, s := range sessions {
		worn := optional.Known(list.Map(s.conversations, func(c conversation) *float64 { return choose(c).wornRound() }))
		if len(worn) > 0 {
			rounds = append(rounds, slices.Min(worn))
		}
	}
	return rounds
}

// wornRound returns the first round that makes too little room, or nil if there is none.
func (r Replay) wornRound() *float64 {
	rounds := list.Filter([]int{r.StuckAt, r.FellBackAt}, func(round int) bool { return round > 0 })
	switch {
	case len(rounds) > 0:
		return new(float64(slices.Min(rounds)))
	case r.End != window.Finished:
		// The window filled, and the strategy did not even try the round that was due.
		return new(float64(len(r.Rounds) + 1))
	}
	return nil
}
