package logformat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/transcript"
)

// record writes one line of a Claude Code log. An empty parent is null.
func record(kind, uuid, parent, fields string) string {
	link := "null"
	if parent != "" {
		link = `"` + parent + `"`
	}
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%s,%s}`+"\n", kind, uuid, link, fields)
}

func prompt(uuid, parent, text string) string {
	return record("user", uuid, parent, fmt.Sprintf(`"message":{"content":%q}`, text))
}

func block(uuid, parent, reply, block string) string {
	return record("assistant", uuid, parent, fmt.Sprintf(
		`"message":{"id":%q,"content":[%s],"usage":{"input_tokens":3,"cache_read_input_tokens":400}}`, reply, block))
}

func say(uuid, parent, reply, text string) string {
	return block(uuid, parent, reply, fmt.Sprintf(`{"type":"text","text":%q}`, text))
}

func call(uuid, parent, reply, id string) string {
	return block(uuid, parent, reply, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":"ls"}}`, id))
}

func result(uuid, parent, id, text string) string {
	return record("user", uuid, parent, fmt.Sprintf(
		`"message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q}]},"toolUseResult":{"stdout":"copy"}`, id, text))
}

func with(line, field string) string { return "{" + field + "," + line[1:] }

// boundary has the uuid b.
func boundary(metadata string) string {
	return record("system", "b", "", `"subtype":"compact_boundary","timestamp":"2026-01-01T10:01:10Z","compactMetadata":`+metadata)
}

var summary = with(prompt("s", "b", "summary"), `"isCompactSummary":true`)

func read(t *testing.T, lines ...string) *corpus.File {
	t.Helper()
	file, err := corpus.Read(strings.NewReader(strings.Join(lines, "")), "log")
	require.NoError(t, err)
	return file
}

// sketch writes messages as their text, >id for a use and id=text for a result.
func sketch(messages []transcript.Message) string {
	var parts []string
	for _, m := range messages {
		switch {
		case len(m.Uses) > 0:
			parts = append(parts, ">"+m.Uses[0].ID)
		case len(m.Results) > 0:
			parts = append(parts, m.Results[0].ID+"="+m.Results[0].Text)
		default:
			parts = append(parts, m.Text)
		}
	}
	return strings.Join(parts, " ")
}

func TestClaudeThread(t *testing.T) {
	start := prompt("1", "", "go")
	sidechain := func(line string) string { return with(line, `"isSidechain":true`) }
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"parallel calls on side branches": {
			[]string{start, call("2", "1", "m", "a"), call("3", "2", "m", "b"), result("4", "3", "b", "y"), result("5", "2", "a", "x"), say("6", "5", "n", "ok")},
			"go >a >b b=y a=x ok",
		},
		"progress as a link": {
			[]string{start, say("x", "1", "l", "rewound"), record("progress", "2", "1", `"data":{"message":{"type":"tool_use"}}`), say("3", "2", "m", "ok")},
			"go ok",
		},
		"a missing parent":      {[]string{start, say("2", "1", "m", "one"), prompt("3", "lost", "two")}, "go one two"},
		"a parent cycle":        {[]string{start, say("2", "3", "m", "one"), prompt("3", "2", "two")}, "go one two"},
		"a rewind":              {[]string{start, say("2", "1", "m", "ok"), prompt("3", "2", "wrong"), call("4", "3", "n", "a"), result("5", "4", "a", "x"), prompt("6", "2", "right")}, "go ok right"},
		"a rewind to the start": {[]string{start, say("2", "1", "m", "ok"), prompt("3", "", "afresh")}, "afresh"},
		"a result before its call": {
			[]string{start, result("3", "2", "a", "x"), call("2", "1", "m", "a"), say("4", "3", "n", "ok")}, "go >a a=x ok",
		},
		"a record written again with a new parent": {
			[]string{start, say("2", "1", "m", "one"), prompt("3", "1", "two"), say("4", "3", "n", "three"), prompt("3", "2", "two")}, "go one two three",
		},
		"a reply logged again under new uuids": {
			[]string{start, call("2", "1", "m", "a"), result("3", "2", "a", "x"), call("4", "3", "m", "a"), result("5", "4", "a", "x")}, "go >a a=x",
		},
		"a call id used twice": {
			[]string{start, call("2", "1", "m", "a"), result("3", "2", "a", "x"), call("4", "3", "n", "a"), result("5", "4", "a", "y")}, "go >a a=x >a#2 a#2=y",
		},
		"an inline subagent": {[]string{start, say("2", "1", "m", "ok"), sidechain(prompt("3", "", "sub"))}, "go ok"},
		"a subagent's file":  {[]string{sidechain(start), sidechain(say("2", "1", "m", "ok"))}, "go ok"},
		"a title is no compaction": {
			[]string{`{"type":"summary","summary":"Title","leafUuid":"1"}` + "\n", start, say("2", "1", "m", "ok")}, "go ok",
		},
		"several blocks on a line": {
			[]string{start, block("2", "1", "m", `{"type":"thinking","thinking":"hm"},{"type":"text","text":"ok"},{"type":"tool_use","id":"a","name":"X"}`)}, "go ok >a",
		},
		"a result made of blocks": {
			[]string{start, call("2", "1", "m", "a"), record("user", "3", "2", `"message":{"content":[{"type":"tool_result","tool_use_id":"a","content":`+
				`[{"type":"text","text":"x"},{"type":"image","source":{"data":"AAAA"}},{"type":"tool_reference"},{"type":"text","text":"y"}]}]}`)},
			"go >a a=x\ny",
		},
		"a prompt typed mid-turn": {
			[]string{start, say("2", "1", "m", "ok"), record("attachment", "3", "2", `"attachment":{"type":"queued_command","prompt":"stop"}`)}, "go ok stop",
		},
		"an unknown record": {[]string{start, record("novelty", "2", "1", `"message":"text"`), say("3", "2", "m", "ok")}, "go ok"},
	} {
		file := read(t, test.lines...)
		require.Len(t, file.Stretches, 1, name)
		assert.Equal(t, test.want, sketch(file.Stretches[0].Messages), name)
		assert.Zero(t, file.BadLines, name)
	}
}

func TestClaudeMessages(t *testing.T) {
	file := read(t,
		prompt("1", "", "<command-name>/x</command-name>"), with(prompt("2", "1", "skill"), `"isMeta":true`),
		prompt("3", "2", "mine <system-reminder>r</system-reminder>"),
		block("4", "3", "m", `{"type":"tool_use","id":"a","name":"Grep","input":{ "n": 1.0, "p": "\u003c" }}`),
		record("user", "5", "4", `"message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"cut \ud83d","is_error":true}]}`),
		call("6", "5", "m", "b"),
		record("assistant", "7", "6", `"message":{"model":"<synthetic>","content":"API Error"}`),
	)
	m := file.Stretches[0].Messages
	require.Len(t, m, 7)
	assert.Equal(t, []transcript.Origin{transcript.Host, transcript.Host, transcript.Author, transcript.Host},
		[]transcript.Origin{m[0].Origin, m[1].Origin, m[2].Origin, m[6].Origin})
	assert.Equal(t, transcript.ToolUse{ID: "a", Tool: "Grep", Kind: transcript.Search, Input: `{"n":1,"p":"<"}`}, m[3].Uses[0])
	assert.Equal(t, transcript.ToolResult{ID: "a", Text: "cut \xed\xa0\xbd", Status: transcript.Failed}, m[4].Results[0])
	assert.False(t, m[3].Continues)
	assert.True(t, m[5].Continues)
	assert.Equal(t, 6, m[5].Line)
}

func TestClaudeCompaction(t *testing.T) {
	before := prompt("1", "", "go") + call("2", "1", "m", "a") + with(result("3", "2", "a", "x"), `"timestamp":"2026-01-01T10:00:00Z"`)
	attached := record("attachment", "f", "s", `"attachment":{"type":"file","filename":"a.go","content":{"file":{"content":"text"}}}`)
	for name, test := range map[string]struct {
		after, want string
		opening     transcript.Compaction
	}{
		"automatic": {
			boundary(`{"trigger":"auto","preTokens":900}`) + summary + say("4", "s", "n", "on"),
			"summary on", transcript.Compaction{Kept: 1, TokensBefore: 900, NextPromptTokens: 403, Duration: 70 * time.Second},
		},
		"manual, so the time may be idle": {
			boundary(`{"trigger":"manual"}`) + summary + prompt("4", "s", "on"), "summary on", transcript.Compaction{Kept: 1},
		},
		"with a kept tail that the next record points at": {
			boundary(`{"durationMs":1500,"postTokens":7,"preservedSegment":{"headUuid":"2","tailUuid":"3"},"preservedMessages":{"uuids":["2","?","3"]}}`) +
				summary + attached + prompt("x", "3", "rewound") + prompt("4", "3", "on"),
			"summary >a a=x a.go\ntext on", transcript.Compaction{Kept: 4, FilesLogged: true, TokensAfter: 7, Duration: 1500 * time.Millisecond},
		},
		"with no boundary record": {summary + prompt("4", "s", "on"), "summary on", transcript.Compaction{Kept: 1}},
		"with history logged again": {
			boundary(`{}`) + call("4", "b", "m", "a") + result("5", "4", "a", "cut") + say("6", "5", "n", "on"),
			">a a=cut on", transcript.Compaction{Kept: 2, NextPromptTokens: 403},
		},
	} {
		file := read(t, before, test.after)
		require.Len(t, file.Stretches, 2, name)
		assert.Equal(t, "go >a a=x", sketch(file.Stretches[0].Messages), name)
		assert.Equal(t, test.want, sketch(file.Stretches[1].Messages), name)
		assert.Equal(t, test.opening, *file.Stretches[1].Opening, name)
		assert.Equal(t, 1, file.ToolCalls(), name)
	}
}

func TestClaudeMicrocompaction(t *testing.T) {
	file := read(t, prompt("1", "", "go"), call("2", "1", "m", "a"), result("3", "2", "a", "x"), say("4", "3", "n", "ok"),
		record("system", "5", "4", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["a"]}`), prompt("6", "5", "on"))
	require.Len(t, file.Stretches, 1)
	assert.Equal(t, "go >a a=x", sketch(file.Stretches[0].Context(3)))
	assert.Equal(t, "go >a a=[Old tool result content cleared] ok on", sketch(file.Stretches[0].Context(5)))
}

func TestJoinedSessionsStayApart(t *testing.T) {
	file := read(t, with(prompt("1", "", "one"), `"sessionId":"a"`), with(prompt("2", "", "two"), `"sessionId":"b"`))
	assert.Equal(t, "one || two", outline(file))

	first := with(prompt("1", "", "one"), `"sessionId":"a"`)
	second := with(prompt("2", "", "two"), `"sessionId":"b"`)
	assert.Equal(t, "one 1 || two 2", outline(read(t, first, second, say("3", "1", "m", "1"), say("4", "2", "n", "2"))))

	resumed := with(boundary(`{}`), `"sessionId":"b","logicalParentUuid":"1"`) + summary
	assert.Equal(t, "one | summary:summary /", outline(read(t, first, resumed)))
	assert.Equal(t, "one | summary:summary /", outline(read(t, first, with(summary, `"sessionId":"a"`))))
}

func TestSummaryRequestIsNoSession(t *testing.T) {
	file := read(t, with(prompt("1", "", "Summarise."), `"agentId":"acompact-1","isSidechain":true`))
	assert.ErrorIs(t, file.Usable(), corpus.ErrNoConversation)
}

// Past 16 MiB lines are decoded in batches, and one of over 2 MiB apart from them.
func TestTheEndOfALargeLogIsReadAsASmallOneIs(t *testing.T) {
	padding := func(bytes int) string { return `{"type":"progress","data":"` + strings.Repeat("x", bytes) + "\"}\n" }
	log := func(scale int) *corpus.File {
		return read(t,
			prompt("u0", "", "go"), strings.Repeat(padding(scale), 19), say("a1", "u0", "m1", "one"), "{broken\n",
			strings.TrimSpace(call("a2", "a1", "m1", "c")), result("u1", "a2", "c", "out"), padding(3*scale),
			say("a3", "u1", "m2", "two"), `{"type":"user","message":{"content":"lost"}}`+"\n", prompt("u2", "a3", "more"), `{"type":"user`,
		)
	}
	small, large := log(10), log(1<<20)
	assert.Equal(t, "go one >c c=out two more", sketch(large.Stretches[0].Messages))
	assert.Equal(t, 3, large.BadLines)
	assert.Equal(t, small.Transcript, large.Transcript)
	assert.Equal(t, fmt.Sprint(small.Warnings()), fmt.Sprint(large.Warnings()))
}
