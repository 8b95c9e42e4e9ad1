//go:build unix

package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An interruption is a command that is running in a folder of its own.
type interruption struct {
	*exec.Cmd
	stdin   io.Writer
	printed strings.Builder
}

func startIn(t *testing.T, folder string, args ...string) *interruption {
	c := &interruption{Cmd: exec.CommandContext(t.Context(), "jevbench", args...)}
	c.Dir, c.Stdout, c.Stderr = folder, &c.printed, &c.printed
	var err error
	c.stdin, err = c.StdinPipe()
	require.NoError(t, cmp.Or(err, c.Start()))
	return c
}

// files waits until some match a pattern in the command's folder.
func (c *interruption) files(t *testing.T, pattern string) {
	require.Eventually(t, func() bool {
		matches, _ := filepath.Glob(filepath.Join(c.Dir, pattern))
		return matches != nil
	}, time.Minute, time.Millisecond)
}

func (c *interruption) ctrlC(t *testing.T) { require.NoError(t, c.Process.Signal(os.Interrupt)) }

// endsCleanly checks the exit, and that nothing is left in a folder below the command's.
func (c *interruption) endsCleanly(t *testing.T) {
	require.Error(t, c.Wait())
	assert.Equal(t, exitCouldNot, c.ProcessState.ExitCode(), c.Args)
	assert.Regexp(t, `\A(jevbench: (stopping|spent) .*\n)*jevbench: interrupted\n\z`, c.printed.String(), c.Args)
	left, err := filepath.Glob(filepath.Join(c.Dir, "*", "*"))
	require.NoError(t, err)
	assert.Empty(t, left, c.Args)
}

func TestCtrlCEndsACommandThatIsStillReading(t *testing.T) {
	newService(t, noisyJev())
	for _, line := range []string{
		"run - --out saved", "run - --strategy exec:cmd=cat", "run - --asker live", "compact -", "explain -", "rounds -", "corpus ls -", "estimator --text -",
	} {
		c := startIn(t, t.TempDir(), strings.Fields(line)...)
		// This is more than a pipe holds, so the command has started to read. The rest never comes.
		_, err := io.WriteString(c.stdin, `[{"role":"user","text":"`+strings.Repeat("a", 1<<20))
		require.NoError(t, err)
		c.ctrlC(t)
		c.endsCleanly(t)
	}
}

func TestCtrlCLeavesNoPartOfACorpus(t *testing.T) {
	c := startIn(t, t.TempDir(), "corpus", "synth", "--out", "logs", "--count", "100000")
	c.files(t, "logs/*")
	c.ctrlC(t)
	c.endsCleanly(t)
}

func TestCtrlCAwaitsAndRecordsAModelsReply(t *testing.T) {
	c := startIn(t, t.TempDir(), "run", "--record", "r.jsonl", "--strategy", `summary:cmd=sh -c 'touch "$0"; sleep 1; echo Paid for.' ./asked`)
	c.files(t, "asked")
	c.ctrlC(t)
	c.endsCleanly(t)
	recording, err := os.ReadFile(filepath.Join(c.Dir, "r.private.jsonl"))
	require.NoError(t, err)
	assert.Contains(t, string(recording), "Paid for.")
}

func TestCtrlCLeavesNoProgramRunning(t *testing.T) {
	for strategy, again := range map[string]bool{"exec": false, "summary": true} {
		folder := t.TempDir()
		require.NoError(t, syscall.Mkfifo(filepath.Join(folder, "held"), 0o600))
		t.Setenv("TMPDIR", t.TempDir())
		c := startIn(t, folder, "run", "--concurrency", "1", "--strategy", strategy+`:cmd=sh -c 'sleep 999 >"$0"' ./held`)
		held, err := os.Open(filepath.Join(folder, "held"))
		require.NoError(t, err)
		c.ctrlC(t)
		go func() {
			// Two signals close together may arrive as one.
			for again && c.Process.Signal(os.Interrupt) == nil {
				time.Sleep(50 * time.Millisecond)
			}
		}()
		c.endsCleanly(t)
		// The pipe ends only when the program has.
		_, err = io.ReadAll(held)
		assert.NoError(t, errors.Join(err, held.Close()))
		left, err := filepath.Glob(filepath.Join(os.TempDir(), "jevbench-model-*"))
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}
