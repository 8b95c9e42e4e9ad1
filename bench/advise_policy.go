package bench

import (
	"fmt"

	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/stats"
)

// A Policy is one way to choose among the judged checkpoints. Figures are means over the transcripts in which it hints.
type Policy struct {
	Name  string `json:"name"`
	Hints int    `json:"hints"`
	// Safe is the share of hints at which no needed fact would be lost, and Lost the number lost at a hint.
	Safe         *float64    `json:"safe"`
	SafeInterval *[2]float64 `json:"safe_interval"`
	Lost         *float64    `json:"facts_lost"`
	// Found is the share of safe checkpoints that get a hint, over the transcripts that have one.
	Found *float64 `json:"safe_found"`
	Usage *float64 `json:"usage"`
	// Gain is Safe less that of always hinting.
	Gain *Difference `json:"safe_against_always"`
}

func policies(judged [][]*checkpoint, profile *adviser.Profile) []Policy {
	all := []Policy{
		policy("the adviser", judged, func(c *checkpoint) bool { return c.hinted }),
		policy("without cooldowns", judged, func(c *checkpoint) bool { return profile.Qualifies(c.judgement, c.usage) }),
	}
	for _, floor := range []float64{0.9, 0.7, 0.5, 0.4, 0.2} {
		all = append(all, policy(fmt.Sprint("floor ", floor), judged, func(c *checkpoint) bool { return profile.Score(c.judgement) >= floor }))
	}
	always := policy("always", judged, func(*checkpoint) bool { return true })
	always.Gain = nil
	return append(all, policy("from 60% full", judged, func(c *checkpoint) bool { return c.usage >= 0.6 }), always, policy("never", judged, func(*checkpoint) bool { return false }))
}

func policy(name string, judged [][]*checkpoint, hints func(*checkpoint) bool) Policy {
	p := Policy{Name: name}
	var safe, lost, found, usage, gain []float64
	for _, checkpoints := range judged {
		var given, safeGiven, safeAll, facts, full float64
		for _, c := range checkpoints {
			isSafe := float64(1 - min(c.lost, 1))
			if safeAll += isSafe; hints(c) {
				given, safeGiven, facts, full = given+1, safeGiven+isSafe, facts+float64(c.lost), full+c.usage
			}
		}
		if safeAll > 0 {
			found = append(found, safeGiven/safeAll)
		}
		if p.Hints += int(given); given > 0 {
			safe, lost, usage = append(safe, safeGiven/given), append(lost, facts/given), append(usage, full/given)
			gain = append(gain, safeGiven/given-safeAll/float64(len(checkpoints)))
		}
	}
	p.Safe, p.SafeInterval, p.Lost, p.Found = stats.Mean(safe), shareInterval(safe), stats.Mean(lost), stats.Mean(found)
	p.Usage, p.Gain = stats.Mean(usage), stats.Paired(gain)
	return p
}
