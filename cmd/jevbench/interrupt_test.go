//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// interrupt starts a command, sends it Ctrl-C once underWay returns, and checks that it ends cleanly with nothing in its folder.
func interrupt(t *testing.T, line string, underWay func(stdin io.Writer, folder string)) {
	folder, printed := t.TempDir(), &strings.Builder{}
	cmd := exec.CommandContext(t.Context(), "jevbench", strings.Fields(line)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, printed, printed
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	underWay(stdin, folder)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Equal(t, exitCouldNot, cmd.ProcessState.ExitCode(), line)
	assert.Equal(t, "jevbench: interrupted\n", printed.String(), line)
	left, err := filepath.Glob(filepath.Join(folder, "*", "*"))
	require.NoError(t, err)
	assert.Empty(t, left, line)
}

func TestCtrlCEndsACommandThatIsStillReading(t *testing.T) {
	for _, line := range []string{"run - --out saved", "compact -", "explain -", "rounds -", "corpus ls -", "estimator --text -"} {
		interrupt(t, line, func(stdin io.Writer, _ string) {
			// This is more than a pipe holds, so the command has started to read. The rest never comes.
			_, err := io.WriteString(stdin, `[{"role":"user","text":"`+strings.Repeat("a", 1<<20))
			require.NoError(t, err)
		})
	}
}

func TestCtrlCLeavesNoPartOfACorpus(t *testing.T) {
	interrupt(t, "corpus synth --out logs --count 100000", func(_ io.Writer, folder string) {
		require.Eventually(t, func() bool {
			written, _ := os.ReadDir(filepath.Join(folder, "logs"))
			return len(written) > 0
		}, time.Minute, time.Millisecond)
	})
}
