package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/risk"
)

func faultLog(name string) string {
	return filepath.Join("..", "..", "internal", "logformat", "testdata", "faults", name)
}

// compactRisks returns the risk flags that compact gives for a log.
func compactRisks(t *testing.T, log string, args ...string) risk.Counts {
	t.Helper()
	type compaction struct {
		Risks risk.Counts `json:"risks"`
	}
	return decoded[compaction](t, append([]string{"compact", log}, args...)...).Risks
}

func TestAPatchsRemovedLinesAreNeeded(t *testing.T) {
	explained := output(t, "explain", faultLog("codex-patch-old-lines.jsonl"), "--cases", "boundary", "--asker", "stub:drop")
	assert.Contains(t, explained, "Lost: 2 of 2 facts.")
	assert.Contains(t, explained, "lost line: sum := price*count + shipping - rebate(count)")
}

func TestCallsInsideScriptsCountAsIfMadeDirectly(t *testing.T) {
	log := faultLog("codex-code-mode.jsonl")
	risks := compactRisks(t, log, "--asker", "stub:drop")
	assert.Equal(t, 1, risks["lost_edit"])
	assert.Equal(t, 2, risks["lost_error"])
	assert.Contains(t, output(t, "explain", log, "--asker", "stub:drop"), "codex-code-mode.jsonl:3 (/proj/rates.go)")
}

func TestAScriptStaysVerbatim(t *testing.T) {
	kept := output(t, "compact", faultLog("codex-code-mode.jsonl"), "--strategy", "none", "--format", "json")
	require.Contains(t, kept, `"const patch = \"*** Begin Patch\\n*** Update File: /proj/rates.go\\n@@\\n-const limit = 1\\n`)
}

func TestAGoalWithNoHumanPromptIsFlagged(t *testing.T) {
	log := faultLog("host-text-goal.jsonl")
	assert.Equal(t, 1, compactRisks(t, log, "--asker", "stub:drop")["no_human_goal"])
	assert.Zero(t, compactRisks(t, log, "--asker", "stub:drop", "--strategy", "fast-jev:goal=Move the export")["no_human_goal"])
	assert.Regexp(t, `flag no_human_goal .*\s+host-text-goal.jsonl:17 `, output(t, "explain", log, "--asker", "stub:drop"))
}

func TestACutAmongParallelCallsIsFlagged(t *testing.T) {
	log := faultLog("parallel-group.jsonl")
	risks := compactRisks(t, log, "--asker", "stub:truncate")
	assert.Equal(t, 1, risks["cut_in_group"])
	assert.Zero(t, risks["missing_result"], "Claude Code finds every result if all are cut")
	assert.Zero(t, compactRisks(t, log, "--asker", "stub:drop")["cut_in_group"])
	assert.Regexp(t, `flag cut_in_group .*\s+parallel-group.jsonl:5 \(Read\)\n`, output(t, "explain", log, "--asker", "stub:truncate"))
}

func TestOneCutAmongParallelCallsLosesTheOtherResults(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMessages(t, fixture.Join(
		fixture.Prompt("Read both."), fixture.Use("a", "Read", "file_path", "a.go"), fixture.Use("b", "Read", "file_path", "b.go"),
		fixture.Result("a", "too short to cut"), fixture.Result("b", fixture.Filler(100)), fixture.Chat(),
	))
	assert.Equal(t, 1, compactRisks(t, "s.json", "--asker", "stub:truncate")["missing_result"])
}

func TestAQueuedPromptThatWouldBeLostIsFlagged(t *testing.T) {
	explain := func(args ...string) string {
		return output(t, append([]string{"explain", faultLog("queued-prompt.jsonl"), "--cases", "boundary"}, args...)...)
	}
	assert.Regexp(t, `flag lost_queued_prompt \(high\), 1: [\w\s,-]+\squeued-prompt.jsonl:6\n`, explain("--asker", "stub:drop"))
	assert.NotContains(t, explain("--asker", "stub:keep"), "lost_queued_prompt")
	assert.NotContains(t, explain("--strategy", "drop-all"), "lost_queued_prompt")
}

func TestAnOlderRunHasNoFigureForAFlagThatItDidNotCheck(t *testing.T) {
	released := reference.Path(t, "released/edfb3f7/run")
	for _, format := range []string{"json", "csv"} {
		old := output(t, "report", released, "--format", format)
		current := output(t, "run", faultLog("parallel-group.jsonl"), "--format", format)
		assert.Contains(t, old, "lost_edit")
		for _, flag := range []string{"no_human_goal", "missing_result", "cut_in_group", "lost_queued_prompt"} {
			assert.NotContains(t, old, flag, format)
			assert.Contains(t, current, flag, format)
		}
	}
	output(t, "gate", released, released)
	code, printed := attempt(t, "gate", released, released, "--max", "missing_result=0")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "missing_result cannot be checked")
}
