package logformat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/transcript"
)

// sdkEvent writes an event. parent is JSON, and fields starts with a comma.
func sdkEvent(kind string, id int, parent, fields string) string {
	return fmt.Sprintf(`{"kind":%q,"id":"%d","parent_id":%s,"source":"user"%s}`+"\n", kind, id, parent, fields)
}

func sdkPrompt(id int, parent, text string) string {
	return sdkEvent("MessageEvent", id, parent, fmt.Sprintf(`,"llm_message":{"role":"user","content":%q}`, text))
}

// sdkReply has its text for the id of its response.
func sdkReply(id int, parent, text string) string {
	return sdkEvent("MessageEvent", id, parent, fmt.Sprintf(`,"llm_response_id":%q,"llm_message":{"role":"assistant","content":%[1]q}`, text))
}

func sdkCondensation(id int, summary, forgotten string) string {
	return sdkEvent("Condensation", id, "null", fmt.Sprintf(`,"summary":%q,"summary_offset":1,"forgotten_event_ids":[%s]`, summary, forgotten))
}

func TestOpenHandsLeavesOutAnAbandonedBranch(t *testing.T) {
	file := readFault(t, "openhands-branch.json")
	assert.Equal(t, "go ok instead", outline(file))
	assert.Equal(t, 1, file.LeftOut[logformat.Abandoned])
}

func TestOpenHandsTree(t *testing.T) {
	start := sdkPrompt(1, "null", "go") + sdkReply(2, "null", "ok") + sdkPrompt(3, `"2"`, "on")
	for name, test := range map[string]struct{ events, want string }{
		"a new root":                   {sdkPrompt(4, `"__root__"`, "anew"), "anew"},
		"a late update is no leaf":     {sdkEvent("ConversationStateUpdateEvent", 4, `"1"`, ""), "go ok on"},
		"a rewind behind a compaction": {sdkCondensation(4, "s", `"2"`) + sdkReply(5, `"3"`, "done"), "go ok on done"},
		"an earlier summary is named":  {sdkCondensation(4, "s", `"2"`) + sdkCondensation(5, "t", `"4-summary"`), "go ok on | go summary:s on / | go summary:t on /"},
		"an earlier summary stays":     {sdkCondensation(4, "s", `"2"`) + sdkCondensation(5, "t", `"3"`), "go ok on | go summary:s on / | go summary:t summary:s /"},
	} {
		file := read(t, start, test.events)
		assert.Equal(t, test.want, outline(file), name)
		assert.Empty(t, file.Sessions()[0].Stretches[0].Doubts, name)
	}
	doubts := read(t, start, sdkReply(4, `"lost"`, "done")).Sessions()[0].Stretches[0].Doubts
	assert.Equal(t, []transcript.Doubt{{At: 3, Line: 4, Reason: "the parent of this record is not in the log"}}, doubts)
}

func TestClassicOpenHandsKeepsOneSummary(t *testing.T) {
	const condensation = `{"id":%d,"source":"agent","action":"condensation","args":{"forgotten_event_ids":[],"summary":%q,"summary_offset":1}}` + "\n"
	file := read(t, `{"id":0,"source":"user","action":"message","args":{"content":"go"}}`+"\n", fmt.Sprintf(condensation, 1, "s"), fmt.Sprintf(condensation, 2, "t"))
	assert.Equal(t, "go | go summary:s / | go summary:t /", outline(file))
}

func TestOpenHandsTextAsItIsSent(t *testing.T) {
	observed := func(kind, fields string) string {
		events := sdkEvent("ActionEvent", 1, "null", `,"tool_call_id":"a"`) + sdkEvent(kind, 2, "null", `,"tool_call_id":"a",`+fields)
		return read(t, events).Sessions()[0].Stretches[0].Messages[1].Results[0].Text
	}
	assert.Equal(t, "Action rejected: no", observed("UserRejectObservation", `"rejection_reason":"no"`))
	assert.Equal(t, "[An error occurred during execution.]\n\nno\nrule",
		observed("ObservationEvent", `"observation":{"content":"no","is_error":true,"status":4},"extended_content":"rule"`))
	assert.Equal(t, "Task ID: 7\nSubagent: s\nStatus: done\nfound",
		observed("ObservationEvent", `"observation":{"kind":"TaskObservation","content":"found","task_id":"7","subagent":"s","status":"done"}`))
	terminal := func(output, metadata string) string {
		return observed("ObservationEvent", `"observation":{"kind":"TerminalObservation","content":"`+output+`","metadata":`+metadata+"}")
	}
	assert.Equal(t, "<out>\n[Current working directory: /w]\n[Python interpreter: /py]\n[Command finished with exit code 0]",
		terminal("out", `{"prefix":"<","suffix":">","working_dir":"/w","py_interpreter_path":"/py","exit_code":0}`))
	clipped := terminal(strings.Repeat("é", 30_001), `{"exit_code":-1}`)
	assert.Equal(t, 30_000, utf8.RuneCountInString(clipped))
	assert.Regexp(t, "^é+<response clipped>[^é]+é+$", clipped)
	// The SDK's own function gives this name and line for this text.
	saved := terminal(strings.Repeat(`line\n`, 7000), `{},"full_output_save_dir":"/o"`)
	assert.Len(t, saved, 30_000)
	assert.Regexp(t, `/o/terminal_output_4caef7ef.txt .* around line 2990\)`, saved)

	fromHook := strings.Replace(sdkPrompt(2, "null", "not yet"), `"source":"user"`, `"source":"environment"`, 1)
	withSkill := sdkEvent("MessageEvent", 1, "null", `,"llm_message":{"role":"user","content":"go"},"extended_content":[{"type":"text","text":"skill"}]`)
	assert.Equal(t, "go host:skill host:not yet", outline(read(t, withSkill, fromHook)))
}

func TestOpenHandsKindsOfEvent(t *testing.T) {
	log := sdkPrompt(0, "null", "go")
	for i, kind := range []string{"HookExecutionEvent", "InterruptEvent", "ConversationErrorEvent", "FoldEvent", "ACPToolCallEvent"} {
		log += sdkEvent(kind, i+1, "null", "")
	}
	file, err := logformat.Read(strings.NewReader(log), "log")
	require.NoError(t, err)
	assert.Equal(t, []logformat.UnknownRecord{{Type: "FoldEvent", Line: 5}}, file.Unknown)
	require.Len(t, file.Sessions[0].Stretches[0].Doubts, 1)
	assert.Equal(t, 6, file.Sessions[0].Stretches[0].Doubts[0].Line)
}

func TestOpenHandsSizesAndIDs(t *testing.T) {
	const metrics = `{"token_usages":[{"response_id":"sorry","model":"m","prompt_tokens":70},{"response_id":"ok","model":"m","prompt_tokens":20}]}`
	events := []string{sdkPrompt(1, "null", "go"), sdkReply(2, `"1"`, "sorry"), sdkReply(3, `"1"`, "ok")}
	parent := t.TempDir()
	child := filepath.Join(parent, "subagents", "c")
	files := map[string]string{
		filepath.Join(parent, "base_state.json"): `{"id":"first"}`,
		filepath.Join(child, "base_state.json"):  `{"id":"second","stats":{"usage_to_metrics":{"agent":` + metrics + "}}}",
	}
	for i, event := range events {
		files[filepath.Join(child, "events", fmt.Sprintf("event-%05d-x.json", i))] = event
	}
	require.NoError(t, os.MkdirAll(filepath.Join(child, "events"), 0o700))
	for path, text := range files {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	sources, err := corpus.Find([]string{filepath.Join(child, "events")}, nil)
	require.NoError(t, err)
	file, err := sources[0].Read()
	require.NoError(t, err)
	session := file.Sessions()[0]
	assert.Equal(t, "second", session.Session)
	assert.Equal(t, "first", session.Parent)
	assert.Equal(t, []transcript.Request{{At: 1, Line: 3, Tokens: 20, Model: "m", Rewound: []int{70}}}, session.Stretches[0].Requests)

	history := strings.ReplaceAll(strings.Join(events, ","), "\n", "")
	run := read(t, `{"instance_id":"i","history":[`+history+`],"metrics":`+metrics+"}")
	assert.Equal(t, 20, run.Sessions()[0].FirstPromptTokens)
}
