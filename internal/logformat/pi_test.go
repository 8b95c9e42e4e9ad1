package logformat_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/transcript"
)

const piSummary = "The conversation history before this point was compacted into the following summary:\n\n<summary>\nsum\n</summary>"

// piLog numbers entries from 1. Each follows the one before it, unless it names a parent.
func piLog(t *testing.T, entries ...string) *logformat.File {
	t.Helper()
	lines := []string{`{"type":"session","version":3,"id":"s","cwd":"/p"}`}
	for i, entry := range entries {
		if i > 0 && !strings.Contains(entry, `"parentId"`) {
			entry += fmt.Sprintf(`,"parentId":"%d"`, i)
		}
		lines = append(lines, fmt.Sprintf(`{"id":"%d",%s}`, i+1, entry))
	}
	file, err := logformat.Read(strings.NewReader(strings.Join(lines, "\n")), "log")
	require.NoError(t, err)
	require.Zero(t, file.BadLines)
	return file
}

func piPrompt(text string) string {
	return fmt.Sprintf(`"type":"message","message":{"role":"user","content":%q}`, text)
}

func piReply(text string, tokens int, calls ...string) string {
	blocks := fmt.Sprintf(`{"type":"text","text":%q}`, text)
	for _, id := range calls {
		blocks += fmt.Sprintf(`,{"type":"toolCall","id":%q,"name":"bash","arguments":{}}`, id)
	}
	return fmt.Sprintf(`"type":"message","message":{"role":"assistant","model":"m","usage":{"input":1,"cacheRead":%d},"content":[%s]}`, tokens-1, blocks)
}

func piResult(id, text string) string {
	return fmt.Sprintf(`"type":"message","message":{"role":"toolResult","toolCallId":%q,"content":%q}`, id, text)
}

func piEdit(target int, replacement string) string {
	return fmt.Sprintf(`"type":"context_edit","targetId":"%d","replacement":%s`, target, replacement)
}

func piCompaction(firstKept int) string {
	return fmt.Sprintf(`"type":"compaction","summary":"sum","firstKeptEntryId":"%d"`, firstKept)
}

func TestPiContextEdit(t *testing.T) {
	stretch := readFault(t, "pi-context-edit.jsonl").Sessions()[0].Stretches[0]
	context := stretch.Context(len(stretch.Messages))
	assert.Len(t, context, 5)
	assert.Equal(t, "Start. >c1 c1=[cleared] Go on. Done.", sketch(context))
	assert.Contains(t, stretch.Context(3)[2].Results[0].Text, "step 79 of big")
}

func TestPiEdits(t *testing.T) {
	// Both calls have one id, and the first prompt has no text.
	start := []string{piPrompt(""), piReply("", 10, "a"), piResult("a", "A"), piReply("look", 20, "a"), piResult("a", "B")}
	for name, test := range map[string]struct {
		edits []string
		want  string
	}{
		"the latest wins":         {[]string{piEdit(5, "null"), piEdit(5, `{"content":[{"type":"text","text":"b"}]}`)}, ">a a=A look >a#2 a#2=b"},
		"a result is left out":    {[]string{piEdit(3, "null")}, ">a a=No result provided look >a#2 a#2=B"},
		"and then its call":       {[]string{piEdit(3, "null"), piEdit(2, "null")}, "look >a#2 a#2=B"},
		"a reply loses its call":  {[]string{piEdit(4, `{"content":"seen"}`), piEdit(5, "null")}, ">a a=A seen"},
		"a prompt gains its text": {[]string{piEdit(1, `{"content":"go"}`)}, "go >a a=A look >a#2 a#2=B"},
		"an unknown target":       {[]string{piEdit(99, "null")}, ">a a=A look >a#2 a#2=B"},
		"on an abandoned branch":  {[]string{piEdit(3, "null"), `"type":"label","parentId":"5"`}, ">a a=A look >a#2 a#2=B"},
	} {
		t.Run(name, func(t *testing.T) {
			file := piLog(t, slices.Concat(start, test.edits, []string{piReply("done", 30)})...)
			assert.Equal(t, []string{"", ">a a=A", test.want, test.want + " done"}, sketchRequests(file.Sessions[0]))
			assert.Empty(t, file.Unknown)
		})
	}
}

func TestPiEditsAroundACompaction(t *testing.T) {
	session := piLog(t,
		piPrompt("go"), piReply("", 10, "a", "b"), piResult("a", "A"), piResult("b", "B"), piEdit(3, `{"content":"a"}`),
		piCompaction(2), piReply("ok", 20), piEdit(4, `{"content":"b"}`), piEdit(1, "null"),
	).Sessions[0]
	assert.Equal(t, []string{"go", piSummary + " >a >b a=a b=B", piSummary + " >a >b a=a b=b ok"}, sketchRequests(session))
	assert.Equal(t, "go >a >b a=a b=B", sketch(session.Stretches[0].Context(5)))
}

func TestPiAnswersACallThatHasNoResult(t *testing.T) {
	session := piLog(t, piReply("", 10, "a", "b"), piResult("b", "B"), piPrompt("stop"), piReply("", 20, "c")).Sessions[0]
	assert.Equal(t, ">a >b b=B a=No result provided stop >c", sketch(session.Stretches[0].Messages))
}

func TestPiRewindsBehindACompaction(t *testing.T) {
	file := piLog(t,
		piPrompt("go"), piReply("ok", 10), piPrompt("oops"), piReply("sorry", 90), piCompaction(4), piReply("more", 70),
		piPrompt("on")+`,"parentId":"2"`, piReply("done", 20),
	)
	session := file.Sessions[0]
	assert.Equal(t, "s", session.Session)
	assert.Equal(t, "go ok on done", outlineOf(session))
	assert.Equal(t, 3, file.LeftOut[logformat.Abandoned])
	want := []transcript.Request{{At: 1, Line: 3, Tokens: 10, Model: "m"}, {At: 3, Line: 9, Tokens: 20, Model: "m", Rewound: []int{90, 70}}}
	assert.Equal(t, want, session.Stretches[0].Requests)
	assert.Empty(t, session.Stretches[0].Doubts)
}

func TestPiDoubtsAMissingParent(t *testing.T) {
	stretch := piLog(t, piPrompt("go"), piReply("ok", 10)+`,"parentId":"lost"`).Sessions[0].Stretches[0]
	assert.Equal(t, []transcript.Doubt{{At: 1, Line: 3, Reason: "the parent of this record is not in the log"}}, stretch.Doubts)
}

func TestPiKindsOfEntry(t *testing.T) {
	file := piLog(t,
		`"type":"message","message":{"role":"system","content":"rules"}`,
		`"type":"usage","kind":"cache_warm","usage":{"input":5}`,
		`"type":"message","message":{"role":"bashExecution","command":"make","output":"","exitCode":2,"truncated":true,"fullOutputPath":"/f"}`,
		`"type":"message","message":{"role":"bashExecution","command":"yes","output":"y","exitCode":null,"cancelled":true}`,
		`"type":"fold","message":7`,
	)
	assert.Equal(t, "host:Ran `make`~(no output)~~Command exited with code 2~~[Output truncated. Full output: /f] "+
		"host:Ran `yes`~```~y~```~~(command cancelled)", outlineOf(file.Sessions[0]))
	assert.Equal(t, []logformat.UnknownRecord{{Type: "fold", Line: 6}}, file.Unknown)
}

func TestATornLastLineLeavesAPiSessionWhole(t *testing.T) {
	const start = `{"type":"session","version":3,"id":"s","cwd":"/p"}
{"type":"message","id":"1","parentId":null,"message":{"role":"user","content":"go"}}
`
	const last = `{"type":"message","id":"2","parentId":"1","message":{"role":"user","content":"on"}}`
	for length := 1; length < len(last); length++ {
		assert.Equal(t, "go", outline(read(t, start, last[:length])), last[:length])
	}
}
