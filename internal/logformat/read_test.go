package logformat_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/logformat"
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

func id(file *corpus.File) string { return history.Of(&file.Transcript).ID }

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
	require.NoError(t, logformat.WriteSynthetic(&saved, generated))
	file := read(t, saved.String())
	assert.True(t, file.Synthetic)
	assert.Equal(t, generated.Planted, file.Planted)
	assert.Equal(t, history.Of(generated).ID, id(file))
	assert.Equal(t, transcript.Turns(generated.Stretches[0].Messages), transcript.Turns(file.Stretches[0].Messages))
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
