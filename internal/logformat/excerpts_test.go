package logformat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

var excerpts = quotation.Frame("$ ls\nmain.go\n")

// lastStretch sketches the last stretch, with a slash after what its compaction kept.
// The excerpts are EXCERPTS if they are a message of the host's, and QUOTE in any other place.
func lastStretch(t *transcript.Transcript) string {
	stretch := t.Stretches[len(t.Stretches)-1]
	for i, m := range stretch.Messages {
		if m.Text == excerpts && m.Origin == transcript.Host && m.Role == transcript.User {
			stretch.Messages[i].Text = "EXCERPTS"
		}
	}
	kept := stretch.Inherited()
	text := sketch(stretch.Messages[:kept]) + " / " + sketch(stretch.Messages[kept:])
	return strings.TrimSpace(strings.NewReplacer(excerpts, "QUOTE", piSummary, "summary").Replace(text))
}

// hookContext has the uuid h.
func hookContext(parent, event string, texts ...string) string {
	content := strings.ReplaceAll(fmt.Sprintf("%q", texts), `" "`, `","`)
	return record("attachment", "h", parent, fmt.Sprintf(`"attachment":{"type":"hook_additional_context","hookEvent":%q,"content":%s}`, event, content))
}

func TestExcerptsInClaudeCode(t *testing.T) {
	compacted := prompt("1", "", "go") + say("2", "1", "m", "ok") + boundary("{}") + summary
	rawOutput := record("attachment", "o", "s", fmt.Sprintf(`"attachment":{"type":"hook_success","hookEvent":"SessionStart","stdout":%q}`, excerpts))
	added := hookContext("s", "SessionStart", excerpts)
	next := prompt("3", "h", "more") + say("4", "3", "n", "done")
	for name, test := range map[string]struct{ log, want string }{
		"beside the hook's raw output": {rawOutput + hookContext("o", "SessionStart", excerpts) + next, "summary EXCERPTS / more done"},
		"beside another hook's text":   {hookContext("s", "SessionStart", "other", excerpts) + next, "summary EXCERPTS / more done"},
		"logged again by a resume":     {added + next + added, "summary EXCERPTS / more done"},
		"after the command's echo": {
			prompt("e", "s", "<command-name>") + hookContext("e", "SessionStart", excerpts) + next,
			"summary <command-name> EXCERPTS / more done",
		},
		"quoted by a hook of another event": {hookContext("s", "PostToolUse", excerpts) + next, "summary / more done"},
		"quoted by a prompt and a result": {
			prompt("3", "s", excerpts) + call("4", "3", "n", "a") + result("5", "4", "a", excerpts),
			"summary / QUOTE >a a=QUOTE",
		},
	} {
		assert.Equal(t, test.want, lastStretch(&read(t, compacted, test.log).Transcript), name)
	}
}

func TestExcerptsInCodex(t *testing.T) {
	compacted := rolloutHeader("a", "") + rolloutTurn("go", "ok") + rolloutCompaction("summary")
	added := rolloutText("developer", excerpts)
	next := rolloutTurn("more", "done")
	carried := rolloutLine("compacted", fmt.Sprintf(`"message":"second","replacement_history":[{"role":"developer","content":%q}]`, excerpts))
	for name, test := range map[string]struct{ log, want string }{
		"before a resume":               {added + rolloutHeader("a", "") + next, "summary EXCERPTS / more done"},
		"after the host's own text":     {rolloutText("user", "<skill>") + added + next, "summary <skill> EXCERPTS / more done"},
		"dropped by a compaction":       {added + next + rolloutCompaction("second"), "second /"},
		"carried over by a compaction":  {added + next + carried, "EXCERPTS second /"},
		"quoted by a prompt":            {rolloutTurn(excerpts, "done"), "summary / QUOTE done"},
		"quoted by a later instruction": {next + added, "summary / more done"},
	} {
		assert.Equal(t, test.want, lastStretch(&read(t, compacted, test.log).Transcript), name)
	}
}

func TestExcerptsInPi(t *testing.T) {
	compacted := []string{piPrompt("go"), piReply("ok", 10), piCompaction(2)}
	custom := func(text string) string { return fmt.Sprintf(`"type":"custom_message","content":%q`, text) }
	for name, test := range map[string]struct {
		entries []string
		want    string
	}{
		"after the kept tail":       {[]string{custom(excerpts), piPrompt("more")}, "summary ok EXCERPTS / more"},
		"in the next kept tail":     {[]string{custom(excerpts), piPrompt("more"), piCompaction(4)}, "summary EXCERPTS more /"},
		"delivered after one reply": {[]string{piReply("done", 20), custom(excerpts)}, "summary ok / done EXCERPTS"},
		"another extension's text":  {[]string{custom("other")}, "summary ok / other"},
		"quoted by a prompt":        {[]string{piPrompt(excerpts)}, "summary ok / QUOTE"},
	} {
		assert.Equal(t, test.want, lastStretch(piLog(t, append(compacted, test.entries...)...).Sessions[0]), name)
	}
}
