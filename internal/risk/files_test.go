package risk_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/transcript"
)

// patchCall is a call whose free text is, or applies, a patch.
func patchCall(id, input, output string, status transcript.Status) Messages {
	call := Join(Use(id, "Edit", "input", input), Result(id, output))
	call[1].Results[0].Status = status
	return call
}

func TestAPatchIsAnEditOfEachOfItsFiles(t *testing.T) {
	const update = "*** Begin Patch\n*** Update File: src/a.go\n-x\n*** Update File: /proj/b.go\n-y\n*** End Patch"
	patch := patchCall("p", update, "Success.", transcript.Unstated)
	added := patchCall("n", "*** Begin Patch\n*** Add File: /proj/b.go\n+y\n*** End Patch", "Success.", transcript.Unstated)
	reads := Join(Read("a", "/proj/src/a.go", "x"), Read("b", "/proj/b.go", "y"))
	beforePatch := func(deleted Messages) scene {
		s := between(deleted, nil)
		s.future = patch
		return s
	}
	script := "await tools.apply_patch(" + jstext.Quote(update) + "); text(await tools.exec_command({cmd: 'make'}))"
	failedScript := func(output string) scene { return between(patchCall("s", script, output, transcript.Failed), nil) }

	for name, test := range map[string]struct {
		scene scene
		want  risk.Counts
	}{
		"reads outlive it":        {between(Join(reads, patch), reads), risk.Counts{"stale_value": 2, "lost_edit": 1}},
		"reads are gone":          {beforePatch(reads), risk.Counts{"dropped_before_edit": 2}},
		"added file is gone":      {beforePatch(added), risk.Counts{"dropped_before_edit": 1, "lost_edit": 1}},
		"an update holds no file": {beforePatch(patch), risk.Counts{"lost_edit": 1}},
		"two files could be meant": {
			beforePatch(Join(Read("a", "/one/src/a.go", "x"), Read("b", "/two/src/a.go", "x"))), risk.Counts{},
		},
		"only its command failed": {failedScript(`{"exit_code":2,"output":"no"}`), risk.Counts{"lost_edit": 1, "lost_error": 1}},
		"its patch failed":        {failedScript("Script error:\napply_patch verification failed: no"), risk.Counts{"lost_error": 1}},
		"the script is wrong":     {failedScript("Script error:\nSyntaxError: no"), risk.Counts{"lost_error": 1}},
	} {
		assert.Equal(t, test.want, audit(test.scene), name)
	}
}
