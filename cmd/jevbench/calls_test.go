package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/risk"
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
