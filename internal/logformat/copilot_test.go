package logformat_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/transcript"
)

func copilotEvent(eventType, data string) string {
	return fmt.Sprintf(`{"type":%q,"data":{%s}}`+"\n", eventType, data)
}

var (
	copilotStart  = copilotEvent("session.start", `"sessionId":"s","context":{"cwd":"/p"}`)
	copilotPrompt = copilotEvent("user.message", `"content":"go"`)
	copilotReply  = copilotEvent("assistant.message", `"content":"ok"`)
)

func copilotUsage(tokens int, interaction string) string {
	return copilotEvent("session.usage_record", fmt.Sprintf(`"usage":{"model":"m","inputTokens":%d,"cacheReadTokens":5,"interactionType":%q}`, tokens, interaction))
}

func TestCopilotRequestsHaveTheirSizes(t *testing.T) {
	file := read(t, copilotStart, copilotPrompt,
		copilotUsage(900, "conversation-agent"), copilotUsage(7, "conversation-background"), copilotReply,
		copilotEvent("assistant.message", `"content":"more","chunkIndex":1`),
		copilotEvent("session.compaction_complete", `"success":true,"summaryContent":"sum","compactionTokensUsed":{"duration":1500}`),
		copilotUsage(300, "conversation-agent"), copilotReply)
	assert.Equal(t, []transcript.Request{{At: 1, Line: 5, Tokens: 900, Model: "m"}}, file.Stretches[0].Requests)
	want := transcript.Compaction{Kept: 2, FilesLogged: true, TokensBefore: 900, NextPromptTokens: 300, Duration: 1500 * time.Millisecond}
	assert.Equal(t, want, *file.Stretches[1].Opening)
}

func TestCopilotPromptTypedDuringACompactionIsKeptOnce(t *testing.T) {
	file := read(t, copilotStart, copilotPrompt, copilotEvent("session.compaction_start", ""),
		copilotEvent("user.message", `"content":"late"`),
		copilotEvent("user.message", `"content":"on","isAutopilotContinuation":true`),
		copilotEvent("session.compaction_complete", `"success":true,"summaryContent":"sum"`))
	assert.Equal(t, "go late host:on | go summary:sum late host:on /", outline(file))
}

func TestCopilotSkillIsFoundByItsHash(t *testing.T) {
	file := read(t, copilotStart, copilotPrompt, copilotEvent("skill.invoked", `"content":"skill"`),
		copilotEvent("skill.context_delivered_ref", fmt.Sprintf(`"contentId":"sha256:%x","prefix":"(","suffix":")"`, sha256.Sum256([]byte("skill")))),
		copilotEvent("session.compaction_complete", `"success":true,"summaryContent":"sum"`))
	assert.Equal(t, "go host:(skill) | go summary:sum host:skill /", outline(file))
}

func TestCopilotSessionsThatShareAFile(t *testing.T) {
	const once = `{"type":"assistant.message","id":"1","data":{"content":"once"}}` + "\n"
	file := read(t, copilotStart, copilotPrompt, once,
		copilotEvent("assistant.message", `"content":"sub","parentToolCallId":"a"`),
		copilotEvent("session.start", `"sessionId":"t"`), copilotPrompt, once,
		copilotStart, once, copilotEvent("session.context_cleared", ""), copilotReply)
	assert.Equal(t, "go once || ok || sub || go once", outline(file))
	var ids [][3]string
	for _, s := range file.Sessions() {
		ids = append(ids, [3]string{s.Session, s.Parent, s.Project})
	}
	assert.Equal(t, [][3]string{{"s", "", "/p"}, {"s", "", "/p"}, {"a", "s", "/p"}, {"t", "", ""}}, ids)
}

func TestCopilotChangesThatCannotBeRebuiltAreDoubted(t *testing.T) {
	for _, event := range []string{copilotEvent("session.truncation", ""), `{"type":"session.snapshot_rewind","ephemeral":true}` + "\n"} {
		doubts := read(t, copilotStart, copilotPrompt, event, copilotReply).Stretches[0].Doubts
		require.Len(t, doubts, 1, event)
		assert.Equal(t, []int{1, 3}, []int{doubts[0].At, doubts[0].Line})
	}
}

func TestCopilotEventsAreReadOrKnownOrCounted(t *testing.T) {
	file := read(t, copilotStart, copilotPrompt, copilotEvent("hook.start", `"content":1`), `{"type":"new.display","ephemeral":true}`+"\n",
		copilotEvent("session.handoff", `"context":"text"`), copilotEvent("user.message", `"content":1`))
	assert.Equal(t, map[string]int{logformat.UnknownPrefix + "session.handoff": 1}, file.LeftOut)
	assert.Equal(t, 1, file.BadLines)
}
