package logformat_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/transcript"
)

// readFolder writes files to a new folder, and reads the one that is named last.
func readFolder(t *testing.T, namesAndTexts ...string) *corpus.File {
	t.Helper()
	root := t.TempDir()
	path := ""
	for i := 0; i < len(namesAndTexts); i += 2 {
		path = filepath.Join(root, namesAndTexts[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(namesAndTexts[i+1]), 0o600))
	}
	sources, err := corpus.Find([]string{path}, nil)
	require.NoError(t, err)
	file, err := sources[0].Read()
	require.NoError(t, err)
	return file
}

func apiError(uuid, parent string) string {
	return record("system", uuid, parent, `"subtype":"api_error"`)
}

func TestALateRecordIsNoRewind(t *testing.T) {
	turn := prompt("1", "", "go") + call("2", "1", "m", "a") + result("3", "2", "a", "x") + say("4", "3", "n", "done")
	for name, test := range map[string]struct{ log, want string }{
		"errors that are written when the turn ends": {
			turn + apiError("e", "1") + apiError("f", "e") + prompt("5", "f", "on"), "go >a a=x done on",
		},
		"a result that comes after a later reply": {
			prompt("1", "", "go") + call("2", "1", "m", "a") + say("3", "2", "n", "waiting") + result("4", "2", "a", "x") + say("5", "4", "o", "done"),
			"go >a waiting a=x done",
		},
		"an error after a real rewind": {
			turn + prompt("5", "4", "wrong") + say("6", "5", "o", "no") + prompt("7", "4", "right") + say("8", "7", "p", "yes") + apiError("e", "7") + prompt("9", "e", "on"),
			"go >a a=x done right yes on",
		},
		"a result while another writer works on its own branch": {
			turn + prompt("5", "4", "ours") + call("6", "5", "o", "b") + prompt("7", "4", "theirs") + result("8", "6", "b", "y"),
			"go >a a=x done ours >b b=y",
		},
		"a rewind to the start, with a command": {turn + prompt("5", "", "<command-name>/plan"), "<command-name>/plan"},
	} {
		assert.Equal(t, test.want, sketch(read(t, test.log).Stretches[0].Messages), name)
	}
}

func TestAReplacedResultIsItsReplacement(t *testing.T) {
	file := readFault(t, "claude-content-replacement.jsonl")
	result := transcript.Calls(file.Stretches[0].Messages, 0)[0].Result.Text
	assert.Equal(t, "<persisted-output>\nSaved to a file.\n</persisted-output>", result)
	assert.Len(t, result, 55)
	assert.Empty(t, file.Unknown())
}

func kept(stretch *transcript.Stretch) string { return sketch(stretch.Messages[:stretch.Inherited()]) }

func TestATailCanBeKeptTwice(t *testing.T) {
	file := readFault(t, "claude-tail-kept-twice.jsonl")
	assert.Equal(t, "Second summary. >toolu_s13 toolu_s13=granted lease 7c41e9ab02 Taken. Short step. Stepped.", kept(&file.Stretches[2]))
}

func TestASummaryFromAPointFollowsWhatWasKept(t *testing.T) {
	file := readFault(t, "claude-summarize-from-here.jsonl")
	assert.Equal(t, "Take a lease. >toolu_s11 toolu_s11=granted lease 7c41e9ab02 Taken. The exploring found nothing.", kept(&file.Stretches[1]))
}

func TestAForkWritesOutTheKeptTail(t *testing.T) {
	file := read(t, boundary(`{"preservedMessages":{"anchorUuid":"s","uuids":["2","3"]}}`), summary,
		call("2", "s", "m", "a"), result("3", "2", "a", "x"), say("4", "3", "n", "on"))
	assert.Equal(t, "summary >a a=x", kept(&file.Stretches[0]))
	assert.Zero(t, file.ToolCalls())
}

func TestARequestIsItsFirstPass(t *testing.T) {
	assert.Equal(t, 20_002, readFault(t, "claude-advisor-usage.jsonl").FirstPromptTokens)
}

func TestAWholeRecordAfterATornOneIsRead(t *testing.T) {
	file := readFault(t, "claude-torn-line.jsonl")
	require.Len(t, file.Stretches[0].Messages, 7)
	assert.Equal(t, "Never touch OPS-4417.", file.Stretches[0].Messages[3].Text)
	assert.Equal(t, 1, file.BadLines)

	linked := func(line string) string { return with(line, `"isSidechain":false`) }
	torn := linked(say("2", "1", "m", `a "quoted" {brace} \`))
	next := linked(prompt("3", "1", `on "}{" \`))
	for length := 1; length < len(torn)-1; length++ {
		file := read(t, prompt("1", "", "go"), torn[:length], next)
		assert.Equal(t, `go on "}{" \`, sketch(file.Stretches[0].Messages), torn[:length])

		// With nothing after it, no part of the torn record passes for a whole one.
		file = read(t, prompt("1", "", "go"), torn[:length])
		assert.Equal(t, "go", sketch(file.Stretches[0].Messages))
		assert.Empty(t, file.Unknown(), torn[:length])
	}
}

func TestTheHostsOwnRequestsAreNoSession(t *testing.T) {
	file := read(t, with(prompt("1", "", "Summarise."), `"agentId":"model-calls","isSidechain":true`))
	assert.ErrorIs(t, file.Usable(), corpus.ErrNoConversation)
}

func TestWhatOnlyTheUserSawIsLeftOut(t *testing.T) {
	file := read(t, prompt("1", "", "go"), with(say("2", "1", "m", "API Error"), `"isApiErrorMessage":true`), say("3", "2", "n", "refused"),
		record("system", "4", "3", `"subtype":"model_refusal_fallback","retractedMessageUuids":["3"]`),
		record("system", "5", "4", `"subtype":"local_command","content":"<local-command-stdout>"`), say("6", "5", "o", "ok"))
	assert.Equal(t, "go host:<local-command-stdout> ok", outline(file))
}

func TestAnAttachedFileIsReadAsItWasSent(t *testing.T) {
	file := read(t, prompt("1", "", "go"),
		record("attachment", "2", "1", `"attachment":{"type":"file","filename":"a.go"},"rendered":[{"content":"as sent"}]`))
	assert.Equal(t, "go host:as sent", outline(file))
}

func TestAForkedSubagentStartsFromItsParent(t *testing.T) {
	parent := with(prompt("1", "", "go"), `"sessionId":"S"`) + say("2", "1", "m", "forking") + prompt("3", "2", "later")
	child := `{"type":"fork-context-ref","parentSessionId":"S","parentLastUuid":"2"}` + "\n" +
		with(prompt("c", "", "your part"), `"sessionId":"S","isSidechain":true`)
	const childPath = "S/subagents/agent-1.jsonl"

	file := readFolder(t, "S.jsonl", parent, childPath, child)
	assert.Equal(t, "go forking your part", outline(file))
	assert.Equal(t, "S", file.Parent)
	assert.Empty(t, file.Stretches[0].Doubts)

	want := transcript.Doubt{Line: 1, Reason: "its earlier history is in another log, S.jsonl, which was not found"}
	assert.Equal(t, []transcript.Doubt{want}, readFolder(t, childPath, child).Stretches[0].Doubts)

	cutShort := prompt("2", "gone", "go")
	assert.Contains(t, doubts(readFolder(t, "S.jsonl", cutShort, childPath, child))[0], "it starts from S.jsonl, where at line 1 the log starts in the middle")
}

func TestGoingBackBehindACompactionIsDoubted(t *testing.T) {
	file := read(t, prompt("1", "", "go"), say("2", "1", "m", "ok"), boundary(`{}`), summary, say("3", "s", "n", "on"), prompt("4", "2", "back"))
	require.Len(t, file.Stretches[1].Doubts, 1)
	assert.Equal(t, 6, file.Stretches[1].Doubts[0].Line)

	before := prompt("1", "", "go") + say("2", "1", "m", "ok") + prompt("3", "2", "more") + say("4", "3", "n", "done") + boundary(`{}`) + summary
	assert.Len(t, doubts(read(t, before, prompt("5", "2", "back"))), 1)
	assert.Empty(t, doubts(read(t, before, prompt("5", "4", "on"))))
}

func TestOnlyRecordsThatMayChangeHistoryAreUnknown(t *testing.T) {
	file := read(t, prompt("1", "", "go"), `{"type":"cost-state"}`+"\n", record("system", "2", "1", `"subtype":"weather_report"`),
		strings.Repeat(`{"type":"history-edit"}`+"\n", 2), record("system", "3", "2", `"subtype":"snip_boundary"`))
	assert.Equal(t, []corpus.UnknownType{
		{Format: "claude-code", Type: "history-edit", Path: "log", Line: 4, Records: 2},
		{Format: "claude-code", Type: "system/snip_boundary", Path: "log", Line: 6, Records: 1},
	}, file.Unknown())
	assert.Equal(t, 2, file.LeftOut[logformat.UnknownPrefix+"history-edit"])
}
