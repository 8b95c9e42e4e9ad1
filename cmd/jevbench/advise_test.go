package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/study/advise"
)

func TestAPerfectAdviserHintsOnlyWhereNothingIsLost(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMessages(t, Join(Prompt("go"), longTurn("a", 9000, ""), longTurn("b", 9000, "commit 9f31c0e"), Shell("c", "git show 9f31c0e", "")))
	got := map[string]string{}
	for _, p := range decoded[advise.Report](t, "advise", "s.json", "--asker", "oracle").Policies {
		if got[p.Name] = fmt.Sprint(p.Hints); p.Hints > 0 {
			got[p.Name] = fmt.Sprint(p.Hints, *p.Safe, *p.Lost, *p.Found)
		}
	}
	assert.Subset(t, got, map[string]string{"the adviser": "1 1 0 1", "always": "2 0.5 0.5 1", "from 60% full": "1 0 1 0", "never": "0"})

	outgrown := decoded[advise.Report](t, "advise", "s.json", "--asker", "oracle", "--window", "1000")
	assert.Equal(t, 1, outgrown.Outgrown)
	assert.Less(t, *outgrown.Policies[0].Usage, 1.0)
	assert.NotZero(t, execute(t.Context(), []string{"advise", "s.json", "--asker", "oracle", "--asker", "sim"}, nil, io.Discard, io.Discard))
}

func TestTheAdviserReplaysFromARecording(t *testing.T) {
	server := newService(t, noisyJev())
	synthesise(t, "2")
	live := decoded[advise.Report](t, "advise", "logs", "--asker", "live", "--record", "r.jsonl")
	server.Close()
	assert.Zero(t, live.Failed)
	assert.Equal(t, live.Policies, decoded[advise.Report](t, "advise", "logs", "--asker", "replay:r.jsonl").Policies)
}

func TestAdviseRefusesAStretchOfTooManyTurnsAndReadsTheRest(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMessages(t, slices.Repeat(Join(Prompt("go on"), Say("done")), 2300))
	require.NoError(t, os.Rename("s.json", "endless.json"))
	writeMessages(t, Join(Prompt("go"), longTurn("a", 9000, ""), longTurn("b", 9000, "")))
	var stdout, stderr strings.Builder
	require.Zero(t, execute(t.Context(), []string{"advise", "endless.json", "s.json", "--format", "json"}, nil, &stdout, &stderr), stderr.String())
	assert.Contains(t, stderr.String(), "endless.json: a stretch of 2299 turns in 4600 messages is over the limit")
	assert.Contains(t, stdout.String(), `"unreadable_files": 1`)
}
