package chat

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func anyReply(string) error { return nil }

func TestReasoningIsStripped(t *testing.T) {
	const plain, quoting = "Summarise.", "The parser drops <think> and </think>."
	for _, test := range []struct{ prompt, reply, want string }{
		{plain, "Done.\n", "Done.\n"},
		{plain, "\n<think>\nhm\n</think>\n\nDone.", "Done."},
		{plain, "<thinking>hm</thinking>Done.", "Done."},
		{plain, "hm</think>Done.", "Done."},
		{plain, "One. <think>hm</think>Two. <think>hm</think>Three.", "One. Two. Three."},
		{plain, "Done.<think>but wait", "Done."},
		{plain, "<think>hm</think>and more</think>Done.", "Done."},
		{quoting, "<think>hm</think>It drops <think> and </think>.", "It drops <think> and </think>."},
		{quoting, "hm\n</think>\nIt drops <think>.", "It drops <think>."},
		{quoting, "It drops `</think>` and `<think>`.", "It drops `</think>` and `<think>`."},
	} {
		reply, err := accept(Prompt{Text: test.prompt, Check: anyReply}, 0, &Reply{Text: test.reply})
		require.NoError(t, err, test.reply)
		assert.Equal(t, test.want, reply.Text)
	}
	for _, prompt := range []string{plain, quoting} {
		for _, text := range []string{"<think>never closed", "<think>hm</think>\n", "hm</think>"} {
			_, err := accept(Prompt{Text: prompt, Check: anyReply}, 0, &Reply{Text: text})
			assert.ErrorContains(t, err, "reasoning and no answer", text)
		}
	}
}

func TestAPromptIsCutShortBelowTwoThirds(t *testing.T) {
	for counted, cut := range map[int]bool{0: false, 1999: true, 2000: false, 4000: false} {
		_, err := accept(Prompt{Check: anyReply}, 3000, &Reply{Text: "Done.", InputTokens: counted})
		assert.Equal(t, cut, err != nil, counted)
	}
}

func TestARecordedReplyOfTheFirstReleaseIsJudgedWhenItIsRead(t *testing.T) {
	prompt := Prompt{Text: "Summarise all of these many words for me.", Check: anyReply}
	reply, err := (&entry{Reply: &Reply{Text: "<think>hm</think>Done."}}).answer(prompt)
	require.NoError(t, err)
	assert.Equal(t, "Done.", reply.Text)
	_, err = (&entry{Reply: &Reply{Text: "Done.", InputTokens: 2}}).answer(prompt)
	assert.ErrorContains(t, err, "cut the prompt short")
}
