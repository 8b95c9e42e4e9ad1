package corpus_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/transcript"
)

// steps is a prompt and n replies that each make two calls at once.
func steps(n int) Messages {
	messages := Prompt("go")
	for i := range n {
		a, b := fmt.Sprint("a", i), fmt.Sprint("b", i)
		messages = Join(messages, Use(a, "Bash"), Use(b, "Bash"), Result(a, Filler(100)), Result(b, ""))
	}
	return messages
}

func cases(opts corpus.CaseOptions, stretches ...transcript.Stretch) (cases []corpus.Case, sketches []string) {
	cases = corpus.Cases(&transcript.Transcript{Stretches: stretches}, opts, &estimator.Meter{})
	for _, c := range cases {
		sketches = append(sketches, fmt.Sprintf("%s %d+%d", c.Kind, len(c.Past), len(c.Future)))
	}
	return cases, sketches
}

func TestBlindCutsAreSpreadBetweenTheLimits(t *testing.T) {
	// Each reply adds 702 tokens and two calls, so a cut may follow replies 5 to 12.
	opts := corpus.CaseOptions{MinPastTokens: 3000, MinFutureCalls: 15, MaxCuts: 4}
	_, got := cases(opts, transcript.Stretch{Messages: steps(20)})
	assert.Equal(t, []string{"blind 25+56", "blind 33+48", "blind 41+40", "blind 49+32"}, got)
}

func TestClearedResultsAreNotBehindACut(t *testing.T) {
	stretch := transcript.Stretch{Messages: steps(6), Clearings: []transcript.Clearing{{At: 9, IDs: []string{"a0", "a1"}, Note: "x"}}}
	_, got := cases(corpus.CaseOptions{MinPastTokens: 2000, MaxCuts: 9}, stretch)
	assert.Equal(t, []string{"blind 21+4"}, got)
}

func TestNoCutWhileACallIsPending(t *testing.T) {
	messages := Join(Prompt("go"), Use("never", "Bash"), Prompt("stop"), Use("slow", "Bash"), Prompt("well?"), Say("Wait."), Result("slow", ""), Say("Done."))
	_, got := cases(corpus.CaseOptions{MaxCuts: 9}, transcript.Stretch{Messages: messages})
	assert.Equal(t, []string{"blind 1+7", "blind 3+5", "blind 7+1"}, got)
}

func TestKindsOfCase(t *testing.T) {
	kept := Summary("so far")
	stretches := []transcript.Stretch{{Messages: steps(2)}, {Messages: Join(kept, steps(1)), Opening: &transcript.Compaction{Kept: 1}}}

	opts := corpus.DefaultCaseOptions()
	all, got := cases(opts, stretches...)
	require.Equal(t, []string{"boundary 9+5", "end 6+0"}, got)
	assert.Equal(t, kept, all[0].Host)

	opts.Kinds = []corpus.CaseKind{corpus.End}
	_, got = cases(opts, stretches...)
	assert.Equal(t, []string{"end 9+0", "end 6+0"}, got)

	opts.Kinds = []corpus.CaseKind{corpus.Blind}
	_, got = cases(opts, stretches...)
	assert.Empty(t, got)
}

func TestNoCaseRestsOnADoubt(t *testing.T) {
	doubted := func(at int, surplus bool) *transcript.Transcript {
		first := transcript.Stretch{Messages: steps(4), Doubts: []transcript.Doubt{{At: at, Surplus: surplus}}}
		second := transcript.Stretch{Messages: Join(Summary("s"), Say("on")), Opening: &transcript.Compaction{Kept: 1}}
		return &transcript.Transcript{Stretches: []transcript.Stretch{first, second}}
	}
	opts := corpus.CaseOptions{MaxCuts: 9}
	whole := doubted(9, false)
	_, got := cases(opts, whole.Stretches...)
	assert.Equal(t, []string{"blind 1+8", "blind 5+4", "blind 1+1"}, got)
	assert.Len(t, corpus.AllCases(whole, opts, &estimator.Meter{}), 6)

	// What the host kept is part of a boundary case.
	whole.Stretches[0].Doubts = nil
	whole.Stretches[1].Doubts = []transcript.Doubt{{}}
	_, got = cases(corpus.CaseOptions{Kinds: []corpus.CaseKind{corpus.Boundary}}, whole.Stretches...)
	assert.Empty(t, got)

	// A replay undoes the host's clearings anyway, and so stops only where messages are missing.
	assert.Len(t, window.Conversations(doubted(9, true))[0].Messages, 18)
	assert.Len(t, window.Conversations(doubted(9, false))[0].Messages, 9)
}
