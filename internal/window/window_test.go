package window_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// forgetful removes the first reply once there are 700 tokens.
type forgetful struct{}

func (forgetful) Due(_ context.Context, at *window.Moment) (bool, error) {
	return at.Tokens >= 700, nil
}

func (forgetful) Compact(_ context.Context, at *window.Moment) ([]transcript.Message, *window.Round, error) {
	return append(at.Context[:1:1], at.Context[2:]...), &window.Round{Outcome: strategy.Compacted}, nil
}

// With a prefix of 100, the messages have 100, 300, 100, 100, 100 and 100 tokens, and the second turn ends at 700.
// Reading costs 1 and writing 10.
//
//	request  never compacted: read, written  compacted to 400, of which 200 unchanged
//	1          0, 200                          0, 200
//	2        200, 400                        200, 400
//	3        600, 200                        200, 300
//
// Warm, that is 800 + 8,000 against 400 + 9,000. Cold, all is written: 16,000 against 13,000.
// Rewriting 200 tokens costs 1,800 more than reading them, and each request saves 300, so 6 break even.
func TestACostWorkedOutOnPaper(t *testing.T) {
	var messages []transcript.Message
	for i, tokens := range []int{100, 300, 100, 100, 100, 100} {
		messages = append(messages, transcript.Message{Role: []transcript.Role{transcript.User, transcript.Assistant}[i%2], Text: strings.Repeat(" cat", tokens)})
	}
	opts := window.Options{Window: 10_000, Prefix: 100, Prices: window.Prices{Read: 1e6, Write: 10e6}}
	replay, err := window.Run(t.Context(), messages, forgetful{}, opts, &estimator.Meter{})
	require.NoError(t, err)

	assert.Equal(t, window.Cost{Warm: 8800, Cold: 16_000}, replay.Uncompacted)
	assert.Equal(t, window.Cost{Warm: 9400, Cold: 13_000}, replay.Cost)
	require.Len(t, replay.Rounds, 1)
	round := replay.Rounds[0]
	assert.Equal(t, []int{700, 400, 200}, []int{round.Before, round.After, round.Unchanged})
	assert.Equal(t, window.Floor{User: 200, Assistant: 400}, round.Floor)
	assert.Equal(t, new(6.0), round.BreakEven)
}

// The host replaces 100 + 300 tokens with a summary of 50, and two messages of 100 follow. Reading costs 1 and writing 10.
// The first request writes 100. The summary's reads those and writes 300, and the last request writes 150.
func TestTheHostsOwnCompactionIsCharged(t *testing.T) {
	message := func(role transcript.Role, word string, tokens int) transcript.Message {
		return transcript.Message{Role: role, Text: strings.Repeat(word, tokens)}
	}
	conversations := window.Conversations(&transcript.Transcript{Stretches: []transcript.Stretch{
		{Messages: []transcript.Message{message(transcript.User, " cat", 100), message(transcript.Assistant, " cat", 300)}},
		{Opening: &transcript.Compaction{Kept: 1}, Messages: []transcript.Message{
			message(transcript.User, " dog", 50), message(transcript.User, " cat", 100), message(transcript.Assistant, " cat", 100),
		}},
	}})
	require.Len(t, conversations, 1)
	opts := window.Options{Window: 10_000, Prices: window.Prices{Read: 1e6, Write: 10e6}}
	replay := window.AsLogged(conversations[0], opts, &estimator.Meter{})

	require.Len(t, replay.Rounds, 1)
	round := replay.Rounds[0]
	assert.Equal(t, []int{2, 400, 50}, []int{round.Position, round.Before, round.After})
	assert.Equal(t, 4, replay.Length())
	costs := []float64{replay.CostAt(1).Warm, replay.CostAt(2).Warm, replay.CostAt(4).Warm, replay.Cost.Warm}
	assert.Equal(t, []float64{0, 4100, 5600, 5600}, costs)
}
