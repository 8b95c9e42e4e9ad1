package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
)

// simulated returns transcripts in which a needed call scores higher by signal standard deviations,
// and each transcript has a level of its own, as Jev's sessions do.
func simulated(random *rand.Rand, transcripts, calls int, signal float64) *Set {
	set := &Set{Options: engine.DefaultOptions(), Origin: Origin{FromFile: true}}
	for t := range transcripts {
		level, all := 0.3+0.04*random.NormFloat64(), make([]Call, calls)
		for i := range all {
			needed, chars := random.Float64() < 0.2, int(math.Exp(7+random.NormFloat64()))
			score := func() float64 {
				return min(max(math.Round(100*(level+0.08*(random.NormFloat64()+signal*oneIf(needed))))/100, 0), 1)
			}
			all[i] = Call{
				Score: prune.Score{KeepCall: score(), KeepResult: score()}, Tool: []string{"Read", "Bash"}[random.IntN(2)], ResultChars: chars,
				Recency: i, CallNeeded: needed, ResultNeeded: needed, WholeChars: chars, CutChars: min(chars, 300),
			}
		}
		set.Transcripts = append(set.Transcripts, Transcript{Name: fmt.Sprint(t), Cases: []Case{labelled(all)}})
	}
	return set
}

func TestRecommendationsKeepTheirPromise(t *testing.T) {
	const trials = 200
	fresh, err := Calibrate(simulated(rand.New(rand.NewPCG(0, 0)), 2000, 60, 2), DefaultMaxMiss)
	require.NoError(t, err)
	recommended, within := 0, 0
	for seed := range uint64(trials) {
		r, err := Calibrate(simulated(rand.New(rand.NewPCG(seed, 1)), 20, 60, 2), DefaultMaxMiss)
		require.NoError(t, err)
		if rec := r.Recommendation; rec != nil {
			recommended++
			within += int(oneIf(*fresh.Sweep[cellAt(levelOf(rec.Result), levelOf(rec.Call))].Miss < DefaultMaxMiss))
		}
	}
	t.Logf("%d of %d trials recommend, and %d of those hold on fresh transcripts", recommended, trials, within)
	assert.GreaterOrEqual(t, float64(recommended), 0.9*trials)
	assert.GreaterOrEqual(t, float64(within), 0.95*float64(recommended))
}

func TestScoresWithoutSignalEarnNoRecommendation(t *testing.T) {
	for seed := range uint64(30) {
		r, err := Calibrate(simulated(rand.New(rand.NewPCG(seed, 2)), 20, 60, 0), DefaultMaxMiss)
		require.NoError(t, err)
		assert.Nil(t, r.Recommendation)
	}
}

func TestTheSweepAgreesWithDecidingEachCall(t *testing.T) {
	set := simulated(rand.New(rand.NewPCG(1, 3)), 1, 40, 1)
	r, err := Calibrate(set, DefaultMaxMiss)
	require.NoError(t, err)
	assert.Contains(t, r.Reason, "too few")
	for _, p := range r.Sweep {
		tried := set.Transcripts[0].try(0, p.Thresholds, nil)
		unsteady := 0.0
		for _, call := range set.calls() {
			moved := func(by float64) prune.Action {
				return p.Decide(prune.Score{KeepCall: max(call.KeepCall+by+1e-9, 0), KeepResult: max(call.KeepResult+by+1e-9, 0)})
			}
			unsteady += oneIf(moved(-0.02) != moved(0.02))
		}
		require.InDeltaSlice(t, []float64{tried.reduction, tried.lost / float64(r.Facts), unsteady / 40}, []float64{p.Reduction, *p.Miss, p.Unsteady}, 1e-12, p.Thresholds)
	}
}

// BenchmarkCalibrate makes the whole report, with its 101 × 101 sweep, for 100,000 calls.
func BenchmarkCalibrate(b *testing.B) {
	for _, transcripts := range []int{100, 2000} {
		set := simulated(rand.New(rand.NewPCG(1, 1)), transcripts, 100_000/transcripts, 1)
		set.Origin.FromFile = false
		b.Run(fmt.Sprint(transcripts, " transcripts"), func(b *testing.B) {
			for b.Loop() {
				_, err := Calibrate(set, DefaultMaxMiss)
				require.NoError(b, err)
			}
		})
	}
}

func TestWhereEveryCaseFallsBackTheShareIsExactlyOne(t *testing.T) {
	for transcripts := 1; transcripts <= 23; transcripts++ {
		set := simulated(rand.New(rand.NewPCG(1, 4)), transcripts, 5, 1)
		set.Origin.FromFile = false
		r, err := Calibrate(set, DefaultMaxMiss)
		require.NoError(t, err)
		assert.InDelta(t, 1, *r.Sweep[cellAt(0, 0)].Fallback, 0, transcripts)
	}
}
