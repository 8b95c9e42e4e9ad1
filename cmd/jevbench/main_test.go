package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/transcript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"jevbench": main, "plugin": plugin})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			return errors.Join(os.CopyFS(env.WorkDir, os.DirFS("testdata/files")), os.CopyFS(filepath.Join(env.WorkDir, "bridge"), os.DirFS("../../examples/bridge")))
		},
	})
}

// output runs a command that must succeed.
func output(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	require.Equal(t, exitDone, execute(t.Context(), args, nil, &stdout, &stderr), stderr.String())
	return stdout.String()
}

// attempt runs a command and returns its exit code with all that it printed.
func attempt(t *testing.T, args ...string) (int, string) {
	var printed strings.Builder
	return execute(t.Context(), args, nil, &printed, &printed), printed.String()
}

// decoded runs a command that must succeed, and reads its output as JSON.
func decoded[T any](t *testing.T, args ...string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(output(t, append(args, "--format", "json")...)), &value))
	return value
}

func summary(t *testing.T, args ...string) *analysis.Summary {
	t.Helper()
	return decoded[*analysis.Summary](t, args...)
}

// synthesise writes n transcripts to the folder logs.
func synthesise(t *testing.T, n string) { output(t, "corpus", "synth", "--out", "logs", "--count", n) }

// writeMessages writes a transcript to s.json.
func writeMessages(t *testing.T, messages []transcript.Message) {
	data, err := json.Marshal(messages, transcript.JSONOptions)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("s.json", data, 0o600))
}
