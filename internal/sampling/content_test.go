package sampling_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/transcript"
)

func TestClassify(t *testing.T) {
	for _, test := range []struct {
		text string
		tool transcript.ToolKind
		want sampling.Content
	}{
		{"The cache is cleared when a price changes, so that no old total is ever shown to a buyer.", transcript.Read, sampling.Prose},
		{"1\tfunc add(a, b int) int {\n2\t\treturn a + b\n3\t}", transcript.Read, sampling.Code},
		{"[12:01:07] WARN retry=3 status=503\nok  pkg/rates 0.31s [cached]", transcript.Shell, sampling.Logs},
		{"[\n  {\"id\": 1}\n]\n", transcript.Shell, sampling.JSON},
		{"価格が変わるとキャッシュは消去されます。", transcript.Shell, sampling.CJK},
		{strings.Repeat("9f31c0e47ab2d8864c1e0b7a5d3f92c6\n", 3), transcript.Shell, sampling.Encoded},
	} {
		assert.Equal(t, test.want, sampling.Classify(transcript.Piece{Text: test.text, Part: transcript.Output}, test.tool), test.text)
	}
}

func TestSizeCountsTextInputsAndResults(t *testing.T) {
	messages := fixture.Join(fixture.Prompt("hello 🙂"), fixture.Use("a", "Bash"), fixture.Result("a", "world"))
	messages[1].Uses[0].Mirror = new("a copy that is not counted")
	want := estimator.Size{Messages: 3, Chars: 8 + 2 + 5, Tokens: estimator.O200k("hello 🙂") + 2}
	assert.Equal(t, want, new(estimator.Meter).Size(messages))
}

func TestSamplesSkipShortAndRepeatedTexts(t *testing.T) {
	text := fixture.Filler(5)
	session := &transcript.Transcript{Stretches: []transcript.Stretch{{Messages: fixture.Join(fixture.Prompt(text), fixture.Say("ok"), fixture.Say(text))}}}
	assert.Equal(t, map[sampling.Content][]sampling.Sample{sampling.Prose: {{Heuristic: 35, Bytes: 140, Tokens: 35}}},
		sampling.Samples(session, &estimator.Meter{}, parallel.Each))
}
