//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCtrlCEndsAFetchWithoutWaitingForReplies(t *testing.T) {
	asked := make(chan struct{})
	noteRequest := sync.OnceFunc(func() { close(asked) })
	address := serveCorpus(t, func(_ http.ResponseWriter, r *http.Request) {
		noteRequest()
		<-r.Context().Done()
	})
	c := startIn(t, t.TempDir(), "corpus", "fetch", "--out", "logs", "--from", address)
	select {
	case <-asked:
	case <-time.After(time.Minute):
		require.FailNow(t, "no request came")
	}
	c.ctrlC(t)
	require.Error(t, c.Wait())
	assert.Equal(t, exitCouldNot, c.ProcessState.ExitCode())
	// No reply was ever sent, so the size was stated before the first byte.
	assert.Regexp(t, `\nDownloading 248 files \(531.3 MB\) to logs.\njevbench: interrupted\n\z`, c.printed.String())
	left, err := os.ReadDir(filepath.Join(c.Dir, "logs"))
	require.NoError(t, err)
	assert.Empty(t, left)
}
