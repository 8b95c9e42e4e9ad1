package corpus_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/transcript"
)

var (
	sampleLog   = prompt("1", "", "go") + call("2", "1", "m", "a") + result("3", "2", "a", strings.Repeat("long ", 50_000))
	sampleArray = `[{"role":"user","text":"go","toolUses":[]},` + "\n" +
		`{"role":"assistant","text":"","toolUses":[{"tool_use_id":"a","tool":"Read","input":{}}]}]`
)

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func id(file *corpus.File) string { return corpus.HistoryOf(&file.Transcript).ID }

func TestFilesAsTheyAreSaved(t *testing.T) {
	for _, clean := range []string{sampleLog, sampleArray} {
		for name, variant := range asSaved(t, clean) {
			file := read(t, variant)
			assert.Equal(t, id(read(t, clean)), id(file), name)
			assert.Zero(t, file.BadLines, name)
		}
	}
}

func warnings(file *corpus.File) (texts []string) {
	for _, warning := range file.Warnings() {
		texts = append(texts, warning.Error())
	}
	return texts
}

func TestMalformedLinesAreLocatedAndSkipped(t *testing.T) {
	file := read(t, "secret\n", prompt("1", "", "go"), `{"type":"user","uuid":"2","secret`+"\n", "[1]\n",
		record("user", "x", "1", `"message":{"content":7}`), record("user", "y", "1", `"other":1`), say("3", "2", "m", "ok"))
	assert.Equal(t, "go ok", sketch(file.Stretches[0].Messages))
	assert.Equal(t, []string{
		"log:1: invalid JSON: invalid character 's' at start of value",
		"log:3: the JSON is cut short",
		"log:4: did not expect an array",
		"log:5: /message/content: want text or a list of blocks",
		`log:6: the record has no "message" with "content"`,
	}, warnings(file))

	assert.Equal(t, 1, read(t, "[garbage\n", sampleLog).ToolCalls())
	_, err := corpus.Read(strings.NewReader(sampleLog[:50]), "log")
	require.EqualError(t, err, "log:1: the JSON is cut short")

	file = read(t, sampleLog, strings.Repeat("?\n", 100))
	assert.Equal(t, 100, file.BadLines)
	assert.Equal(t, "log: 80 more malformed lines", warnings(file)[20])
}

func TestGzipCutShortIsNotSilent(t *testing.T) {
	packed := gzipped(t, sampleLog)
	file := read(t, packed[:len(packed)-20])
	assert.Equal(t, "go >a", sketch(file.Stretches[0].Messages))
	assert.Contains(t, warnings(file)[0], "log:3: the file cannot be read from here on")
}

func TestMessageArray(t *testing.T) {
	file := read(t, `{"about":{"messages":1},"messages":`, sampleArray[:len(sampleArray)-1], ",\n", `{"role":"robot","text":""}]}`)
	assert.Equal(t, "go >a", sketch(file.Stretches[0].Messages))
	assert.Equal(t, transcript.Read, file.Stretches[0].Messages[1].Uses[0].Kind)
	assert.Equal(t, []string{`log:3: message 3: "role" must be "user" or "assistant"`}, warnings(file))

	for text, want := range map[string]string{
		sampleArray[:60]:                 "log:2: the JSON is cut short",
		sampleArray + "\n" + sampleArray: "more text follows",
		`[{"name":"a list"}]`:            corpus.ErrNotTranscript.Error(),
		`{"name":"a package"}`:           corpus.ErrNotTranscript.Error(),
		"":                               corpus.ErrNotTranscript.Error(),

		`{"jevbench_synthetic":2,"messages":[]}`: "version 2 is unknown",
	} {
		_, err := corpus.Read(strings.NewReader(text), "log")
		assert.ErrorContains(t, err, want, text)
	}
}

func TestSyntheticFileReadsBackWhole(t *testing.T) {
	generated := synth.Generate(synth.Options{Seed: 1, Calls: 40}, 0)
	var saved strings.Builder
	require.NoError(t, corpus.WriteSynthetic(&saved, generated))
	file := read(t, saved.String())
	assert.True(t, file.Synthetic)
	assert.Equal(t, generated.Planted, file.Planted)
	assert.Equal(t, corpus.HistoryOf(generated).ID, id(file))
	assert.Equal(t, transcript.Turns(generated.Stretches[0].Messages), transcript.Turns(file.Stretches[0].Messages))
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "sub", ".git"), 0o700))
	for _, name := range []string{"b.jsonl", "sub/a.jsonl", "sub/.git/x"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	require.NoError(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	sources, err := corpus.Find([]string{dir, filepath.Join(dir, "b.jsonl"), "-"}, nil)
	require.NoError(t, err)
	var names []string
	for _, source := range sources {
		names = append(names, source.Name())
	}
	assert.Equal(t, []string{"b.jsonl", "a.jsonl", "stdin"}, names)

	_, err = corpus.Find([]string{filepath.Join(dir, "missing")}, nil)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestCountsAgreeWithTheManifest(t *testing.T) {
	var manifest struct {
		Files []struct {
			File           string `json:"file"`
			Format         string `json:"format"`
			ToolCalls      int    `json:"tool_calls"`
			SidechainCalls int    `json:"sidechain_tool_calls"`
			Unanswered     int    `json:"calls_without_result"`
			Chars          struct {
				Results int `json:"tool_result"`
			} `json:"chars"`
			Compactions []struct {
				TokensBefore int `json:"tokens_before"`
				NextPrompt   int `json:"next_prompt_tokens"`
			} `json:"compactions"`
		} `json:"files"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "corpus/manifest.json"), &manifest))
	require.Len(t, manifest.Files, 63)
	for _, want := range manifest.Files {
		file := read(t, string(reference.Read(t, "corpus/"+want.File)))
		assert.Zero(t, file.BadLines, want.File)
		assert.Equal(t, want.Format, file.Format)
		for kind := range file.LeftOut {
			assert.NotContains(t, kind, corpus.UnknownPrefix, want.File)
		}
		// Two rules differ. The manifest counts the calls of Pi's aborted replies, which the model is not sent again.
		want.ToolCalls -= file.LeftOut[corpus.UnsentCalls]
		want.Unanswered -= file.LeftOut[corpus.UnsentCalls]
		// It also counts the calls of subagents that are logged inside their parent's file, and the parent never saw those.
		if want.SidechainCalls < want.ToolCalls {
			assert.Equal(t, want.SidechainCalls, file.LeftOut["subagent calls"], want.File)
			want.ToolCalls -= want.SidechainCalls
		}
		assert.Equal(t, want.ToolCalls, file.ToolCalls(), want.File)
		require.Equal(t, len(want.Compactions), file.Compactions(), want.File)

		paired, resultChars := 0, 0
		for _, stretch := range file.Stretches {
			paired += len(transcript.Calls(stretch.Messages[stretch.Inherited():], 0))
			for piece := range transcript.Pieces(stretch.Messages[stretch.Inherited():]) {
				if piece.Part == transcript.Output {
					resultChars += utf8.RuneCountInString(piece.Text)
				}
			}
			if opening := stretch.Opening; opening != nil {
				// The manifest leaves out what a host gives only as the usage of a reply.
				recorded := want.Compactions[0]
				assert.Equal(t, cmp.Or(recorded.TokensBefore, opening.TokensBefore), opening.TokensBefore, want.File)
				assert.Equal(t, cmp.Or(recorded.NextPrompt, opening.NextPromptTokens), opening.NextPromptTokens, want.File)
				want.Compactions = want.Compactions[1:]
			}
		}
		assert.Equal(t, want.ToolCalls-want.Unanswered, paired, want.File)
		// We join blocks with a line break. A result without a call is the host's text.
		if want.ToolCalls > 0 && file.LeftOut["subagent calls"] == 0 {
			assert.InEpsilon(t, want.Chars.Results, resultChars, 0.002, want.File)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sampleArray)
	f.Add(prompt("1", "", "go") + call("2", "1", "m", "a") + boundary(`{"preservedMessages":{"uuids":["2"]}}`) + summary + result("3", "2", "a", "x"))
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := corpus.Read(strings.NewReader(text), "log"); err == nil {
			assert.Len(t, id(file), 16)
		}
	})
}
