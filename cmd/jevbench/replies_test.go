package main

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/jevbench/jevbench/internal/fixture"
)

// modelReplying plays a model whose every reply is a JSON object with these members.
func modelReplying(members string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{"+members+"}") }
}

// summariseOnce has the model m summarise one past of some thousands of tokens, and returns all that is printed.
func summariseOnce(t *testing.T, model http.Handler, options string, flags ...string) string {
	newService(t, model)
	writeMessages(t, Join(Prompt("go"), Shell("a", "ls", Filler(300)), Chat()))
	_, printed := attempt(t, append([]string{"run", "s.json", "--strategy", "summary:model=m" + options}, flags...)...)
	return unwrapped(printed)
}

const goodChoice = `"choices":[{"message":{"content":"Done."},"finish_reason":"stop"}]`

func TestRepliesThatAreNotWholeAreFailures(t *testing.T) {
	for members, want := range map[string]string{
		goodChoice + `,"usage":{"prompt_tokens":512}`:                                   "cut the prompt short",
		`"choices":[{"message":{"content":"So far"},"finish_reason":"content_filter"}]`: "content filter",
		`"choices":[{"message":{"content":"So far"},"finish_reason":"length"}]`:         "limit on output",
		`"choices":[{"message":{"content":"So far"},"finish_reason":"error"}]`:          "unfinished",
		`"choices":[{"message":{"content":"Sorry.","refusal":"No."}}]`:                  "refused",
		`"choices":[{"message":{"content":null}}]`:                                      "empty",
		`"choices":[{"message":{"content":"<think>Let me see"}}]`:                       "reasoning and no answer",
	} {
		printed := summariseOnce(t, modelReplying(members), "")
		assert.Contains(t, printed, want)
		assert.Contains(t, printed, "FAILED")
		_, replayed := attempt(t, "run", "s.json", "--strategy", "summary:replay=jevbench-recording.private.jsonl")
		assert.Contains(t, replayed, "failed, as recorded")
	}
}

func TestACachedPromptIsNotTakenForOneCutShort(t *testing.T) {
	for _, cached := range []string{`"prompt_tokens_details":{"cached_tokens":9000}`, `"cache_read_input_tokens":9000`} {
		printed := summariseOnce(t, modelReplying(goodChoice+`,"usage":{"prompt_tokens":3,`+cached+`}`), "")
		assert.Contains(t, printed, "Replies of m: 1 request")
	}
}

func TestReasoningIsNoPartOfASummary(t *testing.T) {
	summariseOnce(t, modelReplying(`"choices":[{"message":{"content":"<think>commit 9f31c0e</think>\nDone."}}]`), "")
	for _, model := range []string{"model=m", "replay=jevbench-recording.private.jsonl"} {
		compacted := output(t, "compact", "s.json", "--strategy", "summary:"+model)
		require.Contains(t, compacted, `"Done."`)
		assert.NotContains(t, compacted, "9f31c0e")
	}
}
