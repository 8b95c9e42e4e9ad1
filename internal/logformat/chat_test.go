package logformat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/transcript"
)

func TestResponsesItemsArePaired(t *testing.T) {
	file := readFault(t, "responses-items.json")
	assert.Equal(t, "openai-responses", file.Format)
	assert.Equal(t, `list shell{"command":"ls"} <go.mod done`, outline(file))
	assert.Len(t, transcript.Calls(file.Stretches[0].Messages, 0), 1)
}

func TestResponsesWhoseHistoryIsElsewhereAreDoubted(t *testing.T) {
	const prompt = `{"role":"user","content":[{"type":"input_text","text":"go"}]}`
	assert.Empty(t, read(t, `{"previous_response_id":null,"input":[`+prompt+`]}`).Stretches[0].Doubts)
	assert.Equal(t,
		[]transcript.Doubt{{Line: 1, Reason: "the request continues an earlier response, which the file does not have"}},
		read(t, `{"previous_response_id":"r","input":[`+prompt+`]}`).Stretches[0].Doubts)
	assert.Equal(t,
		[]transcript.Doubt{{At: 1, Line: 2, Reason: "the list refers to an item that only the provider has"}},
		read(t, prompt+"\n", `{"type":"item_reference","id":"a"}`).Stretches[0].Doubts)
}

func TestMistralVibeOpensWithItsSummary(t *testing.T) {
	file := read(t, `{"role":"user","content":"<compaction_summary>s","injected":true}`+"\n", `{"role":"user","content":"go"}`)
	assert.Equal(t, "| summary:<compaction_summary>s / go", outline(file))
}

func TestATIFHasItsSessionID(t *testing.T) {
	file := read(t, `{"schema_version":"ATIF-v1.7","session_id":"s","steps":[{"source":"user","message":"go"}]}`)
	assert.Equal(t, "s", file.Session)
}
