package passage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/fact"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/transcript"
)

func read(parts ...Messages) *passage.History {
	return passage.Read(transcript.Calls(Join(parts...), 0), &fact.Index{})
}

func TestTextIsCutWhereItAllows(t *testing.T) {
	// In each text, ¦ ends a passage.
	for name, c := range map[string]struct{ file, text string }{
		"a signature": {"a.go", "func Open(\n\tname string,\n) error {\n¦\treturn nil\n¦}\n¦"},
		"a call":      {"a.py", "total = add(\n    \"(\",\n    2,\n)\n¦print(total)\n¦"},
		"a callback":  {"a.ts", "it('adds', () => {\n¦  check(a &&\n    b);\n¦});\n¦"},
		"an import":   {"a.ts", "import {\n  a,\n} from 'b';\n¦a();\n¦"},
		"a chain":     {"a.rs", "let n = items\n    .iter()\n    .count();\n¦done();\n¦"},
		"a long list": {"a.js", "const all = [\n¦" + strings.Repeat("  1,\n¦", 20) + "]\n¦"},
		"a comment":   {"a.go", "// Close must never be called while any other goroutine still\n// reads from the file.\n¦// It blocks.\n¦"},
		"a sentence":  {"a.md", "# Notes\n¦The migration may be run twice, but only as long as no one has\nrenamed the table.\n¦- One\n¦- Two\n¦"},
		"matches":     {"", "a.go:12:\tcall(\n¦b.go:40:\t)\n¦"},
	} {
		call := Read("a", c.file, strings.ReplaceAll(c.text, "¦", ""))
		if c.file == "" {
			call = Shell("a", "grep -rn call .", call[1].Results[0].Text)
		}
		got := ""
		for p := range read(call).Calls[0].Output.Passages() {
			got += p.String() + "¦"
		}
		assert.Equal(t, c.text, got, name)
	}
}

func TestHeadingsSayWherePassagesBelong(t *testing.T) {
	describe := func(call Messages) (roles string) {
		for p := range read(call).Calls[0].Output.Passages() {
			switch {
			case p.IsHeading:
				roles += "H"
			case p.UnderHeading:
				roles += "u"
			default:
				roles += "-"
			}
		}
		return roles
	}
	assert.Equal(t, "-Huu--", describe(Read("a", "a.go", "1\tpackage a\n2\tfunc f() {\n3\t\tg()\n4\t\th()\n5\t}\n6\tvar x int\n")))
	assert.Equal(t, "-HuHu", describe(Join(Use("a", "Grep", "pattern", "x"), Result("a", "2 matches\nFile: a.go\nL1: x\nFile: b.md\nL2: x\n"))))
	assert.Equal(t, "-Huu-Hu", describe(Shell("a", "git diff", "diff --git a b\n+++ b/a.go\n@@\n+x\ndiff --git c d\n+++ b/c.go\n+y\n")))
}

func TestWhatALaterCallReplaced(t *testing.T) {
	const timeout, other = "timeout := 30 * time.Second", "logger := newLogger(os.Stderr)"
	file := Read("a", "/p/a.go", "1\t"+timeout+"\n2\t"+other+"\n")
	rewrite := Join(Use("b", "Write", "file_path", "/p/a.go", "content", "x"), Result("b", "Done."))
	failed := Edit("b", "/p/a.go", timeout, "x")
	failed[1].Results[0].Status = transcript.Failed
	patch := func(body string) Messages {
		return Join(Use("b", "Edit", "input", "*** Begin Patch\n"+body+"*** End Patch"), Result("b", "Done."))
	}
	// Each case wants a letter for each line of the first call's output: r if it is replaced.
	for name, c := range map[string]struct {
		first, later Messages
		want         string
	}{
		"an edit":                     {file, Edit("b", "/p/a.go", timeout+"\n"+other, "x\n"+other), "r-"},
		"an edit inside a line":       {file, Edit("b", "/p/a.go", "30", "60"), "r-"},
		"an edit of another file":     {file, Edit("b", "/p/b.go", timeout, "x"), "--"},
		"an edit that failed":         {file, failed, "--"},
		"a patch":                     {file, patch("*** Update File: a.go\n@@\n-" + timeout + "\n " + other + "\n"), "r-"},
		"a deletion":                  {file, patch("*** Delete File: a.go\n"), "rr"},
		"an edit in OpenCode":         {Read("a", "/p/a.go", "<path>a.go</path>\n1: a()\n2: b()\n"), Edit("b", "/p/a.go", "a()\nb()", "a()"), "--r"},
		"a file that may be another":  {file, Shell("b", "cat a.go", "x\n"), "--"},
		"a match in a rewritten file": {Shell("a", "grep -rn := .", "./a.go:1:"+timeout+"\n./b.go:2:"+other+"\n"), rewrite, "r-"},
		"a run that was refused":      {Shell("a", "make", "1 failed\n"), Shell("b", "make", "The user doesn't want to proceed."), "-"},
		"the old line of a diff":      {Shell("a", "git diff", "+++ b/a.go\n-old\n+new\n"), nil, "-r-"},
		"a diff of a rewritten file":  {Shell("a", "git diff", "+++ b/a.go\n+new\n+++ b/b.go\n+new\n"), rewrite, "-r--"},
		"a write":                     {file, rewrite, "rr"},
		"a read of it all":            {file, Read("b", "/p/a.go", "1\tx\n"), "rr"},
		"a read of a part":            {file, Join(Use("b", "Read", "file_path", "/p/a.go", "offset", "2"), Result("b", "2\tx\n")), "-r"},
		"a read by a command":         {file, Shell("b", "sed -n '2,9p' /p/a.go", "x\n"), "-r"},
		"a read that shows none":      {file, Read("b", "/p/a.go", "File unchanged since last read."), "--"},
		"a match that was edited":     {Shell("a", "grep -n := a.go", "1:"+timeout+"\n2:"+other+"\n"), Edit("b", "/p/a.go", timeout, "x"), "r-"},
		"a command that ran again":    {Shell("a", "make", "1 failed\n"), Shell("b", "make", "ok\n"), "r"},
		"with other settings":         {Shell("a", "make", "1 failed\n"), Join(Use("b", "Bash", "timeout", "9", "command", "make"), Result("b", "ok\n")), "r"},
		"in another folder":           {Shell("a", "make", "1 failed\n"), Join(Use("b", "Bash", "command", "make", "workdir", "/q"), Result("b", "ok\n")), "-"},
		"a short line elsewhere":      {Read("a", "/p/a.go", "a()\nreturn\nb()\nreturn\n"), Edit("b", "/p/a.go", "a()\nreturn", "a()"), "-r--"},
	} {
		h := read(c.first, c.later)
		got := ""
		for p := range h.Calls[0].Output.Passages() {
			got += map[bool]string{true: "r", false: "-"}[h.Replaced(p)]
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestACommandThatPrintsAFileIsARead(t *testing.T) {
	const header = "Command: sed\nChunk ID: 1\nWall time: 0 seconds\nOutput:\n"
	call := Join(Use("a", "Bash", "cmd", "sed -n '40,41p' src/a.go", "workdir", "/p"), Result("a", header+"first\nsecond\n"))
	output := read(call).Calls[0].Output
	assert.Equal(t, "/p/src/a.go", output.File)
	assert.Equal(t, "first\nsecond\n", output.Whole)
	assert.Equal(t, 41, output.Number(1))

	assert.Empty(t, read(Shell("a", "sed -n '40,41p' /p/a.go | grep x", "x\n")).Calls[0].Output.File)
	assert.Equal(t, "a\nb\n", read(Shell("a", "ls", `{"exit_code":0,"output":"a\nb\n"}`)).Calls[0].Output.Whole)
}
