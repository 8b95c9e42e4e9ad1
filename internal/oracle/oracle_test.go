package oracle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// prepare returns the past of a case, with its quiz.
func prepare(c corpus.Case) (*strategy.Past, *recall.Quiz) {
	past := strategy.NewPast(c.Past, &estimator.Meter{})
	return past, recall.NewBuilder([]corpus.Case{c}, nil, past.Texts).Quiz(&c, past.Floor())
}

// fiveCalls needs five file names. The prompt has zero.go, so only the other four are at risk.
//
//	call  tokens  at-risk facts           for each 100 tokens
//	a     80      one, two                2.5
//	b     22      three                   4.5
//	c     292     one, two, three         1.0
//	d     77      four, in its input of 7 1.3, or 14 for the input alone
//	e     78      none
var fiveCalls = corpus.Case{
	Past: Join(
		Prompt("Start with zero.go."),
		Shell("a", "ls", "one.go two.go\n"+Filler(10)),
		Shell("b", "ls", "three.go\n"+Filler(2)),
		Shell("c", "ls", "one.go two.go three.go\n"+Filler(40)),
		Shell("d", "cat four.go", Filler(10)),
		Shell("e", "ls", "zero.go\n"+Filler(10)),
		Chat(),
	),
	Future: Say("Now for zero.go, one.go, two.go, three.go and four.go."),
}

// keptCalls returns the ids of the calls that a strategy keeps whole.
func keptCalls(t *testing.T, s strategy.Strategy, past *strategy.Past) (ids string) {
	t.Helper()
	result, err := s.Compact(t.Context(), past)
	require.NoError(t, err)
	output := past.Compare(result.Messages)
	for i, call := range past.Calls {
		if output.KeptWhole(i) {
			ids += call.Use.ID
		}
	}
	return ids
}

func TestStrategyKeepsTheMostFactsForTheirSize(t *testing.T) {
	past, quiz := prepare(fiveCalls)
	var sizes []int
	for _, c := range past.Candidates() {
		sizes = append(sizes, c.InputTokens+c.ResultTokens)
	}
	require.Equal(t, []int{80, 22, 292, 77, 78}, sizes)

	// Of the 549 tokens, a marker takes 6.
	for budget, want := range map[strategy.Budget]string{
		0.02:  "",
		0.10:  "b",    // 48 are spare.
		0.195: "bd",   // 101 are spare, so after b there is no room for a, and d is next.
		0.25:  "ab",   // 131 are spare.
		0.35:  "abd",  // 186 are spare.
		0.90:  "abde", // c would fit, but it has no fact left to add, so the newer e goes first.
		1.00:  "abcde",
	} {
		assert.Equal(t, want, keptCalls(t, oracle.Strategy(quiz, budget), past), "budget %v", budget)
	}
}

func TestStrategyPutsHindsightBeforePlantedFacts(t *testing.T) {
	// a has 15 tokens and b has 78, so a holds more facts for its size.
	past, quiz := prepare(corpus.Case{
		Past:    Join(Prompt("go"), Shell("a", "ls", "port 48213\n"+Filler(1)), Shell("b", "ls", "one.go\n"+Filler(10)), Chat()),
		Future:  Say("Now for one.go."),
		Planted: []transcript.Planted{{Answer: "48213"}},
	})
	assert.Equal(t, "b", keptCalls(t, oracle.Strategy(quiz, 0.95), past), "there is room for either, but not for both")
	assert.Equal(t, "a", keptCalls(t, oracle.Strategy(quiz, 0.5), past), "there is room for a alone")
}

func TestAskerRanksWhatIsNeeded(t *testing.T) {
	past, quiz := prepare(fiveCalls)
	plan, err := prune.Prepare(past.Messages, engine.DefaultOptions().AskOptions)
	require.NoError(t, err)
	answers, err := plan.Ask(t.Context(), oracle.Asker(quiz, past))
	require.NoError(t, err)

	// The offer of rank n scores 0.5 + 0.5/n.
	want := []prune.Score{
		{KeepCall: 2.0 / 3, KeepResult: 2.0 / 3},
		{KeepCall: 0.75, KeepResult: 0.75},
		{KeepCall: 0.5, KeepResult: 0.5}, // Its facts are needed, but better calls hold them.
		{KeepCall: 1, KeepResult: 0},
		{KeepCall: 0, KeepResult: 0},
	}
	require.Len(t, answers.Scores, len(want))
	for i, score := range answers.Scores {
		assert.InDelta(t, want[i].KeepCall, score.KeepCall, 1e-12, "call %d", i)
		assert.InDelta(t, want[i].KeepResult, score.KeepResult, 1e-12, "result %d", i)
	}
}

func TestBlocksKeepsTheLineOfEachFact(t *testing.T) {
	const block = "import one.go\n"
	past, quiz := prepare(corpus.Case{
		Past: Join(
			Prompt("Start with zero.go."),
			Read("a", "notes", Filler(8)+block+Filler(20)),
			Read("b", "other", "import zero.go\n"+"import unused.go\n"+Filler(30)),
			Chat(),
		),
		Future: Say("Now for zero.go and one.go."),
	})
	result, err := oracle.Blocks(quiz, 0.3).Compact(t.Context(), past)
	require.NoError(t, err)

	after := past.Compare(result.Messages).After
	require.NotNil(t, after[0].Result)
	assert.Equal(t, "[…]\n"+block+"[…]", after[0].Result.Text)
	assert.NotContains(t, after[1].Result.Text, "import", "one of its names is in the floor, and the other is not needed")
	assert.Equal(t, recall.Grades("kk"), quiz.Grade(result.Messages))
}
