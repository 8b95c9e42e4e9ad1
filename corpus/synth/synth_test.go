package synth_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/transcript"
)

func generate(opts synth.Options, n int) []*transcript.Transcript {
	transcripts := make([]*transcript.Transcript, n)
	for i := range transcripts {
		transcripts[i] = synth.Generate(opts, i)
	}
	return transcripts
}

var defaultCorpus = sync.OnceValue(func() []*transcript.Transcript { return generate(synth.Options{}, 24) })

func messagesOf(t *transcript.Transcript) []transcript.Message { return t.Stretches[0].Messages }

func callsOf(t *transcript.Transcript) []transcript.Call { return transcript.Calls(messagesOf(t), 0) }

func textOf(messages []transcript.Message) string {
	var all strings.Builder
	for piece := range transcript.Pieces(messages) {
		all.WriteString(piece.Text + "\n")
	}
	return all.String()
}

func share(part, whole int) float64 { return float64(part) / float64(whole) }

func TestName(t *testing.T) {
	assert.Equal(t, "synth-07", synth.Name(7))
	assert.Equal(t, "synth-123", synth.Name(123))
}

// Published figures depend on these bytes. Change the digest only on purpose.
func TestBuiltInCorpusIsTheSameEverywhere(t *testing.T) {
	digest := sha256.New()
	for _, source := range corpus.BuiltIn() {
		file, err := source.Read()
		require.NoError(t, err)
		require.NoError(t, logformat.WriteSynthetic(digest, &file.Transcript))
	}
	assert.Equal(t, "db69c481c84daf93", fmt.Sprintf("%.8x", digest.Sum(nil)))
}

func TestDefaultCorpusIsTheSameEverywhere(t *testing.T) {
	digest := sha256.New()
	for _, tr := range defaultCorpus() {
		digest.Write(fmt.Append(nil, textOf(messagesOf(tr)), tr.Planted))
	}
	assert.Equal(t, "789b2f005439e9e6", fmt.Sprintf("%.8x", digest.Sum(nil)))
}

func TestOutputDependsOnSeedAndIndexAlone(t *testing.T) {
	assert.Equal(t, defaultCorpus()[5], synth.Generate(synth.Options{}, 5))
	opening := func(seed uint64, index int) string {
		return textOf(messagesOf(synth.Generate(synth.Options{Seed: seed, Calls: 5}, index)))
	}
	assert.NotEqual(t, opening(0, 5), opening(1, 5))
	assert.NotEqual(t, opening(0, 5), opening(0, 29), "same project and language")
}

func TestEveryLengthIsExactAndWellFormed(t *testing.T) {
	for calls := 1; calls <= 72; calls++ {
		tr := synth.Generate(synth.Options{Seed: 9, Calls: calls}, calls-12)
		require.Equal(t, calls, tr.ToolCalls())
		checkLayout(t, tr)
		checkPlanted(t, tr)
	}
	for _, tr := range defaultCorpus() {
		checkLayout(t, tr)
	}
}

func checkLayout(t *testing.T, tr *transcript.Transcript) {
	t.Helper()
	require.True(t, tr.Synthetic && tr.Format == "synthetic" && tr.Project != "" && len(tr.Stretches) == 1)
	messages := messagesOf(tr)
	require.True(t, messages[0].IsPrompt())
	for i, m := range messages {
		require.Equal(t, 1, min(len(m.Text), 1)+len(m.Uses)+len(m.Results), "blocks in message %d", i)
		continues := m.Role == transcript.Assistant && messages[i-1].Role == transcript.Assistant
		require.Equal(t, continues, m.Continues, "message %d", i)
	}
	ids := map[string]bool{}
	for _, call := range callsOf(tr) {
		ids[call.Use.ID] = true
		require.Less(t, call.UseAt, call.ResultAt)
		require.NotEmpty(t, call.Use.Kind)
		compact := jsontext.Value(call.Use.Input)
		require.NoError(t, compact.Compact())
		require.Equal(t, call.Use.Input, string(compact))
	}
	require.Len(t, ids, tr.ToolCalls())
	text := textOf(messages)
	require.True(t, utf8.ValidString(text))
	require.False(t, strings.ContainsAny(text, "«»⇒"), "template syntax leaked")
}

// The expected shares were measured on 4,994 calls in real Claude Code logs.
func TestProportionsFollowRealSessions(t *testing.T) {
	var chars [3]int
	var sizes []int
	tools := map[string]int{}
	var failed, prompts, replies, narrated, parallel int
	for _, tr := range defaultCorpus() {
		messages := messagesOf(tr)
		for piece := range transcript.Pieces(messages) {
			chars[piece.Part] += utf8.RuneCountInString(piece.Text)
		}
		for _, call := range callsOf(tr) {
			tools[call.Use.Tool]++
			sizes = append(sizes, len(call.Result.Text))
			if call.Result.Status == transcript.Failed {
				failed++
			}
			if before := messages[call.UseAt-1]; len(before.Uses) == 0 {
				replies++
				if before.IsNarration() {
					narrated++
				}
				if call.ResultAt > call.UseAt+1 {
					parallel++
				}
			}
		}
		for _, m := range messages {
			if m.IsPrompt() {
				prompts++
			}
		}
	}
	all, calls := chars[0]+chars[1]+chars[2], len(sizes)
	assert.InDelta(t, 0.64, share(chars[transcript.Output], all), 0.03)
	assert.InDelta(t, 0.23, share(chars[transcript.Input], all), 0.03)
	assert.InDelta(t, 0.13, share(chars[transcript.Prose], all), 0.02)
	// These run a little high, since real sessions also use tools that are not modelled.
	for tool, want := range map[string]float64{"Bash": 0.407, "Read": 0.182, "Edit": 0.174, "Grep": 0.052, "Write": 0.019, "Glob": 0.012} {
		assert.InDelta(t, want, share(tools[tool], calls), 0.01+want/6, tool)
	}
	assert.Positive(t, tools["TodoWrite"]*tools["Task"])
	assert.InDelta(t, 0.043, share(failed, calls), 0.015)
	assert.InDelta(t, 0.39, share(narrated, replies), 0.05)
	assert.InDelta(t, 0.09, share(parallel, replies), 0.03)
	assert.InDelta(t, 13, share(calls, prompts), 2)
	slices.Sort(sizes)
	assert.InEpsilon(t, 268, sizes[calls/2], 0.35)
	assert.InEpsilon(t, 3402, sizes[calls*90/100], 0.35)
	assert.InEpsilon(t, 21444, sizes[calls*99/100], 0.45)
}

func TestEveryTranscriptCanBeCut(t *testing.T) {
	for i, tr := range defaultCorpus() {
		calls := callsOf(tr)
		past := messagesOf(tr)[:calls[len(calls)-20].UseAt]
		assert.Greater(t, estimator.O200k(textOf(past)), 20_000, synth.Name(i))
	}
}

func TestEveryKindOfContentOccurs(t *testing.T) {
	texts := map[sampling.Content]int{}
	var results strings.Builder
	for _, tr := range defaultCorpus() {
		for _, call := range callsOf(tr) {
			text := call.Result.Text
			results.WriteString(text)
			texts[sampling.Classify(transcript.Piece{Text: text, Part: transcript.Output}, call.Use.Kind)]++
			if strings.HasPrefix(text, "{") {
				require.True(t, jsontext.Value(text).IsValid(), text)
			}
		}
		for _, m := range messagesOf(tr) {
			if m.Text != "" {
				texts[sampling.Classify(transcript.Piece{Text: m.Text}, "")]++
			}
		}
	}
	for _, content := range []sampling.Content{sampling.Prose, sampling.Code, sampling.JSON, sampling.Logs, sampling.CJK, sampling.Encoded} {
		assert.Greater(t, texts[content], 50, content)
	}
	for _, pattern := range []string{
		`\tfunc `, `\tdef `, `\tpub fn `, `\texport async function `, `diff --git`, `commit [0-9a-f]{40}`,
		`\p{Han}`, `\p{Hiragana}`, `[\x{1F300}-\x{1FAFF}]`,
	} {
		assert.True(t, regexp.MustCompile(pattern).MatchString(results.String()), pattern)
	}
}

func TestLongSessionsKeepChanging(t *testing.T) {
	tr := synth.Generate(synth.Options{Calls: 5000}, 0)
	checkLayout(t, tr)
	seen, fresh, late := map[string]bool{}, 0, 0
	for i, call := range callsOf(tr) {
		if call.Use.Tool != "Read" {
			continue
		}
		if path := inputOf(t, call).FilePath; i >= 4000 {
			late++
			if !seen[path] {
				fresh++
			}
		} else {
			seen[path] = true
		}
	}
	assert.Greater(t, share(fresh, late), 0.5, "late reads of new files")
}

type input struct {
	FilePath    string `json:"file_path"`
	Old         string `json:"old_string"`
	New         string `json:"new_string"`
	Content     string `json:"content"`
	Description string `json:"description"`
}

func inputOf(t *testing.T, call transcript.Call) input {
	t.Helper()
	var in input
	require.NoError(t, json.Unmarshal([]byte(call.Use.Input), &in))
	return in
}

func BenchmarkDefaultCorpus(b *testing.B) {
	for b.Loop() {
		generate(synth.Options{}, 24)
	}
}

func BenchmarkLongTranscript(b *testing.B) {
	for _, calls := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			for b.Loop() {
				synth.Generate(synth.Options{Calls: calls}, 0)
			}
		})
	}
}
