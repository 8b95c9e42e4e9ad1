package strategy_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

func newPast(messages Messages) *strategy.Past { return strategy.NewPast(messages, &estimator.Meter{}) }

func compact(t require.TestingT, s strategy.Strategy, past *strategy.Past) *strategy.Result {
	result, err := s.Compact(context.Background(), past)
	require.NoError(t, err)
	return result
}

func byRank(asker jev.Asker, budget strategy.Budget, marker bool) strategy.FastJev {
	opts := engine.DefaultOptions()
	opts.Marker = marker
	return strategy.FastJev{Options: opts, Asker: asker, Budget: &budget}
}

func forAnyPast(t *testing.T, property func(t *rapid.T, past *strategy.Past, budget strategy.Budget)) {
	rapid.Check(t, func(t *rapid.T) {
		messages := EitherLayout().Draw(t, "past")
		property(t, newPast(messages), strategy.Budget(rapid.IntRange(0, 100).Draw(t, "budget"))/100)
	})
}

func TestFreeRulesKeepToTheBudgetAndBreakNothing(t *testing.T) {
	forAnyPast(t, func(t *rapid.T, past *strategy.Past, budget strategy.Budget) {
		markersOnly := past.Meter.Size(compact(t, strategy.DropAll(), past).Messages).Tokens
		for _, s := range []strategy.Strategy{
			strategy.Recency(budget), strategy.Random(budget, 1), strategy.InputsFirst(budget), strategy.HeadTail(budget),
		} {
			result := compact(t, s, past)
			require.Equal(t, markersOnly > past.Limit(budget) && budget < 1, result.Outcome == strategy.Infeasible)
			if result.Outcome == strategy.Infeasible {
				continue
			}
			assert.LessOrEqual(t, past.Meter.Size(result.Messages).Tokens, past.Limit(budget))
			if budget == 1 {
				assert.Equal(t, past.Messages, result.Messages)
			}
			for _, f := range risk.NewAuditor(past.Index, nil, nil, past.Texts).Audit(past.Compare(result.Messages), nil) {
				assert.NotContains(t, []*risk.Flag{
					risk.UnmarkedDrop, risk.SplitSurrogate, risk.OrphanedResult, risk.SeparatedResult, risk.EmptyMessage, risk.ChangedProse, risk.ChangedPinned,
				}, f.Flag)
			}
			for piece := range transcript.Pieces(result.Messages) {
				assert.True(t, utf8.ValidString(piece.Text))
				assert.True(t, piece.Part != transcript.Input || jsontext.Value(piece.Text).IsValid())
			}
		}
	})
}

func TestRankingKeepsToTheBudget(t *testing.T) {
	forAnyPast(t, func(t *rapid.T, past *strategy.Past, budget strategy.Budget) {
		marker := rapid.Bool().Draw(t, "marker")
		result := compact(t, byRank(stub.Random(1), budget, marker), past)
		if result.Outcome == strategy.Infeasible {
			assert.True(t, marker, "only markers can make it infeasible")
			return
		}
		assert.LessOrEqual(t, past.Meter.Size(result.Messages).Tokens, past.Limit(budget))
	})
}

// calls is a past with a call for each size, in lines of 7 tokens, named a, b, c and so on.
func calls(sizes ...int) *strategy.Past {
	messages := Prompt("go")
	for i, size := range sizes {
		messages = Join(messages, Shell(string(rune('a'+i)), "ls", Filler(size)))
	}
	return newPast(Join(messages, Chat()))
}

// sketch lists the calls of an output, in capitals if whole, and its markers.
func sketch(past *strategy.Past, result *strategy.Result) string {
	var parts []string
	c := past.Compare(result.Messages)
	for i, call := range past.Calls {
		if c.KeptWhole(i) {
			parts = append(parts, strings.ToUpper(call.Use.ID))
		} else if c.After[i].Use != nil {
			parts = append(parts, call.Use.ID)
		}
	}
	for j, source := range c.Source {
		if source < 0 {
			parts = append(parts, result.Messages[j].Text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, " ") + " " + string(result.Outcome))
}

func TestWhatEachStrategyKeeps(t *testing.T) {
	past := calls(10, 20, 100, 10)
	scores := stub.Scoring(func(_ string, about jev.Subject) float64 {
		// All are far below the default threshold.
		if about.WholeResult {
			return map[string]float64{"b": 0.2, "c": 0.3}[about.CallID]
		}
		return map[string]float64{"c": 0.1}[about.CallID]
	})
	for _, test := range []struct {
		strategy strategy.Strategy
		want     string
	}{
		{strategy.None(), "A B C D"},
		{strategy.DropAll(), "[4 tool calls removed]"},
		{strategy.Recency(0.25), "B D [2 tool calls removed]"},
		{strategy.Recency(0.001), "infeasible"},
		{strategy.InputsFirst(0.12), "a b c D"},
		{strategy.HeadTail(0.4), "A b c D"},
		{byRank(scores, 0.25, false), "B c"},
		{strategy.Mask{Keep: 1}, "a b c D"},
		{strategy.Mask{Keep: 5}, "A B C D not_triggered"},
		{strategy.Mask{Trigger: 1000, Keep: 3}, "a B C D"},
		{strategy.Mask{Trigger: 2000, Keep: 3}, "A B C D not_triggered"},
		{strategy.OpenCodePrune{Protect: 800, Minimum: 200}, "a b C D"},
		{strategy.OpenCodePrune{Protect: 800, Minimum: 210}, "A B C D not_triggered"},
	} {
		assert.Equal(t, test.want, sketch(past, compact(t, test.strategy, past)), "%+v", test.strategy)
	}
}

func TestOpenCodeSparesTheLastTwoTurns(t *testing.T) {
	past := newPast(Join(Prompt("1"), Shell("a", "ls", Filler(9)), Prompt("2"), Shell("b", "ls", Filler(9)), Prompt("3"),
		Shell("c", "ls", ""), Shell("d", "ls", ""), Shell("e", "ls", "")))
	assert.Equal(t, "a B C D E", sketch(past, compact(t, strategy.OpenCodePrune{}, past)))
}

func TestThresholdsAndBudgetsShareOneAsking(t *testing.T) {
	var requests atomic.Int32
	asker := jev.AskerFunc(func(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
		requests.Add(1)
		return stub.Random(1).Ask(ctx, request)
	})
	past := calls(10, 20)
	for i := range 5 {
		s := byRank(asker, strategy.Budget(i)/5, false)
		s.AskerName = "random"
		compact(t, s, past)
		s.Budget, s.Options.KeepThreshold = nil, float64(i)/5
		compact(t, s, past)
	}
	assert.Equal(t, int32(1), requests.Load())

	compact(t, byRank(asker, 0.5, false), past)
	compact(t, byRank(asker, 0.5, false), past)
	assert.Equal(t, int32(3), requests.Load(), "askers with no name may differ, so they share nothing")
}
