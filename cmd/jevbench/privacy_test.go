package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/study/explain"
)

// client is the name that is planted wherever a run could pick it up.
const client = "zorblax"

const (
	clientLogs   = "clients/" + client + "/logs"
	clientFolder = "-data-alice-clients-" + client
	clientFile   = client + "-billing.json"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

// plantClient fills the working directory with files that are named after the client, and returns flags that name them.
func plantClient(t *testing.T) []string {
	synthesise(t, "1")
	session, err := os.ReadFile("logs/synth-00.json")
	require.NoError(t, err)
	text := strings.Replace(string(session), `"project": "`, `"project": "/data/alice/clients/`+client+"/", 1)
	require.Contains(t, text, client)
	writeFile(t, filepath.Join(clientLogs, clientFolder, clientFile), text)
	writeFile(t, client+"-quiz.toml", fmt.Sprintf("version = 1\n[[questions]]\nquestion = \"Who is %s?\"\nanswers = [\"the\", %[1]q]\ntranscript = %q\n", client, clientFile))
	writeFile(t, client+"/wording.json", `{"ellipsis": "`+client+`"}`)
	return []string{"--quiz", client + "-quiz.toml", "--strategy", "fast-jev:wording=" + client + "/wording.json"}
}

func assertNameless(t *testing.T, what, text string) {
	t.Helper()
	for _, name := range []string{client, "alice"} {
		at := strings.Index(strings.ToLower(text), name)
		assert.Negative(t, at, "%s: %s", what, text[max(at-60, 0):max(at, 0)]+name)
	}
}

func assertNamelessFiles(t *testing.T, path string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		assertNameless(t, path, string(data))
		return err
	}))
}

func TestNoNameReachesWhatIsSafeToShare(t *testing.T) {
	newService(t, bothServices())
	flags := plantClient(t)
	found, err := exec.LookPath("plugin")
	require.NoError(t, err)
	plugin := client + "/" + filepath.Base(found)
	require.NoError(t, os.Symlink(found, plugin))
	url := os.Getenv("OPENAI_BASE_URL")
	flags = append(flags, "--record", client+"/answers.jsonl", "--max-cuts", "1",
		"--strategy", "fast-jev:goal=move "+client+" to the cloud", "--strategy", "plus:drawerDir=."+client, "--strategy", "exec:cmd="+plugin,
		"--strategy", "summary:model="+client+"-tuned,url="+strings.Replace(url, "/v1", "/v1/"+client+"/..", 1), "--reader", "model=ft:gpt:"+client)

	run := append([]string{"run", clientLogs}, flags...)
	assertNameless(t, "the page of a live run", output(t, append(run, "--asker", "live", "--out", "live", "--format", "html", "--by", "folder,compaction")...))
	assertNamelessFiles(t, "live")
	assertNamelessFiles(t, client+"/answers.jsonl")

	output(t, append(run, "--asker", "replay:"+client+"/answers.jsonl", "--shard", "1/1", "--out", "shard")...)
	output(t, "report", "shard", "--out", "joined")
	assertNamelessFiles(t, "shard")
	assertNamelessFiles(t, "joined")
	for _, format := range []string{"table", "markdown", "csv", "json", "html"} {
		assertNameless(t, format, output(t, "report", "joined", "--by", "folder,transcript", "--format", format))
	}
	prices := client + "-prices.toml"
	writeFile(t, prices, fmt.Sprintf("host = %q\n[models]\n%[1]s = { input = 2, output = 10, cache_read = 0.2, cache_write = 2.5 }\n", client))
	for _, command := range [][]string{{"rounds", "--window", "30000", "--prices", prices}, {"calibrate", "--prices", prices}} {
		page := output(t, append(command, clientLogs, "--strategy", "fast-jev:goal="+client, "--asker", "live", "--record", client+".jsonl", "--format", "html")...)
		assertNameless(t, command[0], page)
	}
}

func TestARecordingHidesTheNameThatAServerGives(t *testing.T) {
	server := noisyJev()
	server.Name = client + "-tuned"
	service := newService(t, server)
	synthesise(t, "1")
	run := strings.Fields("run logs --max-cuts 1 --strategy fast-jev --asker live --record answers.jsonl")
	output(t, run...)
	assertNamelessFiles(t, "answers.jsonl")

	// A recording that has the name in clear is of the same version, and goes on.
	data, err := os.ReadFile("answers.jsonl")
	require.NoError(t, err)
	require.Contains(t, string(data), privacy.Name(server.Name))
	writeFile(t, "answers.jsonl", strings.ReplaceAll(string(data), privacy.Name(server.Name), server.Name))
	asked := len(service.sent())
	output(t, append(run, "--strategy", "fast-jev:goal=another")...)
	assert.Greater(t, len(service.sent()), asked)
}

func TestNamesOfAReleasedRunAreHiddenInWhatIsMadeFromIt(t *testing.T) {
	inReleased(t)
	for _, path := range []string{"run/manifest.json", "run/transcripts.jsonl"} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		text := strings.ReplaceAll(string(data), "synth-00.json", clientFile)
		// The corpus is named in the manifest, and as each transcript's folder. A kind of sample has the same name.
		text = regexp.MustCompile(`"logs"([^:])`).ReplaceAllString(text, `"`+client+`-logs"$1`)
		require.Contains(t, text, client+"-logs")
		writeFile(t, path, text)
	}
	assertNameless(t, "the page", output(t, "report", "run", "--by", "folder", "--format", "html", "--out", "again"))
	assertNamelessFiles(t, "again")

	corpus, err := filepath.Abs("logs")
	require.NoError(t, err)
	output(t, "run", corpus, "--strategy", "mask", "--out", "new")
	output(t, "gate", "run", "new", "--update")
	assertNamelessFiles(t, "run")
}

func TestAFileWithAHiddenNameIsSoughtInTheWorkingDirectoryFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	wording := client + ".json"
	writeFile(t, wording, `{"ellipsis": "..."}`)
	synthesise(t, "1")
	output(t, "run", "logs", "--strategy", "fast-jev:wording="+wording, "--out", "base")
	writeFile(t, "branch/"+wording, "{")
	t.Chdir("branch")
	code, printed := attempt(t, "gate", "../base")
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, "unexpected EOF", "the working directory's file is the one that is read")
}

func TestTheRunThatReadTheFilesShowsTheirNames(t *testing.T) {
	t.Chdir(t.TempDir())
	run := append([]string{"run", clientLogs, "--by", "folder,transcript"}, plantClient(t)...)
	text := output(t, append(run, "--out", "hashed")...)
	assert.Contains(t, text, clientFolder)
	assert.Contains(t, text, clientFile)
	assertNamelessFiles(t, "hashed")

	output(t, append(run, "--out", "named", "--keep-names")...)
	output(t, "gate", "named", "--update")
	assert.Contains(t, output(t, "report", "named", "--by", "folder"), clientFolder)
}

func TestARunWithHiddenNamesIsRepeatedFromAnywhere(t *testing.T) {
	t.Chdir(t.TempDir())
	output(t, append([]string{"run", clientLogs, "--out", "runs/first"}, plantClient(t)...)...)
	output(t, "run", clientLogs, "--strategy", "fast-jev:goal=help "+client, "--out", "runs/goal")
	t.Chdir("logs")

	assert.Contains(t, output(t, "gate", "../runs/first", "--exact"), "Every record is identical.")
	output(t, "gate", "../runs/first", "--update")
	output(t, "report", "../runs/first", "--out", "../moved")
	assert.NotContains(t, output(t, "gate", "../moved", "--exact"), "is compared with")
	assertNamelessFiles(t, "../runs")
	for _, name := range []string{clientFile, privacy.Name(clientFile)} {
		assert.NotEmpty(t, decoded[*explain.Explanation](t, "explain", "../moved", "--transcript", name).Cases, name)
	}

	code, printed := attempt(t, "gate", "../runs/goal")
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, "name the strategy again with --strategy")
	output(t, "gate", "../runs/goal", "--strategy", "fast-jev:goal=help "+client, "--exact")
}
