package foresight_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fact"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

func pastOf(calls, n int) *strategy.Past {
	return strategy.NewPast(synth.Generate(synth.Options{Seed: 5, Calls: calls}, n).Stretches[0].Messages, &estimator.Meter{})
}

// requireExcerpt checks that text is whole lines of original, in order, with a marker for every gap and nowhere else.
func requireExcerpt(t *testing.T, original, text string) {
	parts := strings.Split(text, "[…]")
	if text == original || text == strategy.ResultRemoved {
		return
	}
	require.Greater(t, len(parts), 1)
	rest, starts := strings.CutPrefix(original, parts[0])
	require.True(t, starts)
	for _, part := range parts[1:] {
		require.NotEmpty(t, rest)
		_, after, found := strings.Cut(rest[1:], part)
		require.True(t, found, part)
		if rest = after; part != "" {
			require.True(t, strings.HasPrefix(part, "\n"))
		}
	}
	require.True(t, strings.HasSuffix(original, parts[len(parts)-1]))
}

func TestAnAgentCouldGoOnFromTheOutput(t *testing.T) {
	for n, budget := range []strategy.Budget{0.03, 0.1, 0.1, 0.4, 0.9} {
		past := pastOf(150, n)
		result, err := foresight.Default().Forecast(past).Strategy(budget).Compact(t.Context(), past)
		require.NoError(t, err)
		size := past.Meter.Size(result.Messages).Tokens
		assert.LessOrEqual(t, size, past.Limit(budget))
		assert.Greater(t, size, past.Limit(budget*0.9))

		c := past.Compare(result.Messages)
		assert.True(t, c.KeepsFloor())
		flags := risk.Count(risk.NewAuditor(past.Index, nil, nil, past.Texts).Audit(c, nil))
		for _, flag := range []*risk.Flag{risk.UnmarkedDrop, risk.OrphanedResult, risk.SeparatedResult, risk.EmptyMessage, risk.SplitSurrogate, risk.StaleValue} {
			assert.Zero(t, flags[flag.Name], flag.Name)
		}
		for i, after := range c.After {
			if before := past.Calls[i]; after.Use != nil {
				require.True(t, jsontext.Value(after.Use.Input).IsValid())
				requireExcerpt(t, before.Result.Text, after.Result.Text)
				originals := strings.Split(values(before.Use), "\x00")
				for v, value := range strings.Split(values(after.Use), "\x00") {
					requireExcerpt(t, originals[v], value)
				}
			}
		}
	}
}

func prune(t *testing.T, messages Messages, rule func(*foresight.Forecast) strategy.Strategy) string {
	past := strategy.NewPast(messages, &estimator.Meter{})
	result, err := rule(foresight.Default().Forecast(past)).Compact(t.Context(), past)
	require.NoError(t, err)
	return fact.Render(result.Messages)
}

func atBudget(budget strategy.Budget) func(*foresight.Forecast) strategy.Strategy {
	return func(f *foresight.Forecast) strategy.Strategy { return f.Strategy(budget) }
}

func TestReplacedTextGoesEvenWhereThereIsRoom(t *testing.T) {
	const old, fresh = "const retryLimitSeconds = oldDefaultValue", "const retryLimitSeconds = newDefaultValue"
	out := prune(t, Join(
		Prompt("Go."), Read("a", "/p/limits.go", old+"\nvar somethingElseEntirely = anotherValue\n"),
		Shell("b", "make status", "state: deployment 48151623 is failing\n"+Filler(3)),
		Edit("c", "/p/limits.go", old, fresh), Shell("d", "make status", "state: deployment 48151699 is healthy\n"), Chat(),
	), atBudget(0.99))
	assert.NotContains(t, out, "oldDefaultValue")
	assert.NotContains(t, out, "48151623")
	for _, stays := range []string{fresh, "somethingElseEntirely", "48151699"} {
		assert.Contains(t, out, stays)
	}
}

func TestEditsKeepTheirPathsAndResultsTheirCommands(t *testing.T) {
	command := "cd /p && ./deploy.sh " + strings.Repeat("--with-an-option ", 20)
	script := "text(await tools.tracker_search({query: '" + strings.Repeat("open tickets ", 15) + "'}))"
	patch := "*** Begin Patch\n*** Update File: b/second.go\n" + strings.ReplaceAll(Filler(60), "nothing", "+nothing") + "*** End Patch"
	out := prune(t, Join(
		Prompt("Go."), Edit("a", "/p/first.go", Filler(60), Filler(61)), Use("b", "Edit", "input", patch), Result("b", "Done."),
		Use("s", "exec", "input", script), Result("s", Filler(90)+"ticket 73915 is open\n"+Filler(90)),
		Shell("c", command, Filler(200)+"released as 9f3c2ab1e\n"+Filler(200)), Chat(),
	), atBudget(0.1))
	for _, stays := range []string{"/p/first.go", "*** Update File: b/second.go", script, command, "released as 9f3c2ab1e"} {
		assert.Contains(t, out, stays)
	}
}

func TestAnySizeIsMetWithThePromptsWhole(t *testing.T) {
	for n, tokens := range []int{3000, 6000, 20000} {
		past := pastOf(150, n)
		result, err := strategy.AtSize(tokens, foresight.Default().Forecast(past).Strategy).Compact(t.Context(), past)
		require.NoError(t, err)
		assert.LessOrEqual(t, past.Meter.Size(result.Messages).Tokens, tokens)
		assert.Greater(t, past.Meter.Size(result.Messages).Tokens, tokens*9/10)
		c := past.Compare(result.Messages)
		for i, m := range past.Messages {
			assert.False(t, m.Role == transcript.User && m.Origin == transcript.Author && c.LostText(i))
		}
	}
}

func TestWeightsOfVersion1CountForTheFirstFeatures(t *testing.T) {
	unit := `{"in":[` + strings.Repeat("0,", 31) + `2],"bias":0,"out":1}`
	network := `{"units":[` + strings.Repeat(unit+",", 11) + unit + `],"bias":-12}`
	model, err := foresight.ParseModel([]byte(`{"jevbench_foresight":1,"trained_on":["a"],"names":` + network + `,"lines":` + network + `}`))
	require.NoError(t, err)
	assert.InDelta(t, 0.5, model.Names.Chance(&foresight.Features{31: 0.5, 39: 1}), 1e-6)
	assert.Equal(t, []string{"a"}, model.Seen())

	_, err = foresight.ParseModel([]byte(`{"jevbench_foresight":2,"names":{"units":[{"in":[1,2]}]}}`))
	require.ErrorContains(t, err, "a unit has 2 weights; want 40")
	_, err = foresight.ParseModel([]byte(`{"jevbench_foresight":3,"names":` + network + `,"lines":` + network + `}`))
	require.ErrorContains(t, err, "version 1 to 2")
}

func values(use *transcript.ToolUse) (joined string) {
	for value := range jstext.Strings(use.Input) {
		joined += value.Text + "\x00"
	}
	return joined
}

func TestTrainingLearnsAndRepeats(t *testing.T) {
	random, examples := rand.New(rand.NewPCG(1, 1)), make([]*foresight.Example, 20000)
	for i := range examples {
		x := random.Float32()
		examples[i] = &foresight.Example{Features: foresight.Features{3: x}, Needed: x > 0.7, Weight: 1}
	}
	model := foresight.Train(foresight.Examples{Names: slices.Clone(examples)}, 1)
	assert.Greater(t, model.Names.Chance(&foresight.Features{3: 0.95}), float32(0.9))
	assert.Less(t, model.Names.Chance(&foresight.Features{3: 0.4}), float32(0.1))
	assert.Equal(t, model, foresight.Train(foresight.Examples{Names: examples}, 1))
}

// BenchmarkCompact starts from nothing, so it includes counting the tokens of the past.
func BenchmarkCompact(b *testing.B) {
	for name, tokens := range map[string]int{"200k": 200_000, "2M": 2_000_000} {
		past := pastOf(tokens/300, 0)
		n := 0
		for size := 0; size < tokens; n++ {
			size += past.Meter.Size(past.Messages[n : n+1]).Tokens
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fresh := strategy.NewPast(past.Messages[:n], &estimator.Meter{})
				_, err := foresight.Default().Forecast(fresh).Strategy(0.1).Compact(b.Context(), fresh)
				require.NoError(b, err)
			}
		})
	}
}
