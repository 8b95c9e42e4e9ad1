package main

import (
	"maps"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/reference"
)

func TestAnEchoLosesNothingInAnyForm(t *testing.T) {
	if _, err := exec.LookPath("cat"); err != nil {
		t.Skip("there is no cat")
	}
	args := []string{"run", reference.Path(t, "corpus"), "--cases", "boundary", "--cases", "blind", "--cases", "end"}
	for _, form := range []string{"plugin", "openai", "anthropic"} {
		args = append(args, "--strategy", "exec:cmd=cat,name="+form+",messages="+form)
	}
	s := summary(t, args...)
	require.Len(t, s.Rows, 3)
	for _, row := range s.Rows {
		assert.Equal(t, s.Corpus.Cases, row.Cases, row.Spec)
		assert.Equal(t, 1.0, *row.Recall, row.Spec)
		assert.Equal(t, []float64{0, 0, 0}, []float64{*row.ReductionTokens, *row.ReductionChars, *row.ReductionMessages}, row.Spec)
		assert.Zero(t, slices.Max(slices.Collect(maps.Values(row.Risks))), row.Spec)
	}
}

func TestTheLeaderboardSetsEachArmAgainstRulesOfItsSize(t *testing.T) {
	s := summary(t, "run", "--strategy", "random:tokens=each", "--strategy", "drop-all", "--strategy", "mask",
		"--strategy", "foresight:tokens=3000", "--strategy", "inputs-first:tokens=each")
	require.Len(t, s.Leaderboard.Entries, 2)
	assert.Len(t, s.Rows, 3)
	first, second := s.Leaderboard.Entries[0], s.Leaderboard.Entries[1]
	assert.Equal(t, "foresight:tokens=3000", first.Spec)
	assert.Greater(t, first.Versus.Difference.Mean, second.Versus.Difference.Mean)
	assert.Equal(t, "changed_prose", first.SeriousFlag)
	for _, e := range s.Leaderboard.Entries {
		assert.InEpsilon(t, e.Versus.Tokens[0], e.Versus.Tokens[1], 0.02, e.Spec)
	}
	// mask keeps every input, and so does the better of the two rules at its size.
	assert.Equal(t, "inputs-first at the size of mask", second.Versus.Arms[1])

	code, printed := attempt(t, "run", "--strategy", "recency:tokens=each")
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, "none is named")
}
