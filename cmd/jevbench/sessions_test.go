package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/study/listing"
)

func TestWhatTheHostKeptAtEachBoundary(t *testing.T) {
	x := decoded[*explain.Explanation](t, "explain", faultLog("claude-tail-kept-twice.jsonl"), "--strategy", "host-summary")
	require.Len(t, x.Cases, 2)
	assert.Equal(t, 1, x.Cases[1].Facts)
	assert.Empty(t, x.Cases[1].Lost)

	s := summary(t, "run", faultLog("claude-advisor-usage.jsonl"))
	assert.InDelta(t, 19_999, *s.Costs.Each[0].Prefix, 0)
}

func TestAChildIsScoredOnlyWithItsParent(t *testing.T) {
	child := faultLog("codex-history-base/child.jsonl")
	x := decoded[*explain.Explanation](t, "explain", child, "--cases", "boundary")
	assert.Greater(t, x.Cases[0].TokensBefore, 712)

	data, err := os.ReadFile(child)
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("child.jsonl", data, 0o600))
	code, printed := attempt(t, "run", "child.jsonl", "--cases", "boundary")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, `child.jsonl:1: its earlier history is in another log, rollout "P", which was not found; 1 case left unscored`)
	assert.Contains(t, printed, "no case can be scored")

	// What follows the child's own compaction does not depend on the parent.
	s := summary(t, "run", "child.jsonl")
	assert.Equal(t, 1, s.Corpus.UnscoredCases)
	assert.Equal(t, map[corpus.CaseKind]int{corpus.End: 1}, s.Corpus.Kinds)
}

func TestSessionsThatShareAFileAreSeparateTranscripts(t *testing.T) {
	path := faultLog("two-codex-sessions.jsonl")
	s := summary(t, "run", path, "--by", "transcript")
	assert.Equal(t, 2, s.Corpus.Transcripts)
	assert.Equal(t, 2, s.Corpus.Sessions)
	assert.Equal(t, "two-codex-sessions.jsonl#2", s.Breakdowns[0].Groups[1].Name)
	assert.Equal(t, 2, decoded[[]listing.Entry](t, "corpus", "ls", path)[0].Sessions)

	assert.Contains(t, output(t, "compact", path), "task B")
	for _, name := range []string{"A", "1", "two-codex-sessions.jsonl#1"} {
		assert.Contains(t, output(t, "compact", path, "--transcript", name), "task A", name)
		assert.Len(t, decoded[*explain.Explanation](t, "explain", path, "--transcript", name).Cases, 1, name)
	}
	assert.Len(t, decoded[*explain.Explanation](t, "explain", path).Cases, 2)
	code, _ := attempt(t, "compact", faultLog("codex-rollback.jsonl"), "--transcript", "codex-rollback.jsonl#2")
	assert.Equal(t, 2, code)
	code, printed := attempt(t, "compact", path, "--transcript", "C")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "two-codex-sessions.jsonl#1")
}

// writeRollout writes a Codex session with one compaction. The agent then needs a hash, which the summary has or lacks.
func writeRollout(t *testing.T, id, parent string, summaryKeeps bool, more string) {
	hash := fmt.Sprintf("%x", "h"+id+"ash")
	kept := map[bool]string{true: hash}[summaryKeeps]
	lines := []string{
		fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"parent_thread_id":%q}}`, id, parent),
		fmt.Sprintf(`{"type":"response_item","payload":{"role":"user","content":"Commit f%s is at fault."}}`, hash),
		fmt.Sprintf(`{"type":"compacted","payload":{"message":"About f%s.","replacement_history":[]}}`, kept),
		fmt.Sprintf(`{"type":"response_item","payload":{"role":"assistant","content":"I revert f%s."}}`, hash),
		more,
	}
	require.NoError(t, os.MkdirAll("logs", 0o700))
	require.NoError(t, os.WriteFile(filepath.Join("logs", id+".jsonl"), []byte(strings.Join(lines, "\n")), 0o600))
}

func TestSubagentsCountWithTheirParent(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRollout(t, "a", "", true, "")
	writeRollout(t, "b", "", false, "")
	writeRollout(t, "c", "a", true, "")
	writeRollout(t, "d", "c", true, "")
	run := []string{"run", "logs", "--strategy", "host-summary", "--cases", "boundary"}

	s := summary(t, append(run, "--out", "whole", "--by", "transcript")...)
	assert.Equal(t, 4, s.Corpus.Transcripts)
	assert.Equal(t, 2, s.Corpus.Sessions)
	assert.InDelta(t, 0.5, *s.Rows[0].Recall, 0, "as four transcripts it would be 0.75")
	assert.Len(t, s.Breakdowns[0].Groups, 4)
	assert.Contains(t, output(t, "report", "whole"), "4 transcripts of 2 sessions")

	output(t, append(run, "--shard", "1/2", "--out", "one")...)
	output(t, append(run, "--shard", "2/2", "--out", "two")...)
	assert.Equal(t, output(t, "report", "whole", "--format", "csv"), output(t, "report", "one", "two", "--format", "csv"))
}

func TestRunNamesEachUnknownTypeOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRollout(t, "a", "", true, `{"type":"history_edit","payload":{}}`)
	writeRollout(t, "b", "", true, `{"type":"history_edit","payload":{}}`)
	code, printed := attempt(t, "run", "logs")
	assert.Equal(t, exitDone, code)
	assert.Contains(t, printed, `a.jsonl:5: passed over 2 records of the unknown type "history_edit"`)
	assert.Equal(t, 1, strings.Count(printed, "history_edit"))
}
