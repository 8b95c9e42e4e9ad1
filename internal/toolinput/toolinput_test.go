package toolinput_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/toolinput"
)

const patch = `*** Begin Patch
*** Update File: a.go
*** Move to: b.go
@@ func total() {
 	first()
-	say("old\n")
+	say("new")
@@
-gone
*** Add File: /proj/c.go
+package c
*** Delete File: d.go
*** End Patch`

func field(key, value string) string { return `{"` + key + `":` + jstext.Quote(value) + `}` }

func script(text string) string { return field("input", text) }

// texts returns the fields that are commands, or those that are not, as "key=text".
func texts(contents toolinput.Contents, commands bool) []string {
	var found []string
	for _, f := range contents.Fields {
		if f.IsCommand == commands {
			found = append(found, f.Key+"="+f.Text)
		}
	}
	return found
}

func TestEveryFormOfAPatchReadsTheSame(t *testing.T) {
	var lines []string
	for line := range strings.SplitSeq(patch, "\n") {
		lines = append(lines, jstext.Quote(line))
	}
	heredoc := "cd /proj && apply_patch <<'EOF'\n" + patch + "\nEOF\n"
	for name, input := range map[string]string{
		"free text or function": field("input", patch),
		"OpenCode":              field("patchText", patch+"\n"),
		"argv":                  `{"command":["apply_patch",` + jstext.Quote(patch) + `]}`,
		"heredoc":               field("cmd", heredoc),
		"heredoc in argv":       `{"command":["bash","-lc",` + jstext.Quote(heredoc) + `]}`,
		"quoted argument":       field("command", "applypatch '"+patch+"'"),
		"string":                script("const patch = " + jstext.Quote(patch) + ";\ntext(await tools.apply_patch(patch));"),
		"template":              script("await tools.apply_patch(`\n" + strings.ReplaceAll(patch, `\`, `\\`) + "\n`)"),
		"raw template":          script("await tools.apply_patch(String.raw`" + patch + "`)"),
		"sum of strings":        script("await tools.apply_patch(" + strings.Join(lines, ` + "\n" +`+"\n") + ")"),
		"array of lines":        script("const lines = [\n" + strings.Join(lines, ",\n") + "];\nawait tools.apply_patch(lines.join('\\n'))"),
		"heredoc in a script":   script("await tools.exec_command({cmd: " + jstext.Quote(heredoc) + "})"),
	} {
		contents := toolinput.Parse(input)
		assert.False(t, toolinput.IsPlain(input), name)
		assert.False(t, contents.RunsCommand, name)
		assert.Equal(t, []toolinput.File{{Path: "a.go"}, {Path: "b.go"}, {Path: "/proj/c.go", Added: true}, {Path: "d.go", Deleted: true}}, contents.Patched, name)
		want := []string{
			"path=a.go", "path=b.go", "old= func total() {\n\tfirst()\n\tsay(\"old\\n\")\n", "new=\tsay(\"new\")\n", "old=gone\n",
			"path=/proj/c.go", "new=package c\n", "path=d.go",
		}
		assert.Contains(t, strings.Join(texts(contents, false), "|"), strings.Join(want, "|"), name)
	}
}

func TestAPatchThatIsOnlyQuotedChangesNoFile(t *testing.T) {
	for name, input := range map[string]string{
		"written to a file": field("content", patch),
		"shown by a shell":  field("cmd", "cat > notes.txt <<EOF\n"+patch+"\nEOF"),
		"searched for":      field("cmd", `rg "*** Begin Patch" apply_patch`),
		"shown by a script": script("text(" + jstext.Quote(patch) + ") // tools.apply_patch(later)"),
	} {
		assert.Empty(t, toolinput.Parse(input).Patched, name)
	}
}

func TestACallMayBothPatchAndRunACommand(t *testing.T) {
	for name, input := range map[string]string{
		"script":  script("await tools.apply_patch(" + jstext.Quote(patch) + "); await tools.exec_command({cmd: 'go test'})"),
		"heredoc": field("cmd", "apply_patch <<EOF\n"+patch+"\nEOF\ngo test"),
	} {
		contents := toolinput.Parse(input)
		assert.Len(t, contents.Patched, 4, name)
		assert.True(t, contents.RunsCommand, name)
		assert.Contains(t, strings.Join(texts(contents, true), ""), "go test", name)
	}
}

func TestAScriptGivesItsStrings(t *testing.T) {
	contents := toolinput.Parse(script(`// don't read "this"
		const names = ["ls", 'it\'s']; /* nor 'this' */
		const half = total / 2, quotes = /["'/]/g;
		await tools.exec_command({"cmd": "a\tb\x41\u00e9\ud83d\ude42\u{1F642}", max_output_tokens: 900});
		await tools.comment({body: ` + "`see ${f({a: `x`})} now`" + `, type: String("note")});`))
	assert.True(t, contents.IsScript)
	assert.True(t, contents.RunsCommand)
	assert.Equal(t, []string{"=ls", "=it's", "cmd=a\tbAé🙂🙂"}, texts(contents, true))
	assert.Equal(t, []string{"body=see ${f({a: `x`})} now", "type=note"}, texts(contents, false))
}

func TestOtherFreeTextIsNoScript(t *testing.T) {
	contents := toolinput.Parse(script(`let the user see C:\new`))
	assert.False(t, contents.IsScript)
	assert.Equal(t, []string{`input=let the user see C:\new`}, texts(contents, false))
}

func TestUnescaped(t *testing.T) {
	assert.Equal(t, "f(\"a\nb\\n\", String.raw`c\\n`, '\t')", toolinput.Unescaped(`f("a\nb\\n", String.raw`+"`c\\n`"+`, '\t')`))
	assert.Equal(t, "f(\"a\n[cut]\nend\nof it\")", toolinput.Unescaped("f(\"a\n[cut]\nend\\nof it\")"))
}

func TestAnyScriptCanBeRead(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		`"`, `'`, "`", `\`, `\u`, `\u{`, "d83d", "${", "}", "/", "/*", "//", "[", "(", ")", ",", ":", "+", "\n", "é", "String.raw",
		"tools.apply_patch(", "tools.shell(", "apply_patch <<", "*** Begin Patch\n", "*** End Patch", "@@", "-",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := "tools.f();" + strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		assert.True(t, toolinput.Parse(script(text)).IsScript)
		assert.LessOrEqual(t, len(toolinput.Unescaped(text)), len(text))
	})
}

func TestASearchBlockIsOldText(t *testing.T) {
	const blocks = "------- SEARCH\none\n=======\nTitle\n=======\n+++++++ REPLACE\n<<<<<<< SEARCH\ntwo\n=======\n>>>>>>> REPLACE"
	assert.Equal(t, []string{"old=one\n", "new=Title\n=======\n", "old=two\n"}, texts(toolinput.Parse(field("diff", blocks)), false))
	assert.Equal(t, []string{"content=" + blocks}, texts(toolinput.Parse(field("content", blocks)), false))
}
