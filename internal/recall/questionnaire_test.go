package recall_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/chat"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/transcript"
)

type scripted struct{ prompt, reply string }

func (s *scripted) Complete(_ context.Context, prompt chat.Prompt) (*chat.Reply, error) {
	s.prompt = prompt.Text
	return &chat.Reply{Text: s.reply}, nil
}

func TestQuestionnaire(t *testing.T) {
	questionnaire := quiz(corpus.Case{
		Past: past, Future: Join(Say("I think applyVolumeTariff came with 9f31c0e."), Edit("e", "x", lineB, "y")),
		Planted: []transcript.Planted{{Question: "Which ticket?", Answer: "58214"}},
	}).Questionnaire(past)

	for reply, want := range map[string]recall.Readings{
		"1: applyVolumeTariff\n2: 9f31c0e\n3: " + lineB + "\n4: ticket 58214": "rrrr",
		"**1.** `applyVolumeTariff()`\n2) unknown\n3: total*tax\n9: extra":    "rawa",
		"1: applyVolumeTariffs\n1: applyVolumeTariff\n2:\n4: I don't know":    "waaa",
	} {
		model := &scripted{reply: reply}
		readings, err := questionnaire.Ask(t.Context(), model, Say("All that is left."))
		require.NoError(t, err)
		assert.Equal(t, want, readings, reply)

		assert.Contains(t, model.prompt, "All that is left.")
		assert.Contains(t, model.prompt, "1: An identifier: I think ____ came with ….\n2: A hash or an id: I think … came with ____.\n"+
			"3: A line of text: taxed := total + ____\n4: Which ticket?\n")
	}
	_, err := questionnaire.Ask(t.Context(), &scripted{reply: "I would rather not."}, nil)
	assert.Error(t, err)
}
