package logformat_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// openCodeExport returns the export of the session ses_1, with each message on the line of its number.
func openCodeExport(info string, messages ...string) string {
	return `{"info":{"id":"ses_1",` + cmp.Or(info, `"projectID":"p"`) + `},"messages":[` + strings.Join(messages, ",\n") + "]}"
}

// message1 returns a message of OpenCode 1, which is made at the time n.
func message1(n int, info string, parts ...string) string {
	return fmt.Sprintf(`{"info":{"id":"msg_%d","time":{"created":%d},%s},"parts":[%s]}`, n, n, info, strings.Join(parts, ","))
}

const user1, assistant1, summary1 = `"role":"user"`, `"role":"assistant"`, `"role":"assistant","summary":true,"finish":"stop"`

func textPart(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }

func tool1(id, state string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"bash","callID":%q,"state":{"input":{},%s}}`, id, state)
}

func output1(text string) string { return fmt.Sprintf(`"status":"completed","output":%q`, text) }

// message2 returns a message of OpenCode 2, which is made and finished at the time n.
func message2(n int, kind, fields string) string {
	return fmt.Sprintf(`{"id":"msg_%d","type":%q,"time":{"created":%d,"completed":%d},%s}`, n, kind, n, n, fields)
}

func prompt2(n int, text string) string { return message2(n, "user", fmt.Sprintf(`"text":%q`, text)) }

func reply2(n int, parts ...string) string {
	const usage = `"model":{"id":"m","providerID":"p"},"tokens":{"input":%d,"cache":{"read":100,"write":1000}},"content":[%s]`
	return message2(n, "assistant", fmt.Sprintf(usage, n, strings.Join(parts, ",")))
}

func tool2(id, state string) string {
	return fmt.Sprintf(`{"type":"tool","name":"shell","id":%q,"state":{"input":{},%s}}`, id, state)
}

func output2(text string) string { return `"status":"completed","content":[` + textPart(text) + "]" }

func compaction2(n int, fields string) string {
	return message2(n, "compaction", `"status":"completed",`+fields)
}

func requestSizes(stretch transcript.Stretch) (sizes []int) {
	for _, request := range stretch.Requests {
		sizes = append(sizes, request.Tokens)
	}
	return sizes
}

func TestOpenCode2Export(t *testing.T) {
	file := readFault(t, "opencode-2.json")
	assert.Equal(t, 2, file.ToolCalls())
	assert.Regexp(t, `^"DO 1" shell\{[^<]*\} shell\{[^<]*\} <alpha1_1~.*alpha1_40~ <!beta1~~Exited with code 3 Finished step 4$`, outline(file))
	assert.Equal(t, []string{"opencode", "ses_test1", "", "/proj"}, []string{file.Format, file.Session, file.Parent, file.Project})
	assert.Equal(t, []int{5651, 5879}, requestSizes(file.Stretches[0]))
	assert.Empty(t, file.LeftOut)
}

func TestOpenCodeExportAfterItsNotice(t *testing.T) {
	const want = `List. shell{"command":"ls"} Done. <a`
	file := readFault(t, "opencode-export-prefix.json")
	assert.Equal(t, want, outline(file))
	assert.Len(t, file.Stretches[0].Messages, 4)
	assert.Equal(t, 1, file.ToolCalls())

	saved, err := os.ReadFile("testdata/faults/opencode-export-prefix.json")
	require.NoError(t, err)
	export := strings.TrimPrefix(string(saved), "Exporting session: ses_1")
	for _, notice := range []string{
		"Exporting session: ses_1", "Exporting session: ses_1\r\n", "\nExporting session: ses_1\n\n",
		"opencode : Exporting session: ses_1\n", "Exporting session: latest\n\x1b[90m┌\x1b[39m  Export session\n",
	} {
		file := read(t, notice, export)
		assert.Equal(t, want, outline(file), notice)
		assert.Equal(t, 7+strings.Count(notice, "\n"), file.Stretches[0].Messages[0].Line, notice)
	}

	both := read(t, string(saved), "\n", string(saved))
	assert.Equal(t, want+" || "+want, outline(both))
	assert.Zero(t, both.BadLines)
}

func TestWhatOnlyResemblesAnOpenCodeExport(t *testing.T) {
	for _, text := range []string{
		"Exporting session: ses_1\nError: Session not found\n",
		`{"info":{"title":"A chat API"},"messages":[{"id":"msg_1","type":"user"}]}`,
		`{"info":{"id":"ses_1"},"messages":[{"id":"1","type":"user"}]}`,
		`{"info":{},"messages":[{"info":"a queue"}]}`,
	} {
		_, err := corpus.Read(strings.NewReader(text), "log")
		assert.ErrorIs(t, err, corpus.ErrNotTranscript, text)
	}
}

func TestOpenCodeExportsWithNothingToMeasure(t *testing.T) {
	sanitized := openCodeExport(`"location":{"directory":"/[redacted:session-directory:ses_1]"}`, prompt2(1, "[redacted:text:msg_1]"))
	assert.ErrorContains(t, read(t, sanitized).Usable(), "--sanitize")
	assert.ErrorIs(t, read(t, openCodeExport("")).Usable(), corpus.ErrNoConversation)
}

// openCodeSessions are read both as exports and from a database.
var openCodeSessions = []struct {
	name, info string
	messages   []string
	want       string
}{
	{
		name: "1: results follow all the calls of a request",
		messages: []string{message1(1, assistant1,
			`{"type":"step-start"}`, tool1("a", output1("A")), tool1("b", `"status":"error","error":"B"`), `{"type":"step-start"}`, textPart("done"))},
		want: "shell{} shell{} <A <!B done",
	},
	{
		name: "1: a reply that failed is not sent again, but one that was stopped is",
		messages: []string{
			message1(1, assistant1+`,"error":{"name":"APIError"}`, textPart("failed"), tool1("a", output1("A"))),
			message1(2, assistant1+`,"error":{"name":"MessageAbortedError"}`, textPart("stopped"),
				tool1("b", `"status":"error","error":"aborted","metadata":{"interrupted":true,"output":"so far"}`), tool1("c", `"status":"pending"`)),
			message1(3, assistant1, tool1("d", `"status":"running"`)),
		},
		want: "stopped shell{} shell{} <!so far <![Tool execution was interrupted] shell{}",
	},
	{
		name: "1: the pruner clears one of two calls with the same id, also in the tail",
		messages: []string{
			message1(1, assistant1, tool1("a", output1("kept"))),
			message1(2, assistant1, tool1("a", output1("old")+`,"time":{"compacted":3}`)),
			message1(3, user1, `{"type":"compaction","tail_start_id":"msg_1"}`),
			message1(4, summary1, textPart("sum")),
		},
		want: "shell{} <kept shell{} <[Old tool result content cleared] | summary:sum shell{} <kept shell{} <[Old tool result content cleared] /",
	},
	{
		name: "1: a tail keeps an earlier summary that lies in it",
		messages: []string{
			message1(1, user1, textPart("go")),
			message1(2, user1, `{"type":"compaction"}`),
			message1(3, summary1, textPart("first")),
			message1(4, user1, `{"type":"compaction","tail_start_id":"msg_1"}`),
			message1(5, summary1, textPart("second")),
		},
		want: "go | summary:first / | summary:second go summary:first /",
	},
	{
		name: "1: a revert to a part keeps the parts before it",
		info: `"revert":{"messageID":"msg_1","partID":"prt_1_1"}`,
		messages: []string{
			message1(1, assistant1, textPart("kept"), `{"id":"prt_1_1","type":"text","text":"undone"}`),
			message1(2, user1, textPart("undone")),
		},
		want: "kept",
	},
	{
		name:     "1: a subagent",
		info:     `"parentID":"ses_0","directory":"/p"`,
		messages: []string{message1(1, user1, textPart("go"))},
		want:     "go",
	},
	{
		name: "2: what the host adds",
		info: `"parentID":"ses_0","location":{"directory":"/p"}`,
		messages: []string{
			message2(1, "user", `"text":"go","skills":[{"name":"s","text":"how"}],"files":[`+
				`{"mime":"text/plain","name":"a.txt","data":"`+base64.StdEncoding.EncodeToString([]byte("inside"))+`"},`+
				`{"mime":"application/x-directory","name":"d","source":{"uri":"file:///p/my%20d"},"data":""},{"mime":"image/png","data":"AA=="}]`),
			message2(2, "skill", `"name":"s","text":"skill"`),
			message2(3, "system", `"text":"left out"`),
			message2(4, "shell", `"status":"exited","command":"ls","output":{"output":"a"}`),
			message2(5, "shell", `"status":"exited","command":"hidden","metadata":{"background":true}`),
			message2(6, "location-switched", `"location":{"directory":"/q"}`),
			message2(7, "model-switched", `"model":{"id":"n"}`),
			message2(8, "agent-switched", `"agent":"plan"`),
		},
		want: "host:how go host:~~Attached file: a.txt~~inside host:~~Attached directory: /p/my d host:skill " +
			"host:The following shell command was executed by the user:~~Command:~ls~~Output:~a host:The working directory has been changed to /q.",
	},
	{
		name: "2: results as they are sent",
		messages: []string{
			reply2(1, tool2("a", output2("")), tool2("b", `"status":"running"`),
				tool2("c", `"status":"error","error":{"type":"aborted"},"content":[`+textPart("so\nfar")+"]"),
				`{"type":"tool","id":"d","name":"web_search","executed":true,"state":{"input":{},`+output2("found")+"}}"),
			reply2(2, tool2("e", `"status":"running"`)),
		},
		want: `shell{} shell{} shell{} other{} <found <(no tool output) <!Tool result missing ` +
			`<!{"error":{"type":"aborted"},"content":[{"type":"text","text":"so\nfar"}]} shell{}`,
	},
	{
		name:     "2: a revert that is not yet final",
		info:     `"revert":{"messageID":"msg_2"}`,
		messages: []string{prompt2(1, "go"), prompt2(2, "undone"), compaction2(3, `"summary":"undone"`)},
		want:     "go",
	},
	{
		name: "2: a provider's compaction has a summary only if that can be read",
		messages: []string{
			prompt2(1, "go"),
			compaction2(2, `"native":{"messages":[{"role":"user","content":[`+textPart("go")+`]},{"role":"assistant","content":[{"type":"compaction","encrypted":"x"}]}]}`),
			compaction2(3, `"providerContext":{"messages":[{"role":"assistant","content":[{"type":"compaction","text":"sum"}]}]}`),
		},
		want: "go | go / | summary:sum /",
	},
}

func TestOpenCodeContexts(t *testing.T) {
	for _, c := range openCodeSessions {
		file := read(t, openCodeExport(c.info, c.messages...))
		assert.Equal(t, c.want, outline(file), c.name)
		assert.Zero(t, file.BadLines, c.name)
		assert.Equal(t, "ses_1", file.Session, c.name)
		assert.Equal(t, strings.Contains(c.info, "parentID"), file.Parent == "ses_0", c.name)
		for kind := range file.LeftOut {
			assert.NotContains(t, kind, logformat.UnknownPrefix, c.name)
		}
	}
}

func TestOpenCode1GivesEachStepItsSize(t *testing.T) {
	file := read(t, openCodeExport("", message1(1, assistant1+`,"tokens":{"input":5,"cache":{"read":20}}`,
		`{"type":"step-start"}`, tool1("a", output1("A")), `{"type":"step-finish","tokens":{"input":10}}`,
		`{"type":"step-start"}`, `{"type":"step-start"}`, textPart("done"))))
	assert.Equal(t, []int{10, 25}, requestSizes(file.Stretches[0]))
	assert.Equal(t, 2, file.Stretches[0].Requests[1].At)
}

func TestOpenCode2KeepsItsTailAsText(t *testing.T) {
	longest := strings.Repeat("😀", 1250)
	file := read(t, openCodeExport("",
		prompt2(1, "before the tail"),
		message2(2, "user", `"text":"go","files":[{"mime":"image/png","name":"a.png"}]`),
		compaction2(3, `"summary":"first"`),
		reply2(4, `{"type":"reasoning","text":"hm"}`, textPart("ok"), tool2("a", output2(longest)), tool2("b", output2(longest+"!")),
			tool2("c", `"status":"error","error":{"message":"gone"}`)),
		message2(5, "synthetic", `"text":"note"`),
		compaction2(6, `"summary":"second","tokens":{"input":7000},"metadata":{"keepID":"msg_2"}`),
		reply2(7, textPart("on")),
	))
	require.Equal(t, 2, file.Compactions())
	assert.NotContains(t, file.Stretches[1].Messages[0].Text, "<recent-context>")

	last := file.Stretches[2]
	assert.Equal(t, transcript.Compaction{Kept: 1, FilesLogged: true, TokensBefore: 7000, NextPromptTokens: 1107}, *last.Opening)
	_, text, _ := strings.Cut(last.Messages[0].Text, "<summary>\n")
	const call = "[Assistant tool call]: shell({})"
	assert.Equal(t, []string{
		"second", "</summary>", "", "<recent-context>",
		"[User]: go", "[Attached image/png: a.png]", "",
		"[Assistant]: ok", call, "[Tool result]: " + longest, call, "[Tool result]: " + longest, "[truncated]", call, "[Tool error]: gone", "",
		"[Synthetic context]: note", "</recent-context>", "</conversation-checkpoint>",
	}, strings.Split(text, "\n"))
}

func TestOpenCode2Doubts(t *testing.T) {
	const textTail = `"summary":"sum","metadata":{"recent":"[User]: go"}`
	byProvider := func(model string) string {
		return compaction2(1, `"model":{"id":"`+model+`","providerID":"p"},"native":{"messages":[]}`)
	}
	for name, c := range map[string]struct {
		messages []string
		lines    []int
	}{
		"a tail copied from version 1":     {[]string{prompt2(1, "go"), compaction2(2, textTail), compaction2(3, `"model":{"id":"m"},`+textTail)}, []int{2}},
		"a result copied without its text": {[]string{prompt2(1, "go"), reply2(2, tool2("a", output2("[Old tool result content cleared]")))}, []int{2}},
		"another model's compaction":       {[]string{byProvider("other"), reply2(2, textPart("on")), reply2(3, textPart("on"))}, []int{2}},
		"the same model's compaction":      {[]string{byProvider("m"), reply2(2, textPart("on"))}, nil},
	} {
		var lines []int
		for _, stretch := range read(t, openCodeExport("", c.messages...)).Stretches {
			for _, doubt := range stretch.Doubts {
				lines = append(lines, doubt.Line)
			}
		}
		assert.Equal(t, c.lines, lines, name)
	}
}

func TestOpenCodeNamesUnknownRecords(t *testing.T) {
	for want, messages := range map[logformat.UnknownRecord][]string{
		{Type: "erase", Line: 2}:           {prompt2(1, "go"), message2(2, "erase", `"from":1`)},
		{Type: "assistant/video", Line: 1}: {reply2(1, `{"type":"video"}`)},
		{Type: "tool/table", Line: 1}:      {reply2(1, tool2("a", `"status":"completed","content":[{"type":"file"},{"type":"table"}]`))},
		{Type: "video", Line: 1}:           {message1(1, user1, `{"type":"video"}`)},
		{Type: "role critic", Line: 1}:     {message1(1, `"role":"critic"`, textPart("no"))},
	} {
		file, err := logformat.Read(strings.NewReader(openCodeExport("", messages...)), "log")
		require.NoError(t, err)
		assert.Equal(t, []logformat.UnknownRecord{want}, file.Unknown)
	}
}

func TestOpenCode2CompactionsThatKeepEverythingAreRefused(t *testing.T) {
	messages := []string{prompt2(1, "go")}
	for n := 2; n < 2000; n++ {
		messages = append(messages, compaction2(n, `"summary":"sum","metadata":{"keepID":"msg_1"}`))
	}
	_, err := corpus.Read(strings.NewReader(openCodeExport("", messages...)), "log")
	assert.ErrorIs(t, err, textfile.ErrLimit)
}
