package logformat_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/transcript"
)

// A sample is a small file of ours. In testdata/formats.txtar its first line says how it should read.
type sample struct{ name, want, text string }

func samples(t testing.TB) (all []sample) {
	archive, err := txtar.ParseFile("testdata/formats.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		want, text, _ := strings.Cut(string(file.Data), "\n")
		all = append(all, sample{file.Name, want, text})
	}
	return all
}

// outline writes a file on one line: || between sessions, | between stretches, and / after what a compaction kept.
func outline(file *corpus.File) string {
	var sessions []string
	for _, session := range file.Sessions() {
		sessions = append(sessions, outlineOf(session))
	}
	return strings.Join(sessions, " || ")
}

func outlineOf(session *transcript.Transcript) string {
	var words []string
	for _, stretch := range session.Stretches {
		words = append(words, "|")
		messages := stretch.Context(len(stretch.Messages))
		for i, m := range messages {
			switch {
			case len(m.Uses) > 0:
				words = append(words, string(m.Uses[0].Kind)+m.Uses[0].Input)
			case len(m.Results) > 0:
				words = append(words, map[bool]string{false: "<", true: "<!"}[m.Results[0].Status == transcript.Failed]+m.Results[0].Text)
			default:
				words = append(words, [...]string{"", "host:", "summary:"}[m.Origin]+m.Text)
			}
			if i+1 == stretch.Inherited() {
				words = append(words, "/")
			}
		}
	}
	return strings.ReplaceAll(strings.Join(words[1:], " "), "\n", "~")
}

func pretty(t *testing.T, text string) string {
	var out strings.Builder
	dec, enc := jsontext.NewDecoder(strings.NewReader(text), jstext.Lenient), jsontext.NewEncoder(&out, transcript.JSONOptions, jsontext.WithIndent("  "))
	for value, err := dec.ReadValue(); err == nil; value, err = dec.ReadValue() {
		require.NoError(t, enc.WriteValue(value))
	}
	return out.String()
}

// asSaved returns the forms in which a file may reach us, by name.
func asSaved(t *testing.T, text string) map[string]string {
	packer, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return map[string]string{
		"gzip":            gzipped(t, text),
		"zstd":            string(packer.EncodeAll([]byte(text), nil)),
		"byte-order mark": "\ufeff" + text,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"blank lines":     "\n" + strings.ReplaceAll(text, "\n", "\n \n"),
		"one line":        strings.ReplaceAll(text, "\n", ""),
		"pretty":          pretty(t, text),
	}
}

func TestEveryFormatAsItIsSaved(t *testing.T) {
	for _, s := range samples(t) {
		clean, err := corpus.Read(strings.NewReader(s.text), s.name)
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(s.name)[0], clean.Format)
		assert.Equal(t, s.want, outline(clean), s.name)
		assert.Zero(t, clean.BadLines, s.name)
		for name, variant := range asSaved(t, s.text) {
			file, err := corpus.Read(strings.NewReader(variant), s.name+", "+name)
			if assert.NoError(t, err) {
				assert.Equal(t, id(clean), id(file), "%s, %s", s.name, name)
			}
		}
		// A message array is never appended to, so more text after one is an error.
		if s.name != "message-array" {
			halfWritten := read(t, s.text+s.text[:25])
			assert.Equal(t, id(clean), id(halfWritten), s.name)
			assert.Equal(t, 1, halfWritten.BadLines, s.name)
		}
		assert.Contains(t, outline(read(t, strings.Replace(s.text, `"go`, `"\ud83dgo`, 1))), "\xed\xa0\xbdgo", s.name)
		long := strings.Repeat("x", 200_000)
		assert.Contains(t, outline(read(t, strings.Replace(s.text, `"go`, `"`+long+"go", 1))), long, s.name)
	}
}

func TestABrokenConversationLeavesTheOthers(t *testing.T) {
	const chat = `{"messages":[{"role":"user","content":"go"}]}` + "\n"
	file := read(t, chat[:42]+"\n", chat, chat[:42]+"\n", chat)
	assert.Equal(t, "go || go", outline(file))
	assert.Regexp(t, "^log:1: .* log:3: ", strings.Join(warnings(file), " "))
}

func TestWhatOnlyResemblesATranscript(t *testing.T) {
	for _, text := range []string{"# Notes\n\n```json\n" + sampleLog, `{"id":1,"source":"web","action":"login"}`} {
		_, err := corpus.Read(strings.NewReader(text), "log")
		assert.ErrorIs(t, err, corpus.ErrNotTranscript)
	}
}

func TestFoldersOfEvents(t *testing.T) {
	root := t.TempDir()
	logs := slices.DeleteFunc(samples(t), func(s sample) bool { return !strings.HasSuffix(s.name, "events") })
	require.NotEmpty(t, logs)
	for _, s := range logs {
		folder := filepath.Join(root, s.name, "events")
		require.NoError(t, os.MkdirAll(folder, 0o700))
		for i, event := range strings.Split(strings.TrimSpace(s.text), "\n") {
			require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(i*4, ".json")), []byte(event), 0o600))
		}
		require.NoError(t, os.CopyFS(filepath.Join(root, s.name, "event_cache"), os.DirFS(folder)))
		sources, err := corpus.Find([]string{filepath.Dir(folder)}, nil)
		require.NoError(t, err)
		require.Len(t, sources, 1)
		file, err := sources[0].Read()
		require.NoError(t, err)
		assert.Equal(t, []string{s.name, s.want}, []string{sources[0].Name(), outline(file)})
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestLimits(t *testing.T) {
	assert.Equal(t, 1, read(t, prompt("0", "", strings.Repeat("x", 50<<20)), call("2", "0", "m", "a")).ToolCalls())

	_, err := corpus.Read(io.MultiReader(strings.NewReader(sampleLog), endless('x')), "log")
	require.EqualError(t, err, "log:4: a line is over the limit of 256 MiB")

	bomb := gzipped(t, sampleLog) + strings.Repeat(gzipped(t, strings.Repeat(" ", 8<<20)+"\n"), 1000)
	_, err = corpus.Read(strings.NewReader(bomb), "log")
	require.ErrorIs(t, err, textfile.ErrLimit)

	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	file := read(t, sampleLog, record("assistant", "4", "3", `"message":{"content":[{"type":"tool_use","input":`+deep+`}]}`))
	assert.Equal(t, []string{"log:4: the JSON is nested over the limit of 200 levels"}, warnings(file))

	_, err = corpus.Read(strings.NewReader("SQLite format 3\x00"), "opencode.db")
	require.ErrorContains(t, err, "name the database itself")
}

// fuzzReader checks that whatever is read can be cut into cases.
func fuzzReader(f *testing.F, format string) {
	for _, s := range samples(f) {
		if strings.Fields(s.name)[0] == format {
			f.Add(s.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := corpus.Read(strings.NewReader(text), "log")
		if err != nil {
			require.ErrorContains(t, err, "log")
			return
		}
		for _, session := range file.Sessions() {
			requireCuttable(t, session)
		}
	})
}

func requireCuttable(t *testing.T, session *transcript.Transcript) {
	meter := &estimator.Meter{}
	history := history.Of(session)
	sampling.Growths(session, meter)
	window.Conversations(session)
	checkpoints, _ := corpus.Checkpoints(session) // It may refuse a long one.
	for _, c := range append(corpus.AllCases(session, corpus.CaseOptions{MaxCuts: 9}, meter), checkpoints...) {
		history.Middle(&c)
		require.NotEmpty(t, c.Past)
		for _, call := range transcript.Calls(c.Past, 0) {
			require.True(t, jsontext.Value(call.Use.Input).IsValid(jstext.Lenient), call.Use.Input)
		}
	}
}

func FuzzClaudeCode(f *testing.F)   { fuzzReader(f, "claude-code") }
func FuzzMessageArray(f *testing.F) { fuzzReader(f, "message-array") }
func FuzzCodex(f *testing.F)        { fuzzReader(f, "codex") }
func FuzzPi(f *testing.F)           { fuzzReader(f, "pi") }
func FuzzOpenCode(f *testing.F)     { fuzzReader(f, "opencode") }
func FuzzOpenCodeHook(f *testing.F) { fuzzReader(f, "opencode-hook") }
func FuzzGemini(f *testing.F)       { fuzzReader(f, "gemini-cli") }
func FuzzSWEAgent(f *testing.F)     { fuzzReader(f, "swe-agent") }
func FuzzMiniSWEAgent(f *testing.F) { fuzzReader(f, "mini-swe-agent") }
func FuzzOpenHands(f *testing.F)    { fuzzReader(f, "openhands") }
func FuzzATIF(f *testing.F)         { fuzzReader(f, "atif") }
func FuzzOpenAI(f *testing.F)       { fuzzReader(f, "openai-chat") }
func FuzzAnthropic(f *testing.F)    { fuzzReader(f, "anthropic-messages") }
func FuzzResponses(f *testing.F)    { fuzzReader(f, "openai-responses") }
func FuzzCline(f *testing.F)        { fuzzReader(f, "cline") }
func FuzzCopilot(f *testing.F)      { fuzzReader(f, "copilot-cli") }

func BenchmarkRead(b *testing.B) {
	for _, pattern := range []string{"claude-code/cc-*.gz", "codex/*", "pi/*", "openhands/*.jsonl.gz", "opencode/*", "swe-agent/*", "mini-swe-agent/*"} {
		paths, err := filepath.Glob(reference.Path(b, "corpus/"+pattern))
		require.NoError(b, err)
		var files [][]byte
		for _, path := range paths {
			data, err := textfile.Read(path)
			require.NoError(b, err)
			files = append(files, data)
		}
		b.Run(filepath.Dir(pattern), func(b *testing.B) {
			b.SetBytes(int64(len(bytes.Join(files, nil))))
			for b.Loop() {
				for _, data := range files {
					_, err := corpus.Read(bytes.NewReader(data), "log")
					require.NoError(b, err)
				}
			}
		})
	}
}

func TestCompactionsThatKeepEverythingAreRefused(t *testing.T) {
	for format, log := range map[string]struct{ start, prompt, compaction, end string }{
		"pi": {
			start:      `{"type":"session","id":"s","cwd":"/p"}`,
			prompt:     `{"type":"message","message":{"role":"user","content":"go"}}`,
			compaction: `{"type":"compaction","summary":"sum","firstKeptEntryIndex":1}`,
		},
		"openhands": {
			start:      `{"kind":"SystemPromptEvent","id":"0","source":"agent"}`,
			prompt:     `{"kind":"MessageEvent","id":"1","source":"user","llm_message":{"role":"user","content":"go"}}`,
			compaction: `{"kind":"Condensation","id":"2","source":"environment","summary":"sum"}`,
		},
		"opencode": {
			start:      `{"info":{},"messages":[{"info":{"id":"0","role":"user"},"parts":[{"type":"compaction","tail_start_id":"0"}]}`,
			prompt:     `,{"info":{"id":"1","role":"user"},"parts":[{"type":"text","text":"go"}]}`,
			compaction: `,{"info":{"id":"2","role":"assistant","summary":true,"finish":"stop"},"parts":[{"type":"text","text":"sum"}]}`,
			end:        "]}",
		},
	} {
		refusal := func(prompts string) error {
			_, err := corpus.Read(strings.NewReader(log.start+prompts+strings.Repeat("\n"+log.compaction, 5000)+log.end), "log")
			return err
		}
		// An empty prompt makes no message, and counts all the same.
		empty := strings.Repeat("\n"+strings.Replace(log.prompt, `"go"`, `""`, 1), 1000)
		require.ErrorContains(t, refusal(empty), "what compactions and edits have kept by here is over the limit of 1000000 records", format)
		// With 4 MiB kept each time, the 256th compaction is one too many.
		long := "\n" + strings.Replace(log.prompt, "go", strings.Repeat("x", 4<<20), 1)
		require.EqualError(t, refusal(long), "log:258: what compactions and edits have kept by here is over the limit of 1024 MiB", format)
	}
}
