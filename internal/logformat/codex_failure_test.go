package logformat

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

func TestCodexFailures(t *testing.T) {
	const completed = "Script completed\nWall time 0.1 seconds\nOutput:\n\n"
	for output, want := range map[string]bool{
		"Process exited with code 2\nOutput:\nno":                       true,
		"Process exited with code 0\nOutput:\nExit code: 1\nWall time":  false,
		`{"output":"no","metadata":{"exit_code":1}}`:                    true,
		`{"output":"yes","metadata":{"exit_code":0}}`:                   false,
		"apply_patch verification failed: no such lines":                true,
		"exec_command failed for `ps`: denied":                          true,
		"aborted by user after 2.0s":                                    true,
		"Script failed\nWall time 0.1 seconds\nOutput:\nScript error:":  true,
		"Script running with cell ID 4\nWall time 9 seconds\nOutput:\n": false,

		completed + `{"exit_code":0,"output":"a"}{"exit_code":1,"output":"b"}`: true,
		completed + "{\n  \"exit_code\": 128,\n  \"output\": \"no\"\n}":        true,
		completed + "Exit code: 1\nWall time: 1 seconds\nOutput:\nno":          true,
		completed + `{"exit_code":0,"output":"{\"exit_code\":1}"}`:             false,
		completed + `{"job":"a file that was printed","exit_code":1}`:          false,
		completed + "Script failed\n":                                          false,
	} {
		assert.Equal(t, want, codexFailed(output), output)
	}
}

func TestAShellThatTakesAPatchOrAScriptHasTheKindOfWhatItDoes(t *testing.T) {
	const patch = "*** Begin Patch\n*** Delete File: a.go\n*** End Patch"
	for text, want := range map[string]transcript.ToolKind{
		"await tools.exec_command({cmd: 'ls'})":                                      transcript.Shell,
		"await tools.apply_patch(`" + patch + "`)":                                   transcript.Edit,
		"await tools.apply_patch(`" + patch + "`); tools.exec_command({cmd: 'ls'});": transcript.Edit,
		"await tools.update_plan({})":                                                transcript.Other,
		"ls -l":                                                                      transcript.Shell,
	} {
		assert.Equal(t, want, kindOfUse("exec", `{"input":`+jstext.Quote(text)+"}"), text)
	}
	assert.Equal(t, transcript.Edit, kindOfUse("shell", `{"command":["apply_patch",`+jstext.Quote(patch)+"]}"))
}
