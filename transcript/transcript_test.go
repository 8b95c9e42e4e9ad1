package transcript_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/transcript"
)

func TestCallsArePinnedByEitherHalf(t *testing.T) {
	messages := Join(Prompt("go"), Shell("old", "ls", "x"), Use("waiting", "Bash"), Result("stray", "?"), Shell("new", "ls", "y"))
	calls := transcript.Calls(messages, 1)
	require.Len(t, calls, 2)
	assert.Equal(t, "x", calls[0].Result.Text)
	assert.False(t, calls[0].Pinned)
	assert.True(t, calls[1].Pinned)
}

func TestTurns(t *testing.T) {
	messages := Join(
		Prompt("go"),
		Shell("a", "ls", "x"),                                   // 1-2: calls before any narration
		Say("Next."), Shell("b", "ls", "x"), Shell("c", "", ""), // 3-7: a silent reply stays in the turn
		Use("d", "Bash"), Say("Also."), Result("d", "x"), // 8-10: a reply is never divided
		Prompt("more"), Say("Done."),
	)
	assert.Equal(t, []transcript.Turn{{1, 3}, {3, 8}, {8, 11}, {12, 13}}, transcript.Turns(messages))
}

func TestContextAppliesClearingsAndHidesTheFuture(t *testing.T) {
	stretch := transcript.Stretch{
		Messages:  Join(Prompt("go"), Shell("a", "ls", "long"), Say("x"), Say("secret future")),
		Clearings: []transcript.Clearing{{At: 4, IDs: []string{"a"}, Note: "gone"}},
	}
	assert.Equal(t, "long", stretch.Context(3)[2].Results[0].Text)
	assert.Equal(t, "gone", stretch.Context(4)[2].Results[0].Text)
	assert.Equal(t, "long", stretch.Messages[2].Results[0].Text)
	assert.Equal(t, 3, cap(stretch.Context(3)))
	assert.Equal(t, 4, cap(stretch.Context(4)))
}

func TestJSONRoundTripIsVerbatim(t *testing.T) {
	const text = `[{"role":"user","text":"half \ud83d <b>","toolUses":[],"toolResults":[],"handle":7},` +
		`{"role":"assistant","text":"","toolUses":[{"tool_use_id":"a","tool":"T","input":{"z":1,"a":"\udc00"},"text":"","isError":false,"x":[]}],` +
		`"toolResults":[{"tool_use_id":"a","text":"no","isError":true,"y":null}]}]`
	var messages []transcript.Message
	require.NoError(t, json.Unmarshal([]byte(text), &messages, transcript.JSONOptions))
	again, err := json.Marshal(messages, transcript.JSONOptions)
	require.NoError(t, err)
	assert.Equal(t, text, string(again)) // The bytes must match, not only the values.
}
