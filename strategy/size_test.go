package strategy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

func TestFreeRulesKeepToASizeAndBreakNothing(t *testing.T) {
	forAnyPast(t, func(t *rapid.T, past *strategy.Past, share strategy.Budget) {
		tokens := int(share * strategy.Budget(past.Limit(1)))
		newest := -1
		for i, m := range past.Messages {
			if m.Role == transcript.User && m.Origin == transcript.Author && m.HasText() {
				newest = i
			}
		}
		random := func(budget strategy.Budget) strategy.Strategy { return strategy.Random(budget, 1) }
		for _, rule := range []func(strategy.Budget) strategy.Strategy{strategy.Recency, random, strategy.InputsFirst, strategy.HeadTail} {
			result := compact(t, strategy.AtSize(tokens, rule), past)
			if result.Outcome == strategy.Infeasible {
				continue
			}
			assert.LessOrEqual(t, past.Meter.Size(result.Messages).Tokens, tokens)
			if newest >= 0 {
				assert.Contains(t, list.Map(result.Messages, func(m transcript.Message) string { return m.Text }), past.Messages[newest].Text)
			}
			for _, f := range risk.NewAuditor(past.Index, nil, nil, past.Texts).Audit(past.Compare(result.Messages), nil) {
				assert.NotContains(t, []*risk.Flag{risk.SplitSurrogate, risk.OrphanedResult, risk.SeparatedResult, risk.EmptyMessage}, f.Flag)
			}
		}
	})
}

func TestPromptsAreTheLastToGo(t *testing.T) {
	past := newPast(Join(
		Prompt("Never touch the billing tables."), Say(Filler(5)), Read("a", "a.go", Filler(20)),
		Prompt("Now fix the build, please."), Read("b", "b.go", Filler(20)), Say("It builds."),
	))
	texts := func(tokens int) []string {
		result := compact(t, strategy.AtSize(tokens, strategy.Recency), past)
		return list.Map(result.Messages, func(m transcript.Message) string { return m.Text })
	}
	const gone = "[messages removed]"
	assert.Equal(t, []string{"Never touch the billing tables.", gone, "Now fix the build, please.", gone, "It builds."}, texts(30))
	assert.Equal(t, []string{gone, "Now fix the build, please.", gone}, texts(16))
	assert.Equal(t, transcript.User, compact(t, strategy.AtSize(16, strategy.Recency), past).Messages[0].Role)
	assert.Equal(t, strategy.Infeasible, compact(t, strategy.AtSize(10, strategy.Recency), past).Outcome)
	assert.Equal(t, past.Messages, compact(t, strategy.AtSize(past.Limit(1), strategy.Recency), past).Messages)
}

func TestAPromptThatIsTooLongKeepsItsEnds(t *testing.T) {
	past := newPast(Join(
		Prompt("Never touch the billing tables.\n"+Filler(500)+"Then tell me."), Read("a", "a.go", Filler(20)), Prompt("Go on."), Say("Done."),
	))
	result := compact(t, strategy.AtSize(500, strategy.Recency), past)
	assert.Regexp(t, `(?s)^Never touch the billing tables.*\[…\].*Then tell me.$`, result.Messages[0].Text)
	assert.LessOrEqual(t, past.Meter.Size(result.Messages).Tokens, 500)
	assert.Equal(t, past.Messages[1:], result.Messages[1:])
}
