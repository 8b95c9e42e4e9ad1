package main

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/record"
)

// saveBaseline writes n synthetic transcripts to logs in a new working directory, and saves a quick run of them in base.
func saveBaseline(t *testing.T, n string, flags ...string) {
	t.Chdir(t.TempDir())
	output(t, "corpus", "synth", "--out", "logs", "--count", n, "--calls", "30")
	output(t, append([]string{"run", "logs", "--strategy", "mask", "--out", "base"}, flags...)...)
}

func TestABaselineLooksOnlyWhereItsCorpusWas(t *testing.T) {
	saveBaseline(t, "1")
	run, err := record.Load("base")
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"logs": "../logs"}, run.Manifest.Locations)

	// The project moves into a folder, and leaves unrelated logs above it.
	require.NoError(t, os.Mkdir("project", 0o700))
	require.NoError(t, os.Rename("base", "project/base"))
	code, printed := attempt(t, "gate", "project/base")
	assert.Equal(t, exitCouldNot, code)
	assert.Regexp(t, `project.logs: .*--corpus PATH`, printed)

	require.NoError(t, os.Rename("logs", "project/logs"))
	output(t, "corpus", "synth", "--out", "logs", "--count", "1", "--seed", "9")
	output(t, "gate", "project/base", "--exact")
}

func TestShardsThatWereGatheredElsewhereStillFindTheirCorpus(t *testing.T) {
	saveBaseline(t, "2")
	require.NoError(t, os.MkdirAll("ci/shards", 0o700))
	for _, index := range []string{"1", "2"} {
		output(t, "run", "logs", "--strategy", "mask", "--shard", index+"/2", "--out", "out")
		require.NoError(t, os.Rename("out", "ci/shards/"+index))
	}
	output(t, "report", "ci/shards/1", "ci/shards/2", "--out", "whole")
	output(t, "gate", "whole", "--exact")

	t.Chdir("ci")
	output(t, "gate", "../base", "shards/1", "shards/2", "--update")
	output(t, "gate", "../base", "--exact")
}

func TestTheGateListsEveryFileThatDiffers(t *testing.T) {
	saveBaseline(t, "5")
	output(t, "corpus", "synth", "--out", "other", "--count", "2", "--calls", "30", "--seed", "9")
	require.NoError(t, os.Rename("other/synth-00.json", "logs/synth-00.json"))
	require.NoError(t, os.Rename("other/synth-01.json", "logs/acme.json"))
	require.NoError(t, os.Remove("logs/synth-01.json"))
	require.NoError(t, os.Truncate("logs/synth-02.json", 3000))
	require.NoError(t, os.Truncate("logs/synth-03.json", 0))
	changes := []string{
		"added: acme.json", "changed: synth-00.json", "gone: synth-01.json",
		"gone: synth-02.json: it cannot be read", "gone: synth-03.json: it no longer holds a conversation",
	}

	code, printed := attempt(t, "gate", "base")
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, strings.Join(changes, "\njevbench: "))
	assert.Contains(t, printed, "--update")

	code, printed = attempt(t, "gate", "base", "--exact")
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, strings.Join(changes, "\njevbench: "))
	assert.NotContains(t, printed, "--update")

	updated := output(t, "gate", "base", "--update")
	assert.Contains(t, updated, strings.Join(changes, "\n  "))
	assert.Contains(t, updated, "Unreadable files rose from 0 to 1.")
}

func TestAToleranceNeedsItsPercentSign(t *testing.T) {
	saveBaseline(t, "1")
	for _, flags := range []string{"--tolerance recalls=1", "--tolerance reduction=0.5", "--transcript-tolerance 1", "--max reader_wrong=1"} {
		code, printed := attempt(t, strings.Fields("gate base "+flags)...)
		assert.Equal(t, exitCouldNot, code, flags)
		assert.Regexp(t, `write [\d.]+%`, printed, flags)
	}
	_, printed := attempt(t, "gate", "base", "--tolerance", "recall=0.01")
	assert.Contains(t, printed, "write 0.01% for points, or 1% for the share")
	output(t, strings.Fields("gate base --tolerance recalls=1%,reduction=0,flags=1 --transcript-tolerance 0 --min reduction=0.01")...)
}

func TestAQuizIsKnownByItsContent(t *testing.T) {
	quiz := t.TempDir() + "/quiz.toml"
	writeFile(t, quiz, "version = 1\n[[questions]]\nquestion = \"Which?\"\nanswers = [\"the\", \"a\"]\n")
	saveBaseline(t, "1", "--quiz", quiz)
	run, err := record.Load("base")
	require.NoError(t, err)
	// This is the start of the SHA-256 of "6:Which?0:3:the1:a\n", and must be the same in every release.
	assert.Equal(t, "3bf60ac34be0246f", run.Manifest.QuizHash)

	writeFile(t, quiz, "# Laid out anew.\r\nversion = 1\r\nquestions = [{answers = ['the', 'a'], question = 'Which?'}]\r\n")
	output(t, "gate", "base", "--quiz", quiz, "--exact")

	writeFile(t, quiz, "version = 1\n[[questions]]\nquestion = \"Which?\"\nanswers = [\"the\"]\n")
	code, printed := attempt(t, "gate", "base", "--quiz", quiz)
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, "the quiz file has changed")
}

func TestOfManySavesToOneFolderOnlyOneSucceeds(t *testing.T) {
	saveBaseline(t, "1")
	run, err := record.Load("base")
	require.NoError(t, err)
	for range 30 {
		dir := t.TempDir()
		var saved atomic.Int32
		var savers sync.WaitGroup
		for range 4 {
			savers.Go(func() {
				if run.Save(dir) == nil {
					saved.Add(1)
				}
			})
		}
		savers.Wait()
		require.EqualValues(t, 1, saved.Load())
		_, err := record.Load(dir)
		require.NoError(t, err)
	}
}

func TestAFolderThatCannotBeWrittenIsRefusedBeforeTheRun(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "file", "")
	folders := []string{"file", "file/run"}
	// Not even the superuser can write here.
	if _, err := os.Stat("/proc/self"); err == nil {
		folders = append(folders, "/proc/new/run")
	}
	for _, folder := range folders {
		code, printed := attempt(t, "run", "missing", "--out", folder)
		assert.Equal(t, exitCouldNot, code)
		assert.Contains(t, printed, "a run cannot be saved in "+folder+": ")
	}
	attempt(t, "run", "missing", "--out", "runs/first")
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 1, "the check leaves nothing behind")
}
