package logformat_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
)

// assertRefused checks that text is refused in a way that a run over a folder prints.
func assertRefused(t *testing.T, text, want string) {
	t.Helper()
	_, err := corpus.Read(strings.NewReader(text), "log")
	if assert.ErrorContains(t, err, want, "%.200s", text) {
		assert.NotErrorIs(t, err, corpus.ErrNotTranscript)
	}
}

func TestNearRelativesAreRefusedByName(t *testing.T) {
	const user = `{"role":"user","content":"go"}`
	for _, c := range []struct{ name, text string }{
		{"Amp", `{"v":3,"id":"T-1","messages":[` + user + `]}`},
		{"Amp", `{"messages":[` + user + `,{"role":"user","content":[{"type":"tool_result","toolUseID":"a","run":{"result":"text"}}]}]}`},
		{"Goose", `{"working_dir":"/p","description":"go","message_count":1}` + "\n" + user},
		{"Goose", `{"id":"1","name":"go","working_dir":"/p","conversation":[` + user + `]}`},
		{"Goose", `[` + user + `,{"role":"assistant","content":[{"type":"toolRequest","id":"a","toolCall":{}}]}]`},
		{"Qwen Code", `{"uuid":"1","parentUuid":null,"sessionId":"s","type":"user","message":{"role":"user","parts":[{"text":"go"}]}}`},
		{"iFlow", `{"uuid":"1","parentUuid":null,"sessionId":"session-0123abcd-0123-4567","type":"user","message":` + user + `}`},
		{"Vercel AI SDK", `[` + user + `,{"role":"assistant","content":[{"type":"tool-call","toolCallId":"a","toolName":"f","input":{}}]}]`},
		{"Vercel AI SDK", `[{"id":"1","role":"user","parts":[{"type":"text","text":"go"}]}]`},
		{"Vercel AI SDK", `[` + user + `,{"role":"assistant","content":"","toolInvocations":[{"toolCallId":"a"}]}]`},
		{"Gemini API", `[{"role":"user","parts":[{"text":"go"}]}]`},
		{"Gemini API", `{"contents":[{"role":"user","parts":[{"text":"go"}]}]}`},
		{"Gemini API", `{"role":"user","parts":[{"text":"go"}]}` + "\n" + `{"role":"model","parts":[{"text":"ok"}]}`},
		{"Bedrock Converse", `[{"role":"user","content":[{"text":"go"}]},{"role":"assistant","content":[{"toolUse":{"toolUseId":"a"}}]}]`},
		{"LangChain", `[{"type":"human","data":{"content":"go"}}]`},
		{"LangChain", `{"messages":[{"lc":1,"type":"constructor","kwargs":{"content":"go"}}]}`},
		{"LangChain", `[` + user + `,{"role":"assistant","content":"","tool_calls":[{"name":"f","args":{},"type":"tool_call"}]}]`},
		{"Agents SDK for JavaScript", `[` + user + `,{"type":"function_call","callId":"a","name":"f","arguments":"{}"}]`},
		{"Pi's messages", `[` + user + `,{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"f"}]}]`},
		{"Cursor", `{"role":"user","message":{"content":[{"type":"text","text":"go"}]}}`},
		{"Kiro CLI", `{"version":"v1","kind":"Prompt","data":{"content":[{"kind":"text","data":"go"}]}}`},
		{"Factory Droid", `{"type":"session_start","id":"1","title":"go"}` + "\n" + `{"type":"message","message":` + user + `}`},
		{"Continue", `{"sessionId":"s","history":[{"message":` + user + `}],"workspaceDirectory":"/p"}`},
		{"Roo Code or Kilo Code", `[{"role":"user","content":[{"type":"text","text":"go"},{"type":"text","text":"<environment_details>\n# Current Mode\n<slug>code</slug>"}]}]`},
		{"Roo Code or Kilo Code", `[` + user + `,{"role":"assistant","content":"sum","isSummary":true}]`},
		{"Antigravity", `{"step_index":0,"source":"USER_EXPLICIT","type":"USER_INPUT","content":"go"}`},
		{"Kimi CLI", `{"type":"metadata"}` + "\n" + `{"message":{"type":"TurnBegin","payload":{"user_input":"go"}}}`},
		{"Copilot Chat", `{"responderUsername":"Copilot","requests":[{"message":{"text":"go"}}]}`},
		{"Hermes Agent", `{"role":"user","tool_calls":"","tool_name":"","finish_reason":"","display_kind":"","content":"go"}`},
		{"OpenCode's parts", `{"type":"text","_role":"user","text":"go"}`},
		{"stream-json", `{"type":"system","subtype":"init","session_id":"s"}` + "\n" + `{"type":"user","message":` + user + `}`},
		{"codex exec --json", `{"type":"thread.started","thread_id":"1"}`},
	} {
		assertRefused(t, c.text, c.name)
		assertRefused(t, pretty(t, c.text), c.name)
		assertRefused(t, strings.Replace(c.text, `"go`, `"`+strings.Repeat("x", 200_000), 1), c.name)
	}
	assertRefused(t, "\n# aider chat started at 2026-01-02 03:04:05\n", "Aider")
}

func TestAnUnknownDialectIsRefusedWithWhatIsUnknown(t *testing.T) {
	for message, want := range map[string]string{
		`{"role":"assistant","content":[{"type":"action","name":"f"}]}`:                             `a block of type "action"`,
		`{"role":"assistant","content":[{"invoke":"f"}]}`:                                           "a block without a type",
		`{"role":"assistant","content":"","toolCalls":[{"id":"a"}]}`:                                `the member "toolCalls"`,
		`{"role":"assistant","content":"","tool_calls":[{"name":"f"}]}`:                             `a call without a "function"`,
		`{"role":"assistant","content":[{"type":"tool_use","tool":"f"}]}`:                           `a "tool_use" block without a "name"`,
		`{"role":"user","content":[{"type":"tool_result","id":"a"}]}`:                               `a "tool_result" block without a "tool_use_id"`,
		`{"role":"tool","content":[{"type":"tool_output"}]}`:                                        `a block of type "tool_output"`,
		`{"role":"tool","content":"text"}`:                                                          "results of tools, and no calls",
		`{"role":"USER","content":"ok"}`:                                                            `the role "USER"`,
		`{"role":"gpt","content":"ok"}`:                                                             `the role "gpt"`,
		`{"type":"tool_start","name":"f"}`:                                                          `an item of type "tool_start"`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":{"rows":1}}]}`: `a "tool_result" block whose content is neither`,
	} {
		const first = `{"role":"user","content":"go"}`
		want = "log:2: the conversation is in a form that jevbench does not read: it has " + want
		assertRefused(t, "["+first+",\n"+message+"]", want)
		assertRefused(t, first+"\n"+message, want)
	}
	assertRefused(t, `[{"role":"user","text":"go"},{"role":"assistant","text":"","toolCalls":[{}]}]`, `the member "toolCalls"`)
}

func TestARefusedConversationLeavesTheOthers(t *testing.T) {
	const chat = `{"messages":[{"role":"user","content":"go"}]}` + "\n"
	file := read(t, `{"messages":[{"role":"user","content":[{"type":"new"}]}]}`+"\n", chat)
	assert.Equal(t, "go", outline(file))
	assert.Regexp(t, `^log:1: .* "new"$`, strings.Join(warnings(file), " "))
}

func TestOtherDataIsNoTranscript(t *testing.T) {
	for _, text := range []string{
		`[{"role":"admin","content":"all pages"}]`,
		`{"role":"admin","content":"all pages"}` + "\n" + `{"role":"guest","content":"none"}`,
		`{"uuid":"1","parentUuid":null,"name":"a folder"}` + "\n" + `{"uuid":"2","parentUuid":"1","name":"a file"}`,
		`{"input":"2+2","output":"4"}` + "\n" + `{"input":"3+3","output":"6"}`,
		`{"examples":[` + "\n" + `{"role":"user","content":"go"}` + "\n]}",
		// These lie beside a task of Cline's.
		`[{"ts":1,"type":"say","say":"text","text":"go"}]`,
		`[[1,[0,[[0,[[1,"text",["note"],[]]]]]]]]`,
		`{"files_in_context":[],"model_usage":[]}`,
	} {
		_, err := corpus.Read(strings.NewReader(text), "log")
		assert.ErrorIs(t, err, corpus.ErrNotTranscript, text)
	}
}

func TestALogIsKnownThoughItsFirstRecordsShowNothing(t *testing.T) {
	long := `{"type":"summary","summary":"` + strings.Repeat("x", 200_000) + `"}` + "\n"
	many := strings.Repeat(`{"type":"file-history-snapshot"}`+"\n", 5000)
	for _, opening := range []string{long, many, long + many} {
		file := read(t, opening, sampleLog)
		assert.Equal(t, "claude-code", file.Format)
		assert.Equal(t, 1, file.ToolCalls())
	}
	file := read(t, `{"title":"a chat"}`+"\n", `{"role":"user","content":"go"}`+"\n")
	assert.Equal(t, "go", outline(file))
	file = read(t, `[{"role":"_note","content":"a chat"}, {"role":"user","content":"go"}]`)
	assert.Equal(t, "go", outline(file))
}

func TestALogSavedAsAnArrayIsRefusedWithTheRemedy(t *testing.T) {
	assertRefused(t, "["+copilotStart+","+copilotPrompt+"]", "put each on a line of its own")
}

func TestArchivesAreRefused(t *testing.T) {
	logs := fstest.MapFS{"a.jsonl": {Data: []byte(sampleLog)}, "b.jsonl": {Data: []byte(sampleLog)}}
	archived := func(w interface {
		AddFS(fs.FS) error
		Close() error
	}) {
		require.NoError(t, w.AddFS(logs))
		require.NoError(t, w.Close())
	}
	var tarred, zipped bytes.Buffer
	archived(tar.NewWriter(&tarred))
	archived(zip.NewWriter(&zipped))
	packed := asSaved(t, tarred.String())
	for _, text := range []string{tarred.String(), packed["gzip"], packed["zstd"]} {
		assertRefused(t, text, "log: it is a tar archive; unpack it")
	}
	assertRefused(t, zipped.String(), "log: it is a zip archive; unpack it")
}
