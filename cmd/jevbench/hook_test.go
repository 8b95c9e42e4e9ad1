package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

type object = map[string]any

// claudeBlocks returns a message's content as Claude Code logs it.
func claudeBlocks(m transcript.Message) (blocks []object) {
	if m.HasText() {
		blocks = append(blocks, object{"type": "text", "text": m.Text})
	}
	for _, use := range m.Uses {
		blocks = append(blocks, object{"type": "tool_use", "id": use.ID, "name": use.Tool, "input": jsontext.Value(use.Input)})
	}
	for _, result := range m.Results {
		blocks = append(blocks, object{"type": "tool_result", "tool_use_id": result.ID, "content": result.Text})
	}
	return blocks
}

// claudeLogOf returns a log of Claude Code with a synthetic session of at least so many o200k tokens.
func claudeLogOf(b *testing.B, tokens int) []byte {
	var log bytes.Buffer
	messages := synth.Generate(synth.Options{Seed: 1, Calls: 1000}, 0).Stretches[0].Messages
	for i, m := range messages {
		if tokens <= 0 && m.Role == transcript.Assistant {
			break
		}
		id := strconv.Itoa(i + 1)
		record := object{"type": m.Role, "uuid": id, "parentUuid": strconv.Itoa(i), "message": object{"id": id, "content": claudeBlocks(m)}}
		if len(m.Results) > 0 {
			record["toolUseResult"] = object{"stdout": m.Results[0].Text}
		}
		require.NoError(b, json.MarshalWrite(&log, record))
		log.WriteByte('\n')
		for piece := range transcript.Pieces(messages[i : i+1]) {
			tokens -= estimator.O200k(piece.Text)
		}
	}
	require.LessOrEqual(b, tokens, 0)
	return log.Bytes()
}

// BenchmarkHookRun times a process of its own, as a host starts one, on a session of 200,000 tokens. It should take under 0.2 s.
func BenchmarkHookRun(b *testing.B) {
	path := filepath.Join(b.TempDir(), "session.jsonl")
	require.NoError(b, os.WriteFile(path, claudeLogOf(b, 200_000), 0o600))
	input, err := json.Marshal(object{"hook_event_name": "SessionStart", "source": "compact", "transcript_path": path})
	require.NoError(b, err)

	cpuSeconds := 0.0
	for b.Loop() {
		// TestMain has put this build of jevbench first on the path.
		process := exec.Command("jevbench", "hook", "run", "claude-code")
		process.Stdin = bytes.NewReader(input)
		printed, err := process.Output()
		require.NoError(b, err)
		var reply map[string]map[string]string
		require.NoError(b, json.Unmarshal(printed, &reply))
		require.True(b, quotation.In(reply["hookSpecificOutput"]["additionalContext"]))
		cpuSeconds += (process.ProcessState.UserTime() + process.ProcessState.SystemTime()).Seconds()
	}
	b.ReportMetric(cpuSeconds/float64(b.N), "cpu-s/op")
}
