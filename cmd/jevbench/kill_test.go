package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/record"
)

// writeStarted reports whether a command has begun to write the files of a run into dir.
func writeStarted(dir string) bool {
	drafts, _ := filepath.Glob(filepath.Join(dir, ".jevbench-*", "*")) // The pattern is valid.
	return len(drafts) > 0
}

// killWhileWriting runs jevbench and kills it some time after it has begun to write into dir.
func killWhileWriting(t *testing.T, dir string, delay time.Duration, args ...string) {
	program := exec.Command("jevbench", args...)
	require.NoError(t, program.Start())
	ended := make(chan bool, 1)
	go func() { ended <- program.Wait() == nil }()
	for len(ended) == 0 && !writeStarted(dir) {
		time.Sleep(50 * time.Microsecond)
	}
	start := time.Now()
	for len(ended) == 0 && time.Since(start) < delay {
		time.Sleep(20 * time.Microsecond)
	}
	_ = program.Process.Kill() // It may have ended.
	<-ended
}

// contentOf loads a run, and returns all that saving it again writes.
func contentOf(t *testing.T, dir string) string {
	run, err := record.Load(dir)
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll("copy"))
	require.NoError(t, run.Save("copy"))
	entries, err := os.ReadDir("copy")
	require.NoError(t, err)
	var content strings.Builder
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join("copy", entry.Name()))
		require.NoError(t, err)
		content.Write(data)
	}
	return content.String()
}

func TestAKillLeavesTheOldStateOrTheNew(t *testing.T) {
	saveBaseline(t, "3")
	require.NoError(t, os.Remove("logs/synth-02.json"))
	output(t, "run", "logs", "--strategy", "mask", "--out", "new")
	const nothing = ""
	old := contentOf(t, "base")
	updated := contentOf(t, "new")

	for name, test := range map[string]struct {
		args   []string
		before string
	}{
		"saving":   {[]string{"report", "new", "--out", "work"}, nothing},
		"updating": {[]string{"gate", "work", "new", "--update"}, old},
	} {
		reset := func() {
			require.NoError(t, os.RemoveAll("work"))
			if test.before != nothing {
				require.NoError(t, os.CopyFS("work", os.DirFS("base")))
			}
		}
		// The delays close in on the moment at which the new files begin to count, and so fall on both sides of it.
		limit := 2 * time.Millisecond
		outcomes := map[bool]int{}
		for range 100 {
			reset()
			killWhileWriting(t, "work", rand.N(limit), test.args...)
			state := nothing
			if atomicdir.CheckNew("work") != nil {
				state = contentOf(t, "work")
			}
			require.True(t, state == test.before || state == updated, "%s left neither state", name)
			outcomes[state == updated]++
			if state == updated {
				limit = max(limit*4/5, time.Microsecond)
			} else {
				limit = limit * 5 / 4
			}

			// The next command works, and clears up.
			if state == nothing {
				output(t, test.args...)
			} else {
				output(t, "gate", "work", "new", "--update")
			}
			entries, err := os.ReadDir("work")
			require.NoError(t, err)
			require.False(t, slices.ContainsFunc(entries, os.DirEntry.IsDir), name)
		}
		t.Logf("%s: %d kills left the old state, and %d the new", name, outcomes[false], outcomes[true])
		assert.Len(t, outcomes, 2, name)
	}
}
