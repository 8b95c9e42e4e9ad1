package rounds

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

func TestASessionCountsOnce(t *testing.T) {
	freeing := func(share float64) conversation {
		rounds := []window.Round{{Outcome: strategy.Compacted, Freed: share}}
		return conversation{byArm: []Replay{{Replay: window.Replay{Rounds: rounds}}}}
	}
	means := meansByRound([]session{
		{conversations: []conversation{freeing(0.1), freeing(0.2), freeing(0.3)}},
		{conversations: []conversation{freeing(0.8)}},
	}, ofArm(0))
	require.Len(t, means, 1)
	assert.Equal(t, 2, means[0].Sessions)
	assert.InDelta(t, 0.5, *means[0].Freed, 1e-12)
}

func rowCosting(dollars float64) row {
	return row{ArmTotal{Total: Total{Cost: window.Cost{Warm: dollars}}}, &Arm{Label: record.Label{Spec: "mask"}}}
}

// Before rounding the difference is 0.992, which would show as $0.99.
func TestCostsAddUpAfterRounding(t *testing.T) {
	a := &Answer{Sessions: 3, Replayed: 1, Host: Total{Compactions: 1, Cost: window.Cost{Warm: 1001.996}}}
	assert.Equal(t, "In the 3 sessions long enough to compact, input would cost $1,001.00 with mask: "+
		"$1.00 less than the $1,002.00 with the agent's own compactions.", a.costSentence(rowCosting(1001.004), 1))
	assert.Equal(t, "? -$1.00", a.differenceCell(rowCosting(1001.004)))

	a.Replayed = 0.61
	assert.Contains(t, a.costSentence(rowCosting(1), 1), "(61% of their messages)")
}

func TestTheNextStepFollowsTheEvidence(t *testing.T) {
	r := &Report{}
	r.Corpus.Transcripts = 9
	for want, difference := range map[string]stats.Difference{
		"too little to act on": {N: 5, Mean: -1},
		"within noise":         {N: 9, Mean: -1},
		"would not save money": {N: 9, Mean: 1, Significant: true},
		"what would be lost":   {N: 9, Mean: -1, Significant: true},
	} {
		assert.Contains(t, r.nextStep(row{ArmTotal: ArmTotal{CostDifference: &difference}}), want)
	}
}
