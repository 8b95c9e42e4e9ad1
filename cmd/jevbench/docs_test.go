package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/hook"
	"github.com/jevbench/jevbench/internal/reference"
)

func readProjectFile(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("../..", name))
	require.NoError(t, err)
	return string(data)
}

var commandInDocs = regexp.MustCompile(`(?m)^ *(?:go run ./cmd/)?jevbench ([a-z]+ .*?|run)(?: [<>|] .*)?$`)

// commandsIn returns the arguments of each command that is on a line of its own in text.
func commandsIn(t *testing.T, text string) (commands [][]string) {
	for _, match := range commandInDocs.FindAllStringSubmatch(text, -1) {
		args, err := child.Split(match[1])
		require.NoError(t, err)
		commands = append(commands, args)
	}
	return commands
}

func codeBlocks(text, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestEveryCommandHasExamplesWithRealFlags(t *testing.T) {
	for commands := []*cobra.Command{newRootCmd()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		examples := commandsIn(t, commands[0].Example)
		assert.NotEmpty(t, examples, commands[0].Name())
		for _, args := range examples {
			cmd, rest, err := newRootCmd().Find(args)
			require.NoError(t, err, args)
			assert.NoError(t, cmp.Or(cmd.ParseFlags(rest), cmd.ValidateArgs(cmd.Flags().Args())), args)
		}
	}
}

// follow runs the commands of a text in order, and returns their number.
func follow(t *testing.T, text string) int {
	// A server at a fixed address could be anyone's. Such an example belongs in a block marked console, which is not run.
	require.NotRegexp(t, `jevbench .*https?://`, text)
	commands := commandsIn(t, strings.ReplaceAll(text, "~/", "home/"))
	for _, args := range commands {
		if at := slices.IndexFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "/*") }); at >= 0 {
			matches, err := filepath.Glob(args[at])
			require.NoError(t, err)
			args = slices.Replace(args, at, at+1, matches...)
		}
		if args[0] == "corpus" {
			// The files are in place, and must be found whole without a request.
			args = append(args, "--from", os.Getenv("OPENAI_BASE_URL"))
		}
		code, printed := attempt(t, args...)
		require.Equal(t, exitDone, code, "%q: %s", args, printed)
		assert.NotEmpty(t, printed, args)
		assert.NotContains(t, printed, "FAILED", args)
	}
	return len(commands)
}

// furnish enters a folder with all that the manual's commands take a reader to have.
func furnish(t *testing.T) {
	bridge, standIn := readProjectFile(t, "examples/bridge/bridge.mjs"), readProjectFile(t, "examples/bridge/stand-in.mjs")
	newService(t, bothServices())
	require.NoError(t, os.Mkdir("project", 0o700))
	t.Chdir("project")
	synthesise(t, "2")
	session, err := os.ReadFile("logs/synth-00.json")
	require.NoError(t, err)
	for path, text := range map[string]string{
		"session.jsonl": string(session), "home/.claude/projects/shop/session.jsonl": string(session),
		"bridge.mjs": bridge, "examples/bridge/bridge.mjs": bridge, "dist/index.js": standIn, "../plugin/dist/index.js": standIn,
		"../package.json": `{"type": "module"}`, "bin/claude": "#!/bin/sh\ncat >/dev/null; echo 1: UNKNOWN\n",
		"scores.csv": "transcript,keep_call,keep_result,needed\na,0.4,0.2,1\na,0.3,0.1,0\n",
	} {
		require.NoError(t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
	}
	bin, err := filepath.Abs("bin")
	require.NoError(t, err)
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))

	// The hook must never be installed in the settings of whoever runs the tests.
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR"} {
		t.Setenv(variable, t.TempDir())
	}
	hookProgram = func() (string, error) { return filepath.Join(bin, "jevbench"), nil }
	t.Cleanup(func() { hookProgram = hook.Program })
}

func TestTheCommandsOfTheManual(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || runtime.GOOS == "windows" {
		t.Skip("some of them need Node and a shell")
	}
	// These make what a page takes to be there from earlier work.
	before := map[string]string{
		"calibrate.md": "jevbench run logs --asker live --record jev.jsonl --strategy fast-jev --strategy 'exec:cmd=node bridge.mjs dist/index.js'",
		"gate.md": "jevbench run logs --strategy mask --out published\n" +
			"jevbench report published --out runs/main\njevbench report published --out runs/branch",
	}
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	followed := 0
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, _, _ := strings.Cut(readProjectFile(t, strings.TrimPrefix(page, "../../")), reviewersWalkthrough)
			furnish(t)
			follow(t, before[filepath.Base(page)])
			followed += follow(t, strings.Join(codeBlocks(text, "sh"), ""))
		})
	}
	assert.Greater(t, followed, 30)
}

// reviewersWalkthrough heads the one part of the manual that needs the reference data.
const reviewersWalkthrough = "## You review"

func TestTheReviewersWalkthrough(t *testing.T) {
	_, text, _ := strings.Cut(readProjectFile(t, "docs/walkthroughs.md"), reviewersWalkthrough)
	results, err := filepath.Abs("../../results")
	require.NoError(t, err)
	public, err := filepath.Abs(reference.Path(t, "."))
	require.NoError(t, err)
	server := newService(t, noisyJev())
	sources, err := fetch.Catalogue()
	require.NoError(t, cmp.Or(err, os.CopyFS("results", os.DirFS(results))))
	for _, source := range sources {
		for _, file := range source.Files {
			data, err := os.ReadFile(filepath.Join(public, reference.Fetched(file.Name)))
			path := filepath.Join("reference", file.Name)
			require.NoError(t, cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)))
		}
	}
	assert.Positive(t, follow(t, text))
	assert.Empty(t, server.sent())
}

func TestQuotedFiguresAreThoseOfTheResults(t *testing.T) {
	reports := output(t, "report", "../../results/public", "--full") + output(t, "report", "../../results/leaderboard")
	lines := strings.Split(reports+readProjectFile(t, "results/jev-scores.txt"), "\n")
	for _, page := range []string{"README.md", "results/README.md"} {
		blocks := codeBlocks(readProjectFile(t, page), "text")
		require.NotEmpty(t, blocks)
		for line := range strings.SplitSeq(strings.Join(blocks, ""), "\n") {
			assert.True(t, slices.Contains(lines, line), "%s: %s", page, line)
		}
	}
	assert.Contains(t, output(t, "report", "../../results/public", "--format", "html"), strings.TrimSpace(readProjectFile(t, "results/choices.svg")))
}

func TestThePublishedCalibrationIsThatOfTheRealScores(t *testing.T) {
	assert.Equal(t, readProjectFile(t, "results/jev-scores.txt"), output(t, "calibrate", "--scores", reference.Path(t, "vectors/jev/real-calls.csv")))
}

func TestEveryExampleRunsClaudeBlind(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	text := readProjectFile(t, "README.md")
	for _, page := range pages {
		text += readProjectFile(t, strings.TrimPrefix(page, "../../"))
	}
	for _, cmd := range newRootCmd().Commands() {
		text += cmd.Long + cmd.UsageString()
	}
	examples := regexp.MustCompile(`cmd=claude[^'\n]*`).FindAllString(text, -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		assert.Equal(t, `cmd=claude -p --safe-mode --tools "" --no-session-persistence`, example)
	}
}
