package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/risk"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"jevbench": main, "plugin": plugin})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			return errors.Join(os.CopyFS(env.WorkDir, os.DirFS("testdata/files")), os.CopyFS(env.WorkDir, os.DirFS("../../examples")))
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

func summary(t *testing.T, args ...string) *bench.Summary {
	t.Helper()
	var s bench.Summary
	require.NoError(t, json.Unmarshal([]byte(output(t, append(args, "--format", "json")...)), &s))
	return &s
}

func TestTablesFit100Columns(t *testing.T) {
	text := output(t, "run", "--strategy", "fast-jev:marker=true", "--strategy", "fast-jev:keepThreshold=0.15,truncateHeadChars=100",
		"--asker", "stub:truncate", "--asker", "stub:keep")
	for line := range strings.SplitSeq(text, "\n") {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
	}
	assert.Contains(t, text, "(1) fast-jev:keepThreshold=0.15,truncateHeadChars=100")
}

func TestDefaultOutputIsTwoScreens(t *testing.T) {
	for _, corpus := range []string{"built-in", "claude-code"} {
		t.Run(corpus, func(t *testing.T) {
			args := []string{"run"}
			if corpus != "built-in" {
				args = append(args, reference.Path(t, "corpus/"+corpus))
			}
			lines := strings.Split(output(t, args...), "\n")
			assert.True(t, strings.HasPrefix(lines[0], "Verdict: "))
			assert.LessOrEqual(t, len(lines), 100)
			for _, line := range lines {
				assert.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
			}
		})
	}
}

func TestNoneRaisesNoFlagOnRealLogs(t *testing.T) {
	row := summary(t, "run", reference.Path(t, "corpus/claude-code"), "--strategy", "none", "--cases", "boundary,blind,end").Rows[0]
	assert.Equal(t, risk.Counts{}.Complete(), row.Risks)
	assert.InDelta(t, 1, *row.Recall, 0)
}

func TestNoReadableTranscriptIsExit2(t *testing.T) {
	var stdout, stderr strings.Builder
	assert.Equal(t, 2, execute(t.Context(), []string{"run", "-"}, strings.NewReader("notes"), &stdout, &stderr))
	assert.Empty(t, stdout.String())
}

// An independent prototype gave these median sizes at real compactions. Its fact
// rules were looser and its mix of facts another, so each of its recalls should
// lie between ours for the kind that survives least and the kind that survives most.
func TestRealLogsAgreeWithThePrototype(t *testing.T) {
	dir := t.TempDir()
	s := summary(t, "run", reference.Path(t, "corpus/claude-code"), "--cases", "boundary", "--by", "kind", "--out", dir,
		"--strategy", "host-summary", "--strategy", "fast-jev", "--asker", "stub:drop", "--asker", "stub:truncate")
	run, err := bench.Load(dir)
	require.NoError(t, err)
	for i, want := range []struct{ tokens, recall float64 }{{2900, 0.32}, {8400, 0.44}, {29_000, 0.83}} {
		var sizes, recalls []float64
		for _, session := range run.Transcripts {
			for _, c := range session.Cases {
				sizes = append(sizes, float64(c.Record(s.Rows[i].Key()).Output.Tokens))
			}
		}
		for _, kind := range s.Breakdowns[0].Groups {
			if kind.Facts > 100 {
				recalls = append(recalls, *kind.Cells[i].Recall)
			}
		}
		require.Len(t, sizes, 23)
		assert.InEpsilon(t, want.tokens, stats.Percentiles(sizes, 0.5)[0], 0.12, s.Rows[i].Key())
		assert.Less(t, slices.Min(recalls), want.recall)
		assert.Greater(t, slices.Max(recalls), want.recall)
	}
}
