package corpus_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/transcript"
)

// edited is a stretch in which the messages from start to end were replaced as soon as they were all there.
func edited(messages Messages, start, end int, with Messages) transcript.Stretch {
	replacement := transcript.Replacement{Span: transcript.Span{Start: start, End: end}, With: with}
	return transcript.Stretch{Messages: messages, Clearings: []transcript.Clearing{{At: end, Replacements: []transcript.Replacement{replacement}}}}
}

func TestRemovedMessagesAreNotBehindACut(t *testing.T) {
	// Each reply adds 702 tokens, and the first two are removed.
	_, got := cases(corpus.CaseOptions{MinPastTokens: 2000, MaxCuts: 9}, edited(steps(6), 1, 9, nil))
	assert.Equal(t, []string{"blind 13+4"}, got)
}

func TestAPastMayBeEmptiedOrOutgrowItsStretch(t *testing.T) {
	_, got := cases(corpus.CaseOptions{}, edited(Prompt("go"), 0, 1, nil))
	assert.Empty(t, got)
	emptied := edited(Join(Prompt("go"), Say("done"), Prompt("more")), 0, 2, nil)
	checkpoints, err := corpus.Checkpoints(&transcript.Transcript{Stretches: []transcript.Stretch{emptied}})
	require.NoError(t, err)
	assert.Empty(t, checkpoints)

	stretch := edited(Prompt("go"), 0, 1, slices.Repeat(Prompt("longer"), 4))
	all, _ := cases(corpus.CaseOptions{}, stretch)
	require.Len(t, all, 1)
	history := history.Of(&transcript.Transcript{Stretches: []transcript.Stretch{stretch}})
	assert.Equal(t, history.Trusted[0], history.Middle(&all[0]))
}
