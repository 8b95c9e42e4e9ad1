package logformat_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/transcript"
)

func rolloutLine(kind, payload string) string {
	return fmt.Sprintf(`{"type":%q,"payload":{%s}}`+"\n", kind, payload)
}

func rolloutHeader(id, more string) string {
	return rolloutLine("session_meta", fmt.Sprintf(`"id":%q%s`, id, more))
}

// continuing is the header of a rollout whose history starts with the first n records of another.
func continuing(id, base string, n int) string {
	return rolloutHeader(id, fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_ordinal_exclusive":%d}`, base, n))
}

func rolloutText(role, text string) string {
	return rolloutLine("response_item", fmt.Sprintf(`"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]`, role, text))
}

func rolloutTurn(prompt, reply string) string {
	return rolloutText("user", prompt) + rolloutText("assistant", reply)
}

func rolloutCount(tokens int) string {
	return rolloutLine("event_msg", fmt.Sprintf(`"type":"token_count","info":{"last_token_usage":{"input_tokens":%d,"total_tokens":%[1]d}}`, tokens))
}

func rolloutCompaction(summary string) string {
	return rolloutLine("compacted", fmt.Sprintf(`"message":%q,"replacement_history":[]`, summary))
}

func rollback(turns int) string {
	return rolloutLine("event_msg", fmt.Sprintf(`"type":"thread_rolled_back","num_turns":%d`, turns))
}

func TestARollbackUndoesACompaction(t *testing.T) {
	file := readFault(t, "codex-rollback.jsonl")
	assert.Zero(t, file.Compactions())
	assert.Equal(t, 7, file.ToolCalls())
	assert.NotContains(t, outline(file), "ROLLEDBACK")

	unreadable := read(t, rolloutHeader("a", ""), rolloutTurn("one", "1"), rolloutLine("event_msg", `"type":"thread_rolled_back","num_turns":"1"`))
	assert.Equal(t, 1, unreadable.BadLines)

	start := rolloutLine("event_msg", `"type":"task_started"`)
	first := rolloutHeader("a", "") + start + rolloutText("user", "<environment_context>") + rolloutTurn("one", "1")
	for log, want := range map[string]string{
		first + start + rolloutCompaction("sum") + rolloutTurn("two", "2") + rollback(1):                      "host:<environment_context> one 1",
		first + rolloutCompaction("sum") + start + rolloutTurn("two", "2") + rollback(1):                      "host:<environment_context> one 1 | summary:sum /",
		first + rolloutTurn("two", "2") + rollback(1) + rolloutTurn("three", "3") + rollback(9) + rollback(1): "host:<environment_context>",
	} {
		assert.Equal(t, want, outline(read(t, log)))
	}
}

func TestRolloutsThatShareAFileAreSeparate(t *testing.T) {
	file := readFault(t, "two-codex-sessions.jsonl")
	assert.Equal(t, "task A done A || task B done B", outline(file))
	assert.Equal(t, "/B", file.Sessions()[1].Project)

	// A fork copies its parent's header, and a resumed session writes its own again.
	fork := read(t, rolloutHeader("c", `,"forked_from_id":"p","source":{"subagent":{"thread_spawn":{"parent_thread_id":"p"}}}`),
		rolloutHeader("p", `,"source":"cli"`), rolloutTurn("one", "1"), rolloutHeader("c", ""), rolloutTurn("two", "2"))
	assert.Equal(t, "one 1 two 2", outline(fork))
	assert.Equal(t, []string{"c", "p"}, []string{fork.Session, fork.Parent})
}

func TestTheReplyThatWroteASummaryIsNoPartOfThePast(t *testing.T) {
	before := rolloutHeader("a", "") + rolloutTurn("go", "done") + rolloutCount(900)
	file := read(t, before, rolloutLine("response_item", `"type":"reasoning"`), rolloutText("assistant", "It is done."), rolloutCount(950),
		rolloutCompaction("Another model wrote:\nIt is done."))
	assert.Equal(t, "go done | summary:Another model wrote:~It is done. /", outline(file))
	assert.Len(t, file.Stretches[0].Requests, 1)
	assert.Equal(t, 900, file.Stretches[1].Opening.TokensBefore)

	assert.Equal(t, "go done | summary:Other words. /", outline(read(t, before, rolloutCompaction("Other words."))))
}

func TestARolloutInheritsItsBase(t *testing.T) {
	child := readFault(t, "codex-history-base/child.jsonl")
	assert.Len(t, child.Stretches[0].Messages, 11+2)
	assert.Equal(t, "Take a lease.", child.Stretches[0].Messages[0].Text)
	assert.Empty(t, child.Stretches[0].Doubts)

	const first, second = "00000000-0000-7000-8000-000000000001", "00000000-0000-7000-8000-000000000002"
	root := rolloutHeader(first, "") + rolloutTurn("one", "1") + rolloutTurn("rewound", "no")
	rewound := continuing(first, first, 3) + rolloutTurn("two", "2") + rolloutTurn("later", "no")
	fork := continuing("f", second, 6) + rolloutTurn("three", "3")
	file := readFolder(t,
		"archived_sessions/rollout-T-"+first+".jsonl", root,
		"sessions/2027/01/01/rollout-T-"+first+"_"+second+".jsonl", rewound,
		"sessions/2027/01/02/fork.jsonl", fork)
	assert.Equal(t, "one 1 two 2 three 3", outline(file))

	// Nothing before a compaction is needed, so its own base may be gone.
	compacted := continuing("b", "gone", 9) + rolloutCompaction("sum") + rolloutTurn("one", "1")
	file = readFolder(t, "b.jsonl", compacted, "c.jsonl", continuing("c", "b", 13)+rolloutTurn("two", "2"))
	assert.Equal(t, "| summary:sum / one 1 two 2", outline(file))
}

func TestARolloutWithoutItsBaseIsDoubted(t *testing.T) {
	child := continuing("c", "p", 3) + rolloutTurn("two", "2")
	for want, others := range map[string][]string{
		`its earlier history is in another log, rollout "p", which was not found`: nil,
		"p.jsonl ends before the point at which this log continues it":            {"p.jsonl", rolloutHeader("p", "")},
		"p.jsonl:2: the JSON is cut short":                                        {"p.jsonl", rolloutHeader("p", "") + "{\n" + rolloutTurn("one", "1")},
		`another log, rollout "c", which was not found`:                           {"p.jsonl", continuing("p", "c", 1) + rolloutTurn("one", "1")},
	} {
		doubts := readFolder(t, append(others, "c.jsonl", child)...).Stretches[0].Doubts
		require.Len(t, doubts, 1, want)
		assert.Contains(t, doubts[0].Reason, want)
		assert.Equal(t, transcript.Doubt{Line: 1, Reason: doubts[0].Reason}, doubts[0])
	}
}

func TestCodexBookkeepingIsKnown(t *testing.T) {
	file := read(t, rolloutHeader("a", ""), rolloutTurn("go", "ok"), rolloutLine("token_usage_record", ""), rolloutLine("response_item", `"type":"ghost_snapshot"`),
		rolloutLine("event_msg", `"type":"weather_report"`), rolloutLine("event_msg", `"type":"thread_reverted"`), rolloutLine("history_edit", ""))
	var types []string
	for _, unknown := range file.Unknown() {
		types = append(types, unknown.Type)
	}
	assert.Equal(t, []string{"event_msg/thread_reverted", "history_edit"}, types)
}

func TestAMessageFromAnotherAgentIsATurnAndNoReply(t *testing.T) {
	const text = `{"author":"/root/helper","recipient":"/root","content":"ready"}`
	start := rolloutHeader("a", "") + rolloutTurn("go", "waiting")
	for message, want := range map[string]string{
		rolloutText("assistant", text): text,
		rolloutLine("inter_agent_communication", `"author":"/root/helper","content":"ready"`): "ready",
	} {
		log := start + message + rolloutText("assistant", "thanks")
		assert.Equal(t, "go waiting host:"+want+" thanks", outline(read(t, log)))
		assert.Equal(t, "go waiting", outline(read(t, log, rollback(1))))
	}
}
