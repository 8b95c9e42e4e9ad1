package main

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

func assertFits100Columns(t *testing.T, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
	}
}

func TestTablesFit100Columns(t *testing.T) {
	text := output(t, "run", "--strategy", "fast-jev:marker=true", "--strategy", "fast-jev:keepThreshold=0.15,truncateHeadChars=100",
		"--asker", "stub:truncate", "--asker", "stub:keep")
	assertFits100Columns(t, text)
	assert.Contains(t, text, "(1) fast-jev:keepThreshold=0.15,truncateHeadChars=100")
}

func TestDefaultOutputIsOneScreen(t *testing.T) {
	for _, corpus := range []string{"built-in", "claude-code"} {
		t.Run(corpus, func(t *testing.T) {
			args := []string{"run"}
			if corpus != "built-in" {
				args = append(args, reference.Path(t, "corpus/"+corpus))
			}
			text := output(t, args...)
			lines := strings.Split(text, "\n")
			assert.True(t, strings.HasPrefix(lines[0], "What was measured"))
			assert.LessOrEqual(t, len(lines), 55)
			assertFits100Columns(t, text)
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
	run, err := record.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, 1, s.Corpus.UnscoredCases, "of the 23, one is in a log that lacks its start")
	for i, want := range []struct{ tokens, recall float64 }{{2900, 0.32}, {8400, 0.44}, {29_000, 0.83}} {
		var sizes, recalls []float64
		for _, session := range run.Transcripts {
			for _, c := range session.Cases {
				sizes = append(sizes, float64(c.Records[s.Rows[i].Key()].Output.Tokens))
			}
		}
		for _, kind := range s.Breakdowns[0].Groups {
			if kind.Facts > 100 {
				recalls = append(recalls, *kind.Cells[i].Recall)
			}
		}
		require.Len(t, sizes, 22)
		assert.InEpsilon(t, want.tokens, stats.Percentiles(sizes, 0.5)[0], 0.12, s.Rows[i].Key())
		assert.Less(t, slices.Min(recalls), want.recall)
		assert.Greater(t, slices.Max(recalls), want.recall)
	}
}

func TestDrawersAndRenderedText(t *testing.T) {
	rows := summary(t, "run", "--max-cuts", "1", "--asker", "stub:drop", "--strategy", "fast-jev", "--strategy", "fast-jev:drawer=true",
		"--strategy", "plus", "--strategy", "opencode").Rows
	plain, filed, plus, rendered := rows[0], rows[1], rows[2], rows[3]
	assert.Equal(t, plain.Recall, filed.Recall)
	assert.Zero(t, *plain.Recoverable)
	assert.InDelta(t, 1, *filed.Recall+*filed.Recoverable, 1e-9)
	assert.InDelta(t, 1, *plus.Recall+*plus.Recoverable, 1e-9)
	assert.Greater(t, *filed.TokensKept, *plain.TokensKept)
	assert.Greater(t, *rendered.TokensKept, *plain.TokensKept)
	assert.Less(t, *rendered.Recall, *plain.Recall, "it cuts even pinned inputs")
	assert.NoDirExists(t, ".jev-drawer")
}
