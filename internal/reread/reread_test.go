package reread_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fact"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/reread"
	"github.com/jevbench/jevbench/transcript"
)

var (
	text   = Filler(6)
	tokens = estimator.O200k(text)
)

// idle is n calls that touch no file.
func idle(name string, n int) (calls Messages) {
	for i := range n {
		calls = Join(calls, Shell(fmt.Sprint(name, i), "make", "ok"))
	}
	return calls
}

func around(past, future Messages) *reread.Tokens {
	return reread.Around(past, future, &fact.Index{}, &estimator.Meter{})
}

// withInput is a shell call with any JSON input.
func withInput(input string) Messages {
	call := Shell("x", "", text)
	call[0].Uses[0].Input = input
	return call
}

func failed(call Messages) Messages {
	call[1].Results[0].Status = transcript.Failed
	return call
}

func TestACallCountsAlikeOnBothSides(t *testing.T) {
	seen := Join(Read("r", "/proj/a.go", text), Edit("e", "lib/b.go", "x", "y"), Shell("s", "cat /proj/c.go", text), idle("old", 20))
	for name, test := range map[string]struct {
		call Messages
		want int
	}{
		"a file that was read":    {Read("x", "/proj/a.go", text), tokens},
		"a file that was edited":  {Read("x", "/proj/lib/b.go", text), tokens},
		"a file that was printed": {Read("x", "/proj/c.go", text), tokens},
		"a new file of that name": {Read("x", "/other/a.go", text), 0},
		"an edit":                 {Edit("x", "/proj/a.go", "x", "y"), 0},
		"a failed read":           {failed(Read("x", "/proj/a.go", text)), 0},
		"a failed command":        {failed(Shell("x", "cat a.go", text)), 0},
		"a range of lines":        {Shell("x", "nl -ba 'a.go' 2>&1 | sed -n '1,80p'", text), tokens},
		"a search":                {Shell("x", "rg rate a.go", text), 0},
		"sed that edits":          {Shell("x", "sed -i 's/x/y/' a.go", text), 0},
		"a third of a command":    {Shell("x", "cat a.go new.go; echo; git status", text), tokens / 3},
		"after cd":                {Shell("x", "cd /other && head -n 5 a.go", text), 0},
		"Codex's folder":          {withInput(`{"cmd":"sed -n '1,80p' a.go","workdir":"/proj"}`), tokens},
		"Codex's other folder":    {withInput(`{"cmd":"sed -n '1,80p' a.go","workdir":"/other"}`), 0},
		"Codex's list of words":   {withInput(`{"command":["bash","-lc","cat a.go"]}`), tokens},
		"Codex's script":          {withInput(`{"input":"text(await tools.exec_command({cmd: 'cat a.go'}))"}`), tokens},
	} {
		assert.Equal(t, &reread.Tokens{Calls: 20, Before: test.want}, around(Join(seen, test.call, idle("b", 19)), idle("a", 20)), name)
		assert.Equal(t, &reread.Tokens{Calls: 20, After: test.want}, around(Join(seen, idle("b", 20)), Join(idle("a", 19), test.call)), name)
	}
}

func TestAFileIsSeenOnlyBeforeTheWindow(t *testing.T) {
	twice := func(file string) Messages { return Join(Read(file+"1", file, text), Read(file+"2", file, text)) }
	past := Join(idle("old", 38), twice("/a.go"))
	future := Join(twice("/b.go"), Read("x", "/a.go", text), idle("a", 17), Read("late", "/a.go", text))
	assert.Equal(t, &reread.Tokens{Calls: 20, After: tokens}, around(past, future))
}

func TestShortWindowsHaveOneLength(t *testing.T) {
	past := Join(Read("r", "/a.go", text), idle("old", 20), Read("x", "/a.go", text), idle("b", 8))
	assert.Equal(t, &reread.Tokens{Calls: 15, Before: tokens}, around(past, idle("a", 18)))
	assert.Equal(t, &reread.Tokens{Calls: 8}, around(past, idle("a", 8)))
	assert.Nil(t, around(past, idle("a", 4)))
	assert.Nil(t, around(idle("b", 9), idle("a", 20)))
}
