package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGeminiLosesNothingThatItsTailHas(t *testing.T) {
	explained := output(t, "explain", faultLog("gemini-compress-tail.jsonl"), "--cases", "boundary", "--strategy", "host-summary")
	assert.Contains(t, explained, "Lost: 0 of 1 fact")
}

func TestAGeminiCommandWithAnExitCodeHasFailed(t *testing.T) {
	assert.Equal(t, 1, compactRisks(t, faultLog("gemini-exit-code.jsonl"), "--asker", "stub:drop")["lost_error"])
}
