package apiform_test

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/internal/apiform"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/transcript"
)

func written(t require.TestingT, form string, past Messages) string {
	data, err := json.Marshal(apiform.Write(apiform.Forms[form], past), transcript.JSONOptions)
	require.NoError(t, err)
	return string(data)
}

func read(t require.TestingT, form, reply string, past Messages) (Messages, error) {
	var raw []jsontext.Value
	require.NoError(t, json.Unmarshal([]byte(reply), &raw, transcript.JSONOptions))
	return apiform.Read(apiform.Forms[form], raw, past)
}

// interleaved has one reply whose second call is logged after the first result, and a prompt that was typed before the second result.
func interleaved() Messages {
	past := Join(Prompt("Go."), Say("Two."), Shell("a", "ls", "x"), Use("b", "Bash", "command", "pwd"), Prompt("Hurry."), Result("b", "no"))
	past[4].Continues = true
	past[6].Results[0].Status = transcript.Failed
	return past
}

func TestEachReplyIsOneMessageWithItsResultsAfterIt(t *testing.T) {
	assert.JSONEq(t, `[
		{"role": "user", "content": "Go."},
		{"role": "assistant", "content": "Two.", "tool_calls": [
			{"id": "a", "type": "function", "function": {"name": "Bash", "arguments": "{\"command\":\"ls\"}"}},
			{"id": "b", "type": "function", "function": {"name": "Bash", "arguments": "{\"command\":\"pwd\"}"}}]},
		{"role": "tool", "tool_call_id": "a", "content": "x"},
		{"role": "tool", "tool_call_id": "b", "content": "no"},
		{"role": "user", "content": "Hurry."}]`, written(t, "openai", interleaved()))
	assert.JSONEq(t, `[
		{"role": "user", "content": "Go."},
		{"role": "assistant", "content": [
			{"type": "text", "text": "Two."},
			{"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": "ls"}},
			{"type": "tool_use", "id": "b", "name": "Bash", "input": {"command": "pwd"}}]},
		{"role": "user", "content": [
			{"type": "tool_result", "tool_use_id": "a", "content": "x"},
			{"type": "tool_result", "tool_use_id": "b", "content": "no", "is_error": true}]},
		{"role": "user", "content": "Hurry."}]`, written(t, "anthropic", interleaved()))
}

func TestAnthropicsReplyIsAListEvenOfOneText(t *testing.T) {
	assert.JSONEq(t, `[{"role": "user", "content": "Go."}, {"role": "assistant", "content": [{"type": "text", "text": "Done."}]}]`,
		written(t, "anthropic", Join(Prompt("Go."), Say("Done."))))
}

func TestAnEchoIsThePast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		past := rapid.OneOf(EitherLayout(), rapid.Just(interleaved())).Draw(t, "past")
		for form := range apiform.Forms {
			echo, err := read(t, form, written(t, form, past), past)
			require.NoError(t, err)
			require.Len(t, echo, len(past))
			require.Equal(t, slices.Collect(transcript.Pieces(past)), slices.Collect(transcript.Pieces(echo)))
		}
	})
}

func TestWhatAProgramChangesIsKept(t *testing.T) {
	out, err := read(t, "openai", `[
		{"role": "system", "content": "Earlier messages are gone."},
		{"role": "assistant", "content": "", "tool_calls": [{"id": "b", "function": {"name": "Bash", "arguments": "{ \"command\": \"pwd\" }"}}]},
		{"role": "tool", "tool_call_id": "b", "content": [{"type": "text", "text": "[cleared]"}]}]`, interleaved())
	require.NoError(t, err)
	want := Join(Prompt("Earlier messages are gone."), interleaved()[4:5], interleaved()[6:])
	want[0].Origin = transcript.Host
	want[2].Results[0].Text = "[cleared]"
	assert.Equal(t, want, out)

	out, err = read(t, "anthropic", `[{"role": "user", "content": "Hurry."}, {"role": "user", "content": "Go."}]`, interleaved())
	require.NoError(t, err)
	assert.Equal(t, Join(Prompt("Hurry."), Prompt("Go.")), out, "an order of the program's own stays")
}

func TestAReplyInAnotherFormIsRefused(t *testing.T) {
	for _, c := range []struct{ form, reply, want string }{
		{"openai", written(t, "anthropic", interleaved()), `message 2: a part of type "tool_use"`},
		{"anthropic", written(t, "openai", interleaved()), `message 2: it has "tool_calls"`},
		{"openai", `[{"role": "user", "text": "Go."}]`, `message 1: it has no "content"`},
		{"openai", `[{"role": "tool", "content": "x"}]`, "the id of its call"},
		{"anthropic", `[{"role": "user", "content": [{"type": "tool_use", "id": "a", "name": "Bash", "input": {}}]}]`, "only the assistant can make a call"},
		{"openai", `[{"role": "human", "content": "x"}]`, `its role is "human"`},
		{"openai", `[{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "Bash", "arguments": "{\"a"}}]}]`, "the arguments of a call"},
	} {
		_, err := read(t, c.form, c.reply, interleaved())
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAMessageThatWasEmptiedStaysToBeFlagged(t *testing.T) {
	for form, reply := range map[string]string{"openai": `[{"role": "assistant", "content": null}]`, "anthropic": `[{"role": "assistant", "content": []}]`} {
		out, err := read(t, form, reply, interleaved())
		require.NoError(t, err)
		assert.Equal(t, Say(""), out, form)
	}
}
