//go:build unix

package child

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACommandLineIsSplitAndNotExpanded(t *testing.T) {
	words, err := Parse(`sh -c 'echo "a b"' $HOME *.go one\ word ""`)
	require.NoError(t, err)
	assert.Equal(t, []string{"sh", "-c", `echo "a b"`, "$HOME", "*.go", "one word", ""}, words)

	for line, want := range map[string]string{
		"":                   "want a program",
		"sh -c 'echo":        "quotes do not match",
		"./no-such-program":  `cannot find a program "./no-such-program"`,
		"no-such-program -x": `cannot find a program "no-such-program"`,
	} {
		_, err := Parse(line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestVariablesThatHoldASecretAreHidden(t *testing.T) {
	t.Setenv("HEADER", "Bearer made-up-key")
	t.Setenv("OTHER", "kept")
	var output strings.Builder
	p := New([]string{"sh", "-c", `echo "$HEADER|$OTHER|$ADDED"`}, []string{"", "made-up-key"}, "ADDED=new")
	p.Stdout = &output
	require.NoError(t, p.Start())
	defer p.Kill()
	require.NoError(t, p.Wait())
	assert.Equal(t, "|kept|new\n", output.String())
}

func TestOnlyTheEndOfStderrIsKept(t *testing.T) {
	p := New([]string{"sh", "-c", `printf '%09000d' 0 >&2; echo ' the end' >&2; exit 3`}, nil)
	require.NoError(t, p.Start())
	defer p.Kill()
	require.EqualError(t, p.Wait(), "exit status 3")
	assert.Equal(t, strings.Repeat("0", 4096-len(" the end\n"))+" the end", p.Stderr.Take())
	assert.Empty(t, p.Stderr.Take())
}

func TestATailDropsACharacterThatItCut(t *testing.T) {
	var tail Tail
	fmt.Fprint(&tail, "é", strings.Repeat("x", 4095))
	assert.Equal(t, strings.Repeat("x", 4095), tail.Take())
}

// withGrandchild returns a program that starts another and then runs script, and the pipe that both print to.
func withGrandchild(t *testing.T, script string) (*Process, *os.File) {
	read, write, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { read.Close() })
	defer write.Close()
	require.NoError(t, read.SetReadDeadline(time.Now().Add(30*time.Second)))
	p := New([]string{"sh", "-c", "sleep 60 & echo started; " + script}, nil)
	p.Stdout = write
	require.NoError(t, p.StartInEmptyFolder())
	_, err = bufio.NewReader(read).ReadString('\n')
	require.NoError(t, err)
	return p, read
}

func TestKillEndsGrandchildren(t *testing.T) {
	p, output := withGrandchild(t, "wait")
	p.Kill()
	_, err := io.ReadAll(output)
	require.NoError(t, err, "the pipe ends once no process holds it")
	assert.EqualError(t, p.Wait(), "signal: killed")
}

func TestAGrandchildDoesNotKeepWaitFromReturning(t *testing.T) {
	p, output := withGrandchild(t, "exit")
	require.ErrorIs(t, p.Wait(), exec.ErrWaitDelay)
	p.Kill()
	_, err := io.ReadAll(output)
	assert.NoError(t, err)
}

func TestKillAllLeavesNoProcessOrFolder(t *testing.T) {
	first, firstOutput := withGrandchild(t, "wait")
	second, secondOutput := withGrandchild(t, "wait")
	KillAll()
	require.False(t, started.TryLock(), "nothing can start afterwards")
	clear(started.processes)
	started.Unlock()
	for p, output := range map[*Process]*os.File{first: firstOutput, second: secondOutput} {
		_, err := io.ReadAll(output)
		require.NoError(t, err)
		require.Error(t, p.Wait())
		assert.NoDirExists(t, p.Dir)
	}
}
