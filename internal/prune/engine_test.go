package prune_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/engine"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// forAnyCompaction checks a property on random conversations, options and answers.
func forAnyCompaction(t *testing.T, property func(t *rapid.T, past Messages, opts engine.Options, result *prune.Result)) {
	rapid.Check(t, func(t *rapid.T) {
		past := EitherLayout().Draw(t, "past")
		opts := engine.DefaultOptions()
		opts.PreserveRecentMessages = rapid.IntRange(0, 7).Draw(t, "recent")
		opts.TruncateHeadChars = rapid.IntRange(0, 400).Draw(t, "head")
		opts.Marker = rapid.Bool().Draw(t, "marker")
		before := fmt.Sprint(past)
		result, err := prune.Compact(context.Background(), past, stub.Random(rapid.Uint64().Draw(t, "seed")), opts)
		require.NoError(t, err)
		require.Equal(t, before, fmt.Sprint(past), "the input was changed")
		property(t, past, opts, result)
	})
}

func TestKeptTextIsByteIdenticalAndInOrder(t *testing.T) {
	forAnyCompaction(t, func(t *rapid.T, past Messages, opts engine.Options, result *prune.Result) {
		actions := map[string]prune.Action{}
		for i, call := range transcript.Calls(past, 0) {
			actions[call.Use.ID] = result.Decisions[i].Action
		}
		var want, got []string
		for piece := range transcript.Pieces(past) {
			switch action := actions[piece.ID]; {
			case action == prune.DropCall:
			case action == prune.DropResult && piece.Part == transcript.Output && jstext.Len(piece.Text) > opts.TruncateHeadChars+120:
				want = append(want, piece.ID+jstext.First(piece.Text, opts.TruncateHeadChars))
			default:
				want = append(want, piece.ID+piece.Text)
			}
		}
		for piece := range transcript.Pieces(result.Messages) {
			text, _, noted := strings.Cut(piece.Text, "[compaction ")
			if noted {
				text = strings.TrimSuffix(text, "\n")
			}
			got = append(got, piece.ID+text)
		}
		assert.Equal(t, want, got)
	})
}

func TestNoResultOutlivesItsCall(t *testing.T) {
	forAnyCompaction(t, func(t *rapid.T, _ Messages, _ engine.Options, result *prune.Result) {
		open := map[string]bool{}
		for _, m := range result.Messages {
			assert.False(t, m.IsEmpty())
			for _, use := range m.Uses {
				open[use.ID] = true
			}
			for _, r := range m.Results {
				assert.True(t, open[r.ID], r.ID)
				delete(open, r.ID)
			}
		}
		assert.Empty(t, open)
	})
}

func TestStatsAddUp(t *testing.T) {
	forAnyCompaction(t, func(t *rapid.T, past Messages, _ engine.Options, result *prune.Result) {
		s := result.Stats
		assert.Equal(t, s.Calls, s.Kept+s.ResultsDropped+s.CallsDropped+s.Pinned)
		assert.Equal(t, transcript.Chars(past), s.CharsBefore)
		assert.Len(t, result.Messages, s.MessagesAfter)
	})
}

func TestTighterLimitsPassThroughEveryStage(t *testing.T) {
	past := synth.Generate(synth.Options{Seed: 3, Calls: 60}, 0).Stretches[0].Messages
	opts := engine.DefaultOptions()
	var stages []prune.Stage
	for {
		plan, err := prune.Prepare(past, opts.AskOptions)
		if err != nil {
			require.ErrorIs(t, err, prune.ErrTooLarge)
			break
		}
		require.LessOrEqual(t, float64(plan.StateTokens), opts.MaxStateTokens)
		if len(stages) == 0 || stages[len(stages)-1] != plan.Stage {
			stages = append(stages, plan.Stage)
		}
		opts.MaxStateTokens = float64(plan.StateTokens - 1)
	}
	assert.Equal(t, []prune.Stage{
		"full", "inputs<=200", "inputs<=60", "texts abridged",
		"old messages collapsed", "old calls compacted", "old messages left out", "old calls merged",
	}, stages)
}

func TestRequest(t *testing.T) {
	opts := engine.DefaultOptions()
	var err error
	opts.Wording, err = opts.Wording.With([]byte(
		`{"context":"C","questions":{"call":{"instructions":"{id} {tool}?"},"result":{"instructions":"{chars}?"}}}`))
	require.NoError(t, err)
	opts.PreserveRecentMessages = 0
	plan, err := prune.Prepare(Join(Prompt("go"), Use("a", "{id}", "k", "v"), Result("a", "🙂 private")), opts.AskOptions)
	require.NoError(t, err)
	require.Len(t, plan.Requests, 1)
	// The bytes must match, not only the values.
	assert.Equal(t, `{"model":"jev-latest","state":{"context":"C","goal":"go","history":[{"i":0,"role":"user","text":"go"},`+
		`{"i":1,"role":"assistant","text":"","tool_calls":[{"id":"t1","tool":"{id}","input":"{\"k\":\"v\"}","result":"ok, 10 chars (omitted)"}]}]},`+
		`"questions":{"call_t1":{"type":"noul","instructions":"t1 {id}?"},"result_t1":{"type":"noul","instructions":"10?"}}}`,
		jevjson.Request(plan.Requests[0]))
	assert.NotEqual(t, engine.DefaultOptions().Wording.Hash(), opts.Wording.Hash())
}

func TestBadWording(t *testing.T) {
	for file, want := range map[string]string{
		`{"contxt":"x"}`:             `did you mean "context"`,
		`{"context":3}`:              "context must be a string",
		`{"truncationNote":"{cot}"}`: `did you mean "{cut}"`,
		`{"source":"somewhere"}`:     "no wording",
	} {
		_, err := engine.DefaultOptions().Wording.With([]byte(file))
		assert.ErrorContains(t, err, want)
	}
}

func TestFallbackIsBelowAQuarter(t *testing.T) {
	// The call is 2 chars of input and the result, and the prose is 300.
	for resultChars, fallback := range map[int]bool{98: false, 97: true} {
		past := Join(Prompt(strings.Repeat("p", 300)), Use("a", "Bash"), Result("a", strings.Repeat("r", resultChars)))
		opts := engine.DefaultOptions()
		opts.PreserveRecentMessages = 0
		result, err := prune.Compact(t.Context(), past, stub.Drop(), opts)
		require.NoError(t, err)
		assert.Equal(t, fallback, result.Fallback, resultChars)
	}
}

func TestFailures(t *testing.T) {
	past, opts := Join(Prompt("go"), Shell("a", "ls", "x"), Chat()), engine.DefaultOptions()
	down := errors.New("down")
	_, err := prune.Compact(t.Context(), past, jev.AskerFunc(func(context.Context, *jev.Request) (*jev.Reply, error) { return nil, down }), opts)
	require.ErrorIs(t, err, down)
	_, err = prune.Compact(t.Context(), past, jev.AskerFunc(func(context.Context, *jev.Request) (*jev.Reply, error) { return &jev.Reply{}, nil }), opts)
	require.ErrorIs(t, err, prune.ErrInvalidAnswer)
	opts.MaxRequestTokens = 100
	_, err = prune.Compact(t.Context(), past, stub.Keep(), opts)
	require.ErrorIs(t, err, prune.ErrNoRoom)
}

func BenchmarkCompact(b *testing.B) {
	for _, calls := range []int{40, 400} {
		past := synth.Generate(synth.Options{Seed: 1, Calls: calls}, 0).Stretches[0].Messages
		b.Run(fmt.Sprint(calls, " calls"), func(b *testing.B) {
			for b.Loop() {
				_, err := prune.Compact(b.Context(), past, stub.Truncate(), engine.DefaultOptions())
				require.NoError(b, err)
			}
		})
	}
}
