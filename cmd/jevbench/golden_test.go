package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/stub"
)

var updateGoldens = flag.Bool("update", false, "rewrite the files in testdata/golden")

var allFormats = []string{"table", "markdown", "csv", "json", "html"}

const (
	severalArms = "--strategy fast-jev:keepThreshold=0.2,marker=true --strategy plus --strategy opencode --strategy mask:drawer=true " +
		"--strategy recency:budget=20% --asker stub:random --asker oracle --quiz quiz.toml"
	recordedArms = "--strategy fast-jev --asker replay:first.jsonl"
)

// goldenCommands has, by the name of its file, each command that takes --format.
var goldenCommands = map[string]string{
	"report":              "report default",
	"report-arms":         "report arms",
	"report-recorded":     "report recorded",
	"report-reader":       "report reader",
	"report-released":     "report run",
	"report-breakdowns":   "report default --by transcript,format,folder,kind,position,age,tool,repeatable,budget,flag,compaction",
	"gate-passed":         "gate default --exact",
	"gate-failed":         "gate arms --strategy fast-jev:keepThreshold=0.6 --min recall=95%",
	"gate-updated":        "gate updated --strategy recency:budget=10%,drawer=true --update",
	"diff":                "diff arms --strategy mask --strategy recency",
	"diff-runs":           "diff default reseeded",
	"calibrate":           "calibrate corpus --asker oracle",
	"calibrate-scores":    "calibrate --scores scores.csv",
	"rounds":              "rounds corpus --window 30000 --strategy fast-jev --strategy plus --strategy recency:budget=20%",
	"rounds-adviser":      "rounds corpus --window 30000 --trigger adviser --min-context-tokens 5000 --asker stub:random",
	"advise":              "advise corpus --window 50000 --min-context-tokens 5000 --asker stub:random",
	"sends":               "sends corpus",
	"explain":             "explain corpus/synth-01.json --max-cuts 1",
	"explain-saved":       "explain default --transcript session.jsonl --strategy drop-all",
	"compact":             "compact corpus/first.jsonl --strategy fast-jev:preserveRecentMessages=0 --asker stub:truncate",
	"compact-rule":        "compact logs/synth-00.json --strategy foresight",
	"estimator":           "estimator corpus",
	"estimator-recording": "estimator logs --replay first.jsonl",
	"estimator-text":      "estimator --text quiz.toml config.toml",
	"corpus-ls":           "corpus ls corpus quiz.toml",
	"corpus-fetch":        "corpus fetch --list --only formats",
	"drift":               "drift first.jsonl second.jsonl",
	"dry-run":             "run corpus/first.jsonl --strategy fast-jev:preserveRecentMessages=0 --asker live --record new.jsonl --show-payloads",
}

// TestGolden compares all that each command prints with a file in testdata/golden. To accept a change, run it with -update.
func TestGolden(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("paths are printed with backslashes there")
	}
	testdata, err := filepath.Abs("testdata")
	require.NoError(t, err)
	server := newService(t, bothServices())
	prepareGoldenInputs(t, testdata)
	compare := func(t *testing.T, name, text string) {
		path := filepath.Join(testdata, "golden", name+".txt")
		text = strings.ReplaceAll(text, server.Listener.Addr().String(), "SERVER")
		if *updateGoldens {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), text)
	}

	for name, command := range goldenCommands {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			for _, format := range allFormats {
				text.WriteString(transcribe(t, command+" --format "+format))
			}
			compare(t, name, text.String())
		})
	}
	t.Run("help", func(t *testing.T) {
		text := transcribe(t, "--help")
		for _, cmd := range newRootCmd().Commands() {
			text += transcribe(t, cmd.Name()+" --help")
			for _, sub := range cmd.Commands() {
				text += transcribe(t, cmd.Name()+" "+sub.Name()+" --help")
			}
		}
		compare(t, "help", text)
	})
	t.Run("saved-files", func(t *testing.T) {
		text := transcribe(t, "corpus synth --out one --count 1 --calls 2")
		for _, path := range []string{"one/synth-00.json", "arms/manifest.json", "arms/transcripts.jsonl", "arms/cases.jsonl", "arms/records.jsonl"} {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			text += "-- " + path + " --\n" + abridge(string(data))
		}
		compare(t, "saved-files", text)
	})
	// Times differ from run to run, so run is pinned through report.
	t.Run("run", func(t *testing.T) {
		for _, format := range allFormats {
			shown := output(t, "run", "corpus", "--keep-names", "--format", format, "--out", format)
			assert.Equal(t, output(t, "report", format, "--format", format), shown)
		}
	})
}

// prepareGoldenInputs fills the working directory with a corpus, the released files and some saved runs.
func prepareGoldenInputs(t *testing.T, testdata string) {
	output(t, "corpus", "synth", "--out", "corpus", "--count", "7", "--calls", "90")
	require.NoError(t, os.CopyFS("corpus", os.DirFS(filepath.Join(testdata, "files"))))
	require.NoError(t, os.CopyFS(".", os.DirFS(filepath.Join(testdata, "released/version-1"))))
	scores := "transcript,keep_call,keep_result,needed\na,0.4,0.2,1\na,0.3,0.1,0\nb,0.9,0.6,1\nb,0.2,0.3,0\n"
	require.NoError(t, os.WriteFile("scores.csv", []byte(scores), 0o600))

	for seed, recording := range []string{"first.jsonl", "second.jsonl"} {
		server := httptest.NewServer(&stub.Server{Name: "made-up-model", Asker: stub.Random(uint64(seed))})
		output(t, "run", "logs", "--strategy", "fast-jev", "--asker", "live", "--base-url", server.URL, "--record", recording)
		server.Close()
	}

	for folder, command := range map[string]string{
		"default":  "run corpus",
		"reseeded": "run corpus --seed 2 --strategy random --strategy mask",
		"arms":     "run corpus " + severalArms,
		"recorded": "run logs " + recordedArms,
		"reader":   "run corpus/session.jsonl --strategy summary:model=echo --strategy drop-all --reader echo",
		"updated":  "run corpus --strategy recency:budget=10%",
	} {
		output(t, append(strings.Fields(command), "--out", folder)...)
		replaceTimings(t, filepath.Join(folder, "timings.jsonl"))
	}
}

// replaceTimings gives a saved run made-up times that are always the same.
func replaceTimings(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	n := 0
	fixed := regexp.MustCompile(`_ns":\d+`).ReplaceAllStringFunc(string(data), func(string) string {
		n++
		return fmt.Sprintf(`_ns":%d`, 1+n*n%977*100_000)
	})
	require.NoError(t, os.WriteFile(path, []byte(fixed), 0o600))
}

var (
	// pageAssets are the same in every page.
	pageAssets   = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|<aside id="glossary">.*?</aside>`)
	measuredTime = regexp.MustCompile(`"ms": [\d.]+`)
	temporaryRun = regexp.MustCompile(`[^\s"]*jevbench-run-\d+`)
	longFraction = regexp.MustCompile(`\d+\.\d{9,}(e-\d+)?`)
)

// transcribe runs a command, and returns it with its exit code and with what it printed, less what varies.
func transcribe(t *testing.T, command string) string {
	args, err := child.Split(command)
	require.NoError(t, err)
	var stdout, stderr strings.Builder
	code := execute(t.Context(), args, nil, &stdout, &stderr)

	text := pageAssets.ReplaceAllString(stdout.String(), "")
	text = measuredTime.ReplaceAllString(text, `"ms": 0`)
	text = temporaryRun.ReplaceAllString(text, "TEMPORARY")
	// Processors differ in the last bits of a sum of products.
	text = longFraction.ReplaceAllStringFunc(text, func(number string) string {
		x, err := strconv.ParseFloat(number, 64)
		require.NoError(t, err)
		return strconv.FormatFloat(x, 'f', 7, 64)
	})
	return fmt.Sprintf("-- jevbench %s: exit %d --\n%s-- stderr --\n%s", command, code, abridge(text), stderr.String())
}

// abridge keeps the start of a long text, and puts a hash in place of the rest.
func abridge(text string) string {
	const longest, kept = 24_000, 6_000
	if len(text) <= longest {
		return text
	}
	end := strings.LastIndexByte(text[:kept], '\n') + 1
	return fmt.Sprintf("%s[and %d bytes with the SHA-256 %x]\n", text[:end], len(text)-end, sha256.Sum256([]byte(text[end:])))
}
