package logformat_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/transcript"
)

const geminiHeader = `{"sessionId":"s","projectHash":"p"}`

func geminiLog(t *testing.T, records ...string) *corpus.File {
	t.Helper()
	file := read(t, geminiHeader+"\n"+strings.Join(records, "\n"))
	require.Zero(t, file.BadLines)
	return file
}

func geminiText(text string) string { return fmt.Sprintf(`{"text":%q}`, text) }

func geminiFunctionCall(id string) string {
	return fmt.Sprintf(`{"functionCall":{"id":%q,"name":"run_shell_command","args":{}}}`, id)
}

func geminiFunctionResponse(id, output string) string {
	return fmt.Sprintf(`{"functionResponse":{"id":%q,"name":"run_shell_command","response":{"output":%q}}}`, id, output)
}

// geminiTurn is a message as the host writes it from its history, with no model or size.
func geminiTurn(id, kind string, parts ...string) string {
	return fmt.Sprintf(`{"id":%q,"type":%q,"content":[%s]}`, id, kind, strings.Join(parts, ","))
}

func geminiPrompt(id, text string) string { return geminiTurn(id, "user", geminiText(text)) }

// geminiReply is a reply as it came in. Each of calls is an id, and its result is that id in capitals.
func geminiReply(id, text string, tokens int, calls ...string) string {
	var logged []string
	for _, call := range calls {
		result := geminiFunctionResponse(call, strings.ToUpper(call))
		logged = append(logged, fmt.Sprintf(`{"id":%q,"name":"run_shell_command","args":{},"status":"success","result":[%s]}`, call, result))
	}
	return fmt.Sprintf(`{"id":%q,"type":"gemini","content":%q,"model":"m","tokens":{"input":%d},"toolCalls":[%s]}`, id, text, tokens, strings.Join(logged, ","))
}

// sketchRequests returns what the model was sent at each request, and last what the session ended with.
func sketchRequests(session *transcript.Transcript) (contexts []string) {
	for _, stretch := range session.Stretches {
		for _, request := range stretch.Requests {
			contexts = append(contexts, sketch(stretch.Context(request.At)))
		}
	}
	last := &session.Stretches[len(session.Stretches)-1]
	return append(contexts, sketch(last.Context(len(last.Messages))))
}

func TestGeminiKeepsTheCallsOfATail(t *testing.T) {
	session := readFault(t, "gemini-compress-tail.jsonl").Sessions()[0]
	require.Equal(t, 1, session.Compactions())
	next := session.Stretches[1]
	assert.Len(t, transcript.Calls(next.Messages[:next.Inherited()], 0), 4)
	assert.Equal(t, 6, session.ToolCalls())
}

func TestGeminiPairsParallelResultsByID(t *testing.T) {
	session := readFault(t, "gemini-parallel-results.jsonl").Sessions()[0]
	assert.Equal(t, "go >a >b a=AAAA b=BBBB", sketch(session.Stretches[0].Messages))

	// With no message for the results, each call has them all.
	both := geminiFunctionResponse("a", "AAAA") + "," + geminiText("more") + "," + geminiFunctionResponse("b", "BBBB")
	file := geminiLog(t, `{"id":"1","type":"gemini","toolCalls":[{"id":"a","result":[`+both+`]},{"id":"b","result":[`+both+`]}]}`)
	assert.Equal(t, ">a >b a=AAAA\nmore b=BBBB", sketch(file.Sessions()[0].Stretches[0].Messages))
}

func TestGeminiExitCodes(t *testing.T) {
	for output, failed := range map[string]bool{
		"Output: no\nExit Code: 1": true,
		"<untrusted_context>\nOutput: no\nExit Code: 127\nProcess Group PGID: 4\n</untrusted_context>":              true,
		"Command: x\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)":              true,
		"Command: x\nOutput: a log with\nExit Code: 2\nError: (none)\nExit Code: 0\nSignal: (none)":                 false,
		"<untrusted_context>\nOutput: a log with\nExit Code: 1\nin it\nProcess Group PGID: 4\n</untrusted_context>": false,
	} {
		file := geminiLog(t, geminiReply("1", "", 9, "a"), geminiTurn("2", "user", geminiFunctionResponse("a", output)))
		assert.Equal(t, failed, file.Sessions()[0].Stretches[0].Messages[1].Results[0].Status == transcript.Failed, output)
	}
	shown := strings.Replace(geminiFunctionResponse("a", "notes\nExit Code: 1"), "run_shell_command", "read_file", 1)
	assert.NotContains(t, outline(geminiLog(t, geminiReply("1", "", 9, "a"), geminiTurn("2", "user", shown))), "<!")
}

func TestGeminiHistoryChanges(t *testing.T) {
	start := []string{
		geminiPrompt("1", "go"), geminiReply("2", "", 10, "a"), geminiTurn("3", "user", geminiFunctionResponse("a", "A")), geminiReply("4", "ok", 20),
	}
	copies := []string{
		geminiPrompt("11", "go"), geminiTurn("12", "gemini", geminiFunctionCall("a")),
		geminiTurn("13", "user", geminiFunctionResponse("a", "short")), geminiTurn("14", "gemini", geminiText("ok")),
	}
	for name, test := range map[string]struct {
		records []string
		want    string
		edits   int
	}{
		"a resume writes the same history another way": {
			[]string{`{"$set":{"sessionId":"s"}}`, `{"$patch":{"updates":[{"id":"2","content":[` + geminiFunctionCall("a") + `]},{"id":"4","content":[{"text":"ok"}]}]}}`},
			"go >a a=A ok", 0,
		},
		"a result is masked": {
			[]string{`{"$patch":{"updates":[{"id":"3","content":[` + geminiFunctionResponse("a", "short") + `]}]}}`}, "go >a a=short ok", 1,
		},
		"a patch of one message": {[]string{`{"$patch":{"id":"1","content":"went"}}`}, "went >a a=A ok", 1},
		"a call is removed":      {[]string{`{"$patch":{"removeIds":["2","3","absent"]}}`}, "go ok", 1},
		"a notice is removed":    {[]string{`{"id":"n","type":"info","content":"hello"}`, `{"$patch":{"removeIds":["n"]}}`}, "go >a a=A ok", 0},
		"a message is put first": {
			[]string{geminiPrompt("0", "context"), `{"$patch":{"orderIds":["0","1","2","3","4"]}}`}, "context go >a a=A ok", 1,
		},
		"what is not ordered stays first": {[]string{`{"$patch":{"orderIds":["1","4"]}}`}, ">a a=A go ok", 1},
		"copies under fresh ids, by a patch": {
			append(copies[:4:4], `{"$patch":{"removeIds":["1","2","3","4"]}}`), "go >a a=short ok", 1,
		},
		"copies under fresh ids, by a list": {
			append(copies[:4:4], `{"$set":{"messages":[`+strings.Join(copies, ",")+`]}}`), "go >a a=short ok", 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := geminiLog(t, strings.Join(start, "\n"), strings.Join(test.records, "\n"), geminiPrompt("5", "on"), geminiReply("6", "done", 30))
			session := file.Sessions()[0]
			assert.Equal(t, []string{"go", "go >a a=A", test.want + " on", test.want + " on done"}, sketchRequests(session))
			assert.Len(t, session.Stretches[0].Clearings, test.edits)
			assert.Equal(t, 1, session.ToolCalls())
			assert.Empty(t, file.LeftOut)
		})
	}
}

func TestGeminiResultsThatAreOnlyLoggedWithTheirCalls(t *testing.T) {
	start := geminiPrompt("1", "go") + "\n" + geminiReply("2", "", 10, "a") + "\n" + geminiReply("3", "ok", 20)
	resumed := geminiLog(t, start, geminiTurn("2_response", "user", geminiFunctionResponse("a", "A")), `{"$patch":{"orderIds":["1","2","2_response","3"]}}`)
	assert.Equal(t, []string{"go", "go >a a=A", "go >a a=A ok"}, sketchRequests(resumed.Sessions()[0]))
	assert.Empty(t, resumed.Sessions()[0].Stretches[0].Clearings)

	patched := geminiLog(t, start, `{"$patch":{"updates":[{"id":"2","toolCalls":[{"id":"a","result":"short"}]}]}}`)
	assert.Equal(t, []string{"go", "go >a a=A", "go >a a=short ok"}, sketchRequests(patched.Sessions()[0]))
}

func TestGeminiCompactions(t *testing.T) {
	const snapshot = "<state_snapshot>s</state_snapshot>"
	// The host compacts after a call, and before it adds the result to its history.
	compacted := strings.Join([]string{
		geminiPrompt("1", "go"), geminiReply("2", "ok", 10), geminiPrompt("3", "on"), geminiReply("4", "", 90, "a"),
		geminiPrompt("5", snapshot), geminiTurn("6", "gemini", geminiText("Yes.")), geminiPrompt("7", "on"), geminiTurn("8", "gemini", geminiFunctionCall("a")),
		`{"$patch":{"removeIds":["1","2","3","4"]}}`,
		geminiTurn("9", "user", geminiFunctionResponse("a", "A")), geminiReply("10", "done", 40),
	}, "\n")
	const before, kept = "go ok on shell{} | ", "summary:" + snapshot + " Yes. on shell{} /"

	file := geminiLog(t, compacted)
	assert.Equal(t, before+kept+" <A done", outline(file))
	assert.Equal(t, &transcript.Compaction{Kept: 4, FilesLogged: true, TokensBefore: 90, NextPromptTokens: 40}, file.Sessions()[0].Stretches[1].Opening)

	t.Run("a second one with the same summary", func(t *testing.T) {
		again := geminiLog(t, compacted, geminiPrompt("11", snapshot), geminiTurn("12", "gemini", geminiText("Yes.")),
			`{"$patch":{"removeIds":["5","6","7","8","9","10"]}}`)
		assert.Equal(t, before+kept+" <A done | summary:"+snapshot+" Yes. /", outline(again))
	})
	t.Run("a copy of the snapshot is none", func(t *testing.T) {
		copied := geminiLog(t, compacted, geminiPrompt("11", snapshot), `{"$patch":{"removeIds":["5"],"orderIds":["11","6","7","8","9","10"]}}`)
		assert.Equal(t, outline(file), outline(copied))
	})
	t.Run("a rewind into the tail", func(t *testing.T) {
		session := geminiLog(t, compacted, `{"$rewindTo":"7"}`, geminiPrompt("11", "other"), geminiReply("12", "fine", 30)).Sessions()[0]
		assert.Equal(t, []string{"go", "go ok on", snapshot + " Yes. other", snapshot + " Yes. other fine"}, sketchRequests(session))
		assert.Equal(t, 4, session.Stretches[1].Inherited())
	})
	t.Run("a rewind of the snapshot", func(t *testing.T) {
		rewound := geminiLog(t, compacted, `{"$rewindTo":"5"}`, geminiPrompt("11", "other"))
		assert.Equal(t, before+"other", outline(rewound))
		assert.Zero(t, rewound.Sessions()[0].Compactions())
	})
}

func TestGeminiRewinds(t *testing.T) {
	start := strings.Join([]string{geminiPrompt("1", "go"), geminiReply("2", "ok", 10), geminiPrompt("3", "oops"), geminiReply("4", "sorry", 70)}, "\n")
	for _, rewind := range []string{
		`{"$rewindTo":"3"}`,
		`{"$patch":{"removeIds":["3","4"]}}`,
		`{"$set":{"messages":[` + geminiPrompt("1", "go") + "," + geminiReply("2", "ok", 10) + `]}}`,
	} {
		file := geminiLog(t, start, rewind, geminiPrompt("5", "on"), geminiReply("6", "", 20), geminiReply("6", "done", 20))
		assert.Equal(t, "go ok on done", outline(file))
		assert.Equal(t, map[string]int{logformat.Abandoned: 2}, file.LeftOut)
		want := []transcript.Request{{At: 1, Line: 3, Tokens: 10, Model: "m"}, {At: 3, Line: 8, Tokens: 20, Model: "m", Rewound: []int{70}}}
		assert.Equal(t, want, file.Sessions()[0].Stretches[0].Requests)
	}
}

func TestGeminiHostText(t *testing.T) {
	file := geminiLog(t,
		geminiTurn("1", "user", geminiText("<session_context>c</session_context>"), geminiText("see @a")),
		geminiTurn("2", "user", geminiText("and @b"), geminiText("\n--- Content from referenced files ---"), geminiText("text of b")),
		geminiTurn("3", "gemini", geminiText("[The previous response was interrupted before it completed.]")),
		geminiPrompt("4", "Please continue."),
		geminiPrompt("5", "Please continue. Then test."),
	)
	assert.Equal(t, "host:<session_context>c</session_context> see @a and @b host:~--- Content from referenced files --- host:text of b "+
		"host:[The previous response was interrupted before it completed.] host:Please continue. Please continue. Then test.", outline(file))
	assert.Empty(t, file.Sessions()[0].Stretches[0].Requests)
}

func TestGeminiSessions(t *testing.T) {
	file := geminiLog(t, geminiPrompt("1", "go"), geminiHeader, geminiPrompt("2", "on"), `{"sessionId":"t","projectHash":"p"}`, geminiPrompt("1", "other"))
	require.Equal(t, "go on || other", outline(file))
	assert.Equal(t, "s", file.Sessions()[0].Session)
	assert.Equal(t, "t", file.Sessions()[1].Session)

	for kind, parent := range map[string]string{"subagent": "first", "main": ""} {
		log := `{"sessionId":"s","projectHash":"p","kind":"` + kind + `"}` + "\n" + geminiPrompt("1", "go")
		file, err := logformat.Read(strings.NewReader(log), filepath.Join("chats", "first", "s.jsonl"))
		require.NoError(t, err)
		assert.Equal(t, parent, file.Sessions[0].Parent)
	}
}

func TestGeminiUnknownRecords(t *testing.T) {
	log := geminiHeader + "\n" + `{"$set":{"summary":"s"}}` + "\n" + `{"$patch":{"foldIds":["1"]}}` + "\n" + `{"id":"1","type":"memo"}` + "\n" + `{"$fold":"1"}`
	file, err := logformat.Read(strings.NewReader(log), "log")
	require.NoError(t, err)
	assert.ElementsMatch(t, []logformat.UnknownRecord{{Type: "$patch", Line: 3}, {Type: "memo", Line: 4}, {Type: "no type", Line: 5}}, file.Unknown)
}

func TestGeminiPatchesThatGoOverEverythingAreRefused(t *testing.T) {
	var log strings.Builder
	log.WriteString(geminiHeader)
	for i := range 2000 {
		log.WriteString("\n" + geminiReply(fmt.Sprint(i), "ok", 9))
	}
	log.WriteString(strings.Repeat("\n"+`{"$patch":{"orderIds":["1999"]}}`, 5000))
	_, err := logformat.Read(strings.NewReader(log.String()), "log")
	require.ErrorContains(t, err, "log:2502: ")
	require.ErrorContains(t, err, "over the limit of 1000000 records")
}

func TestGeminiFillsInTwoEmptyMessagesInARow(t *testing.T) {
	file := geminiLog(t, geminiPrompt("u", "go"), geminiTurn("a", "gemini"), geminiTurn("b", "user"), geminiTurn("c", "gemini", geminiText("end")),
		`{"$patch":{"updates":[{"id":"a","content":"A"},{"id":"b","content":"B"}]}}`)
	assert.Equal(t, "go A B end", outline(file))
}
