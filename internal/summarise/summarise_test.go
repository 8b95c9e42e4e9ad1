package summarise_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/chat"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/summarise"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

func TestTopUpAddsTheNewestCallsThatFit(t *testing.T) {
	// Each call has 5 tokens of input, and 7 for each line of its result.
	a, b := Shell("a", "ls", Filler(10)), Shell("b", "ls", Filler(20))
	c, d := Shell("c", "ls", Filler(100)), Shell("d", "ls", Filler(10))
	past := strategy.NewPast(Join(Prompt("go"), a, b, c, d, Chat()), &estimator.Meter{})
	summary := Summary("So far.")
	marker := Messages{{Role: transcript.User, Text: "[earlier conversation removed]", Origin: transcript.Host}}

	for name, test := range map[string]struct {
		topUp summarise.TopUp
		want  strategy.Result
	}{
		"a summary":        {summarise.TopUp{Base: summary, Tokens: 240}, strategy.Result{Messages: Join(summary, b, d)}},
		"a call kept":      {summarise.TopUp{Base: Join(summary, d), Tokens: 240}, strategy.Result{Messages: Join(summary, b, d)}},
		"no summary":       {summarise.TopUp{Tokens: 100}, strategy.Result{Messages: Join(marker, d)}},
		"too small a size": {summarise.TopUp{Base: summary, Tokens: 1}, strategy.Result{Outcome: strategy.Infeasible}},
	} {
		result, err := test.topUp.Compact(t.Context(), past)
		require.NoError(t, err)
		assert.Equal(t, test.want, *result, name)
	}
}

// A scriptedModel notes its prompt, and always gives the same reply.
type scriptedModel struct{ prompt chat.Prompt }

func (m *scriptedModel) Complete(_ context.Context, prompt chat.Prompt) (*chat.Reply, error) {
	m.prompt = prompt
	return &chat.Reply{Text: " So far.\n", LatencyMs: 1500}, nil
}

func TestSummariseReplacesThePastWithTheReply(t *testing.T) {
	past := strategy.NewPast(Join(Prompt("go"), Shell("a", "ls", "one.go")), &estimator.Meter{})
	model := &scriptedModel{}
	result, err := summarise.Summarise(model).Compact(t.Context(), past)
	require.NoError(t, err)

	assert.Equal(t, Summary("So far."), result.Messages)
	assert.Equal(t, 1500*time.Millisecond, *result.Timing.Asker)
	assert.Contains(t, model.prompt.Text, "<session>\n=== user ===\ngo\n=== call of Bash ===\nls\n=== result of Bash ===\none.go\n</session>")
	assert.Error(t, model.prompt.Check(" \n"), "an empty summary is refused")
}
