package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/study/rounds"
	"github.com/jevbench/jevbench/internal/window"
)

func TestPruningWearsOut(t *testing.T) {
	newService(t, bothServices())
	output(t, "corpus", "synth", "--out", "logs", "--count", "1", "--calls", "1500")
	replay := func(args ...string) rounds.Replay {
		return decoded[rounds.Report](t, append([]string{"rounds", "logs", "--window", "50000"}, args...)...).Arms[0].Replays[0]
	}
	endless := replay("--strategy", "fast-jev:minReductionRatio=0")
	assert.Greater(t, endless.Rounds[0].Freed, 0.7)
	assert.Less(t, endless.Rounds[len(endless.Rounds)-1].Freed, 0.02)
	assert.Positive(t, endless.StuckAt)
	assert.Equal(t, window.Overflow, endless.End)

	shipped := replay()
	assert.Equal(t, window.NoSummary, shipped.End)
	assert.Len(t, shipped.Rounds, shipped.FellBackAt)
	assert.Nil(t, shipped.Rounds[shipped.FellBackAt-1].Recall)

	summarised := replay("--fallback", "cmd=jevbench --version")
	assert.Equal(t, window.Finished, summarised.End)
	assert.True(t, summarised.Rounds[shipped.FellBackAt-1].Summarised)
	assert.Greater(t, *summarised.Rounds[shipped.FellBackAt-1].BreakEven, 1.0, "the summary reads the whole context once")
	mean := decoded[rounds.Report](t, "rounds", "logs", "--window", "50000", "--fallback", "cmd=jevbench --version").Arms[0].ByRound[shipped.FellBackAt-1]
	assert.Equal(t, 1, mean.FellBack)
	assert.Zero(t, *mean.Freed, "what a summary frees is not the strategy's")

	// The adviser never hints on these answers, so only a full window compacts.
	advised := replay("--trigger", "adviser", "--asker", "stub:drop", "--strategy", "drop-all")
	assert.GreaterOrEqual(t, advised.Rounds[0].Before, 50_000)
	assert.Positive(t, advised.AdviserRequests)
	assert.Positive(t, advised.JevPrice)
}

// longTurn has one call, with so many lines before its output, that is not pinned when the turn ends.
func longTurn(id string, lines int, output string) Messages {
	return Join(Shell(id, "ls", Filler(lines)+output), slices.Repeat(Say("So "+id), 6), Prompt("On."))
}

func TestWhatAnEarlierRoundLostStaysLost(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMessages(t, Join(Prompt("go"), longTurn("a", 300, "commit 9f31c0e"), longTurn("b", 300, ""), Shell("c", "git show 9f31c0e", "")))
	arms := decoded[rounds.Report](t, "rounds", "s.json", "--window", "3000", "--asker", "stub:drop", "--strategy", "drop-all", "--strategy", "plus").Arms
	for i, recoverable := range []float64{0, 1} {
		last := arms[i].Replays[0].Rounds[len(arms[i].Replays[0].Rounds)-1]
		assert.Equal(t, []*float64{new(0.0), &recoverable}, []*float64{last.Recall, last.Recoverable}, arms[i].Strategy)
	}
}

func TestTotalsStopWhereOneStrategyDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	output(t, "corpus", "synth", "--out", "logs", "--count", "1", "--calls", "300")
	replay := func(args ...string) rounds.Report {
		return decoded[rounds.Report](t, append([]string{"rounds", "logs", "--window", "30000", "--strategy", "drop-all"}, args...)...)
	}
	alone := replay()
	assert.InDelta(t, alone.Arms[0].Replays[0].Cost.Warm, alone.Answer.Arms[0].Cost.Warm, 1e-9)
	assert.InDelta(t, alone.Arms[0].Replays[0].Uncompacted.Warm, alone.Answer.Host.Cost.Warm, 1e-9, "this log has no compaction")

	// With every call kept, the hook refuses the first round. Until then all rows have had the same context.
	both := replay("--strategy", "fast-jev", "--asker", "stub:keep")
	stopped := both.Arms[1].Replays[0]
	assert.Less(t, both.Answer.Replayed, alone.Answer.Replayed)
	assert.InDelta(t, stopped.Replayed, both.Answer.Replayed, 1e-9)
	assert.InDelta(t, stopped.Cost.Warm, both.Answer.Host.Cost.Warm, 1e-9)
	assert.InDelta(t, stopped.Cost.Warm, both.Answer.Arms[0].Cost.Warm, 1e-9)
	assert.InDelta(t, stopped.Cost.Warm+stopped.JevPrice, both.Answer.Arms[1].Cost.Warm, 1e-9)
	assert.Equal(t, []int{1, 1}, []int{both.Answer.Arms[1].WornOut, both.Answer.Arms[1].WearsOutAt})
	assert.Equal(t, alone.Answer.Arms[0].WearsOutAt, both.Answer.Arms[0].WearsOutAt, "wear does not depend on the other rows")
}
