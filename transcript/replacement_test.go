package transcript_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/transcript"
)

func TestAReplacementHoldsFromItsMomentOn(t *testing.T) {
	replace := func(at, start, end int, with Messages) transcript.Clearing {
		span := transcript.Span{Start: start, End: end}
		return transcript.Clearing{At: at, Replacements: []transcript.Replacement{{Span: span, With: with}}}
	}
	stretch := transcript.Stretch{
		Messages: Join(Prompt("a"), Say("b"), Say("c"), Prompt("d"), Say("e"), Prompt("f")),
		Clearings: []transcript.Clearing{
			replace(4, 1, 3, Say("B")),
			replace(5, 1, 3, nil),
			replace(6, 1, 1, Say("x")),
		},
	}
	for n, want := range map[int]string{3: "abc", 4: "aBd", 5: "ade", 6: "axdef"} {
		context := stretch.Context(n)
		got := ""
		for _, m := range context {
			got += m.Text
		}
		assert.Equal(t, want, got)
		assert.Equal(t, len(context), cap(context))
	}
}
