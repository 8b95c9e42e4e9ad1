package logformat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/transcript"
)

func TestClineResultsGivenAsTextArePaired(t *testing.T) {
	file := readFault(t, "cline-text-results.json")
	assert.Equal(t, "cline", file.Format)
	calls := transcript.Calls(file.Stretches[0].Messages, 0)
	require.Len(t, calls, 8)
	for i, call := range calls {
		assert.Equal(t, transcript.Shell, call.Use.Kind)
		assert.Contains(t, call.Result.Text, fmt.Sprintf("[execute_command for 'go test ./p%d'] Result:", i))
	}
}

// readClineFolder writes files to a folder named "17", and returns the only one that is a transcript.
func readClineFolder(t *testing.T, files map[string]string) *corpus.File {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "17")
	require.NoError(t, os.Mkdir(folder, 0o700))
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	sources, err := corpus.Find([]string{folder}, nil)
	require.NoError(t, err)
	var usable []*corpus.File
	for _, source := range sources {
		if file, err := source.Read(); err == nil && file.Usable() == nil {
			usable = append(usable, file)
		}
	}
	require.Len(t, usable, 1)
	return usable[0]
}

// clineTask returns a task that calls each of tools, in its text, and then says "done".
func clineTask(tools ...string) string {
	entries := []string{`{"role":"user","content":"<task>go</task>"}`}
	for i, tool := range tools {
		entries = append(entries,
			fmt.Sprintf(`{"role":"assistant","content":"<%s></%[1]s>"}`, tool),
			fmt.Sprintf(`{"role":"user","content":"[%s] Result:\n%d"}`, tool, i))
	}
	return "[" + strings.Join(entries, ",\n") + ",\n" + `{"role":"assistant","content":"done"}]`
}

// clineNotices returns the ui_messages.json of a task whose requests had these deleted ranges. Request n has
// 100n tokens, and starts at the time 10n. As in Cline, the notice of its start still has the range of the one before.
func clineNotices(ranges ...string) string {
	const notice = `{"ts":%d,"type":"say","say":%q,"text":%q,"conversationHistoryIndex":%d,"conversationHistoryDeletedRange":%s}`
	var notices []string
	before := "null"
	for i, deleted := range ranges {
		start := 10 * (i + 1)
		usage := fmt.Sprintf(`{"tokensIn":10,"cacheWrites":20,"cacheReads":%d}`, 100*(i+1)-30)
		notices = append(notices,
			fmt.Sprintf(notice, start, "api_req_started", usage, 2*i-1, before),
			fmt.Sprintf(notice, start+1, "checkpoint_created", "", 2*i, before),
			fmt.Sprintf(notice, start+3, "text", "", 2*i, deleted))
		before = deleted
	}
	return "[" + strings.Join(notices, ",") + "]"
}

// shortOutline leaves out the headings of Cline's results.
func shortOutline(file *corpus.File) string {
	return strings.NewReplacer("[read_file] Result:~", "", "[list_files] Result:~", "").Replace(outline(file))
}

func TestClineTruncationIsReadFromTheFilesBesideTheTask(t *testing.T) {
	file := readClineFolder(t, map[string]string{
		"api_conversation_history.json": clineTask("read_file", "list_files", "read_file"),
		"ui_messages.json":              clineNotices("null", "null", "null", "[2,3]"),
		"context_history.json":          `[[1,[0,[[0,[[42,"text",["cut"],[]]]]]]]]`,
	})
	assert.Equal(t, "<task>go</task> read{} <0 search{} <1 read{} <2 | <task>go</task> cut host:1 read{} <2 / done", shortOutline(file))
	assert.Equal(t, []int{100, 200, 300}, requestSizes(file.Stretches[0]))
	assert.Equal(t, transcript.Compaction{Kept: 5, FilesLogged: true, TokensBefore: 300, NextPromptTokens: 400}, *file.Stretches[1].Opening)
	assert.Equal(t, "17", file.Session)
}

func TestClineMayOnlyBlankAnOutdatedReading(t *testing.T) {
	file := readClineFolder(t, map[string]string{
		"api_conversation_history.json": clineTask("read_file", "read_file"),
		"ui_messages.json":              clineNotices("null", "null", "null"),
		"context_history.json":          `[[2,[2,[[0,[[32,"text",["[read_file] Result:\nblank"],[]]]]]]]]`,
	})
	assert.Equal(t, "<task>go</task> read{} <0 read{} <1 | <task>go</task> read{} <blank read{} <1 / done", shortOutline(file))
}

func TestClineSummaryIsNoPartOfThePast(t *testing.T) {
	files := map[string]string{
		"api_conversation_history.json": clineTask("read_file", "summarize_task"),
		"ui_messages.json":              clineNotices("null", "null", "[2,3]"),
		"context_history.json":          `[[0,[0,[[0,[[25,"text",["on"],[]]]]]]],[1,[0,[[0,[[25,"text",["cut"],[]]]]]]]]`,
	}
	file := readClineFolder(t, files)
	assert.Equal(t, "<task>go</task> read{} <0 | host:on cut summary:[summarize_task] Result:~1 / done", shortOutline(file))
	assert.Empty(t, file.Stretches[0].Doubts)

	files["context_history.json"] = "[[0]]"
	doubts := readClineFolder(t, files).Stretches[0].Doubts
	require.Len(t, doubts, 1)
	assert.Equal(t, transcript.Doubt{Line: 1, Reason: "context_history.json, which says how Cline shortened its history, cannot be read"}, doubts[0])

	doubts = read(t, files["api_conversation_history.json"]).Stretches[0].Doubts
	require.Len(t, doubts, 1)
	assert.Equal(t, 4, doubts[0].Line)
	assert.Contains(t, doubts[0].Reason, "ui_messages.json")
}

func TestClineTaskHasItsSizesAndFolder(t *testing.T) {
	file := read(t, `[{"role":"user","content":"<environment_details>\n# Current Working Directory (/p) Files\n"},`,
		`{"role":"assistant","content":"ok","modelInfo":{"modelId":"m"},"metrics":{"tokens":{"prompt":10,"cached":90}}}]`)
	assert.Equal(t, []transcript.Request{{At: 1, Line: 1, Tokens: 100, Model: "m"}}, file.Stretches[0].Requests)
	assert.Equal(t, "/p", file.Project)
}

func TestClineSessionTakesItsCompactionFromTheFileBesideIt(t *testing.T) {
	file := readClineFolder(t, map[string]string{
		"x.messages.json": `{"version":1,"agent":"subagent","sessionId":"s__x","messages":[
			{"role":"user","content":"<user_input mode=\"act\">go</user_input>"},
			{"role":"assistant","content":"one","metrics":{"inputTokens":900,"cacheReadTokens":800}},
			{"role":"user","content":"more"},
			{"role":"assistant","content":"two","metrics":{"inputTokens":300}}]}`,
		"x.compaction.json": `{"version":1,"source_message_count":3,"messages":[
			{"role":"user","content":"sum","metadata":{"kind":"compaction_summary"}},{"role":"user","content":"more"}]}`,
	})
	assert.Equal(t, "go one more | summary:sum more / two", outline(file))
	assert.Equal(t, []int{900}, requestSizes(file.Stretches[0]))
	assert.Equal(t, []int{300}, requestSizes(file.Stretches[1]))
	assert.Equal(t, []string{"s__x", "s"}, []string{file.Session, file.Parent})
}

func TestClineSessionSendsOnlyTheEndsOfALongResult(t *testing.T) {
	// The lengths are those of a request that Cline 3.0.76 made.
	long := strings.Repeat("a", 20_000) + strings.Repeat("b", 15_007)
	file := read(t, `{"version":1,"agent":"lead","sessionId":"s","messages":[`,
		`{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"run_commands"}]},`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":[{"result":"`+long+`"}]}]}]}`)
	want := `[{"result":"` + strings.Repeat("a", 3983) + `\n\n...[truncated 27041 chars]...\n\n` + strings.Repeat("b", 3983) + `"}]`
	assert.Equal(t, want, file.Stretches[0].Messages[1].Results[0].Text)
}

func FuzzClineHistory(f *testing.F) {
	f.Add(clineNotices("null", "null", "[2,3]", "[2,5]"), `[[1,[0,[[0,[[25,"text",["cut"],[]]]]]]]]`)
	f.Fuzz(func(t *testing.T, notices, edits string) {
		file := readClineFolder(t, map[string]string{
			"api_conversation_history.json": clineTask("read_file", "summarize_task", "list_files"),
			"ui_messages.json":              notices,
			"context_history.json":          edits,
		})
		last := file.Stretches[len(file.Stretches)-1].Messages
		assert.Equal(t, "done", last[len(last)-1].Text)
	})
}
