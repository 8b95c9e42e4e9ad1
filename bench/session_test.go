package bench_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/transcript"
)

func TestAnUnscoredTranscriptDisplacesNoOther(t *testing.T) {
	short := Join(Prompt("go"), Shell("a", "ls", "x"))
	doubted := transcript.Stretch{Messages: Join(short, Say("done")), Doubts: []transcript.Doubt{{}}}
	run := measure(t, runner(t, fastJev), source("short", transcript.Stretch{Messages: short}), source("long", doubted))
	assert.Equal(t, record.Intake{Transcripts: 1, Cases: 1, Records: 1, UnscoredCases: 1}, run.Manifest.Intake)
}

func TestExplainMasksASecretThatAnEditBroughtIn(t *testing.T) {
	secret := fmt.Sprintf("q7Zk%dxLm41Pw8Rt", 29)
	edit := transcript.Replacement{Span: transcript.Span{Start: 2, End: 3}, With: Result("a", "DB_PASSWORD="+secret)}
	before := transcript.Stretch{
		Messages:  Join(Prompt("go"), Shell("a", "cat .env", "x"), Chat()),
		Clearings: []transcript.Clearing{{At: 3, Replacements: []transcript.Replacement{edit}}},
	}
	after := transcript.Stretch{Messages: Join(Summary("s"), Shell("b", "login "+secret, "ok")), Opening: &transcript.Compaction{Kept: 1}}
	session := corpus.Session{Transcript: &transcript.Transcript{Stretches: []transcript.Stretch{before, after}}}
	x, err := explain.Run(t.Context(), runner(t, []string{"drop-all"}).Scanner, []corpus.Session{session}, nil)
	require.NoError(t, err)
	require.Len(t, x.Cases[0].Lost, 1)
	assert.Equal(t, "[secret]", x.Cases[0].Lost[0].Text)
}
