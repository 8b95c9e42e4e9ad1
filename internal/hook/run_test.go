package hook

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

// logOf writes a host's log. An event is "compact", "excerpts", "delegate", or else the text of a reply.
func logOf(host string, events ...string) string {
	forms := map[string]map[string]string{
		claudeCode: {
			"link":     `"uuid":"%d","parentUuid":"%d",`,
			"compact":  `"type":"user","isCompactSummary":true,"message":{"content":"summary"}`,
			"excerpts": `"type":"attachment","attachment":{"type":"hook_additional_context","hookEvent":"SessionStart","content":[FRAME]}`,
			"delegate": `"type":"assistant","message":{"id":"d","content":[{"type":"tool_use","id":"c","name":"Task","input":{}}]}`,
			"reply":    `"type":"assistant","message":{"id":"ID","content":TEXT}`,
		},
		codex: {
			"header":   `{"type":"session_meta","payload":{"id":"s"}}` + "\n",
			"link":     `"ordinal":%d,"after":%d,`,
			"compact":  `"type":"compacted","payload":{"message":"summary","replacement_history":[]}`,
			"excerpts": `"type":"response_item","payload":{"type":"message","role":"developer","content":FRAME}`,
			"reply":    `"type":"response_item","payload":{"type":"message","role":"assistant","content":TEXT}`,
		},
		pi: {
			"header":   `{"type":"session","id":"0","cwd":"/p"}` + "\n",
			"link":     `"id":"%d","parentId":"%d",`,
			"compact":  `"type":"compaction","summary":"summary","firstKeptEntryId":"3"`,
			"excerpts": `"type":"custom_message","content":FRAME`,
			"reply":    `"type":"message","message":{"role":"assistant","content":TEXT}`,
		},
	}[host]
	var log strings.Builder
	log.WriteString(forms["header"])
	for i, event := range events {
		form, found := forms[event]
		if !found {
			form = strings.NewReplacer("ID", fmt.Sprint(i), "TEXT", `"`+event+`"`).Replace(forms["reply"])
		}
		fmt.Fprintf(&log, "{"+forms["link"], i+1, i)
		log.WriteString(strings.Replace(form, "FRAME", fmt.Sprintf("%q", quotation.Frame("old\n")), 1) + "}\n")
	}
	return log.String()
}

// replies is a chooser that lists the short replies of the past.
func replies(_ *transcript.Transcript, past []transcript.Message) string {
	var texts []string
	for _, m := range past {
		if m.IsNarration() && len(m.Text) < 100 {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, " ")
}

func newLog(t *testing.T, text string) input {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	write(t, path, text)
	return input{Event: event, Source: "compact", Log: path}
}

// run returns the text that the hook adds.
func run(t *testing.T, host string, in input, choose Chooser) (string, error) {
	data, err := json.Marshal(in)
	require.NoError(t, err)
	var stdout strings.Builder
	err = findHost(t, host).Run(t.Context(), strings.NewReader(string(data)), &stdout, choose)
	if stdout.Len() == 0 {
		return "", err
	}
	var r reply
	require.NoError(t, json.Unmarshal([]byte(stdout.String()), &r))
	require.NotEmpty(t, r.Output.Text)
	return r.Output.Text, err
}

func TestThePastIsTheContextBeforeTheCompaction(t *testing.T) {
	for _, test := range []struct{ host, source, events, want string }{
		{claudeCode, "compact", "a b", "a b"},
		{claudeCode, "compact", "a compact excerpts b", "b"},
		{claudeCode, "compact", "a compact excerpts", "a"},
		{claudeCode, "compact", "a delegate", ""},
		{claudeCode, "compact", "a delegate b", "a b"},
		{codex, "compact", "a compact excerpts b compact", "b"},
		{codex, "compact", "a compact compact", "a"},
		{codex, "compact", "a compact compact excerpts", ""},
		{codex, "resume", "a compact", "a"},
		{codex, "resume", "a compact b", ""},
		{codex, "resume", "a", ""},
		{pi, "compact", "a b c compact", "a b c"},
		{pi, "compact", "a compact excerpts b compact", ""},
	} {
		in := newLog(t, logOf(test.host, strings.Fields(test.events)...))
		in.Source = test.source
		text, err := run(t, test.host, in, replies)
		require.NoError(t, err, test)
		assert.Equal(t, test.want, text, test)
	}
}

func TestASubagentGetsOnlyItsOwnPast(t *testing.T) {
	in := newLog(t, logOf(claudeCode, "parent"))
	write(t, filepath.Join(filepath.Dir(in.Log), "session/subagents/workflows/1/agent-a1.jsonl"), logOf(claudeCode, "child"))
	in.Subagent = "a1"
	text, err := run(t, claudeCode, in, replies)
	require.NoError(t, err)
	assert.Equal(t, "child", text)

	in.Subagent = "a2"
	text, err = run(t, claudeCode, in, replies)
	assert.ErrorContains(t, err, `subagent "a2" has no log`)
	assert.Empty(t, text)
}

func TestOnlyTheEndOfALongLogIsRead(t *testing.T) {
	long := strings.Repeat("x", maxLogBytes)
	for host, ending := range map[string][]string{claudeCode: nil, codex: {"compact"}, pi: {"compact"}} {
		path := newLog(t, logOf(host, append([]string{"compact", "skipped", long, "a", "b"}, ending...)...)).Log
		// The time limit is left out, so that a slow machine cannot fail the test.
		session, err := findHost(t, host).readSession(input{Log: path})
		require.NoError(t, err, host)
		assert.Equal(t, "a b", replies(session, findHost(t, host).pastOf(session)), host)
	}
}

func TestAFaultOfTheChooserAddsNothing(t *testing.T) {
	in := newLog(t, logOf(claudeCode, "a"))
	for want, choose := range map[string]Chooser{
		"internal error: oops":          func(*transcript.Transcript, []transcript.Message) string { panic("oops") },
		"the excerpts have 10001 bytes": func(*transcript.Transcript, []transcript.Message) string { return strings.Repeat("x", 10_001) },
	} {
		text, err := run(t, claudeCode, in, choose)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, text)
	}
}

func TestTheHookGivesUpInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, host := io.Pipe()
		var stdout strings.Builder
		assert.EqualError(t, findHost(t, pi).Run(t.Context(), stdin, &stdout, replies), "not done after 3s")
		assert.Empty(t, stdout.String())
		require.NoError(t, host.Close())
	})
}
