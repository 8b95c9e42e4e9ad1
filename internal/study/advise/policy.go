package advise

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/stats"
)

// A Policy is one way to choose among the judged checkpoints. Figures are means over the sessions in which it hints.
type Policy struct {
	Name  string `json:"name"`
	Hints int    `json:"hints"`
	// Safe is the share of hints at which no needed fact would be lost, and Lost the number lost at a hint.
	Safe         *float64    `json:"safe"`
	SafeInterval *[2]float64 `json:"safe_interval"`
	Lost         *float64    `json:"facts_lost"`
	// Found is the share of safe checkpoints that get a hint, over the sessions that have one.
	Found *float64 `json:"safe_found"`
	Usage *float64 `json:"usage"`
	// Gain is Safe less that of always hinting.
	Gain *stats.Difference `json:"safe_against_always"`
}

// A session has the checkpoints that were judged in it.
type session struct {
	project     string
	checkpoints []*checkpoint
}

func policies(sessions []session, profile *adviser.Profile) (all []Policy) {
	add := func(name string, hints func(*checkpoint) bool) { all = append(all, policy(name, sessions, hints)) }
	add("the adviser", func(c *checkpoint) bool { return c.hinted })
	add("without cooldowns", func(c *checkpoint) bool { return profile.Qualifies(c.judgement, c.usage) })
	for _, floor := range []float64{0.9, 0.7, 0.5, 0.4, 0.2} {
		add(fmt.Sprint("floor ", floor), func(c *checkpoint) bool { return profile.Score(c.judgement) >= floor })
	}
	add("from 60% full", func(c *checkpoint) bool { return c.usage >= 0.6 })
	add("always", func(*checkpoint) bool { return true })
	all[len(all)-1].Gain = nil
	add("never", func(*checkpoint) bool { return false })
	return all
}

func policy(name string, sessions []session, hints func(*checkpoint) bool) Policy {
	p := Policy{Name: name}
	var safe, gain stats.Sample
	var lost, found, usage []float64
	for _, s := range sessions {
		all := s.checkpoints
		hinted := list.Filter(all, hints)
		if sum(all, isSafe) > 0 {
			found = append(found, sum(hinted, isSafe)/sum(all, isSafe))
		}
		if len(hinted) == 0 {
			continue
		}
		p.Hints += len(hinted)
		safe.Add(s.project, mean(hinted, isSafe))
		gain.Add(s.project, mean(hinted, isSafe)-mean(all, isSafe))
		lost = append(lost, mean(hinted, func(c *checkpoint) float64 { return float64(c.lost) }))
		usage = append(usage, mean(hinted, func(c *checkpoint) float64 { return c.usage }))
	}
	p.Safe = safe.Mean()
	p.SafeInterval = figure.ShareInterval(safe)
	p.Lost = stats.Mean(lost)
	p.Found = stats.Mean(found)
	p.Usage = stats.Mean(usage)
	p.Gain = stats.Paired(gain)
	return p
}

// isSafe is 1 if compacting would lose nothing, and otherwise 0.
func isSafe(c *checkpoint) float64 { return float64(1 - min(c.lost, 1)) }

func sum(checkpoints []*checkpoint, of func(*checkpoint) float64) float64 {
	return floats.Sum(list.Map(checkpoints, of))
}

func mean(checkpoints []*checkpoint, of func(*checkpoint) float64) float64 {
	return sum(checkpoints, of) / float64(len(checkpoints))
}
