package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fetch"
)

// serveCorpus starts a loopback server to fetch from, and returns its address.
func serveCorpus(t *testing.T, serve http.HandlerFunc) string {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	return server.URL
}

// refuseRequests returns the address of a server that must not be asked for anything.
func refuseRequests(t *testing.T) string {
	return serveCorpus(t, func(_ http.ResponseWriter, r *http.Request) { t.Error("unexpected request for", r.URL) })
}

func TestFetchStatesWhatIsMissingAndShowsProgress(t *testing.T) {
	text := []byte(strings.Repeat("a", 100_000))
	sum := fmt.Sprintf("%x", sha256.Sum256(text))
	source := fetch.Source{Repo: "o/r", Commit: "c0"}
	for i := range 10 {
		name := strconv.Itoa(i)
		source.Files = append(source.Files, fetch.File{Name: name + ".zst", Path: name, Bytes: len(text), Published: sum, Masked: sum})
	}
	var mended atomic.Bool
	address := serveCorpus(t, func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == "3" && !mended.Load() {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(text)
	})
	base, err := url.Parse(address)
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	run := func() (string, error) {
		var stderr strings.Builder
		cmd := &cobra.Command{}
		cmd.SetContext(t.Context())
		cmd.SetErr(&stderr)
		err := fetchMissing(cmd, &fetch.Fetcher{Base: base, Folder: "logs"}, []fetch.Source{source})
		return stderr.String(), err
	}

	printed, err := run()
	require.EqualError(t, err, "logs is incomplete: it lacks 1 file; run this again to go on")
	assert.Equal(t, `
Downloading 10 files (1.0 MB) to logs.
2 of 10 files, 0.2 of 1.0 MB
4 of 10 files, 0.4 of 1.0 MB
6 of 10 files, 0.6 of 1.0 MB
8 of 10 files, 0.8 of 1.0 MB
jevbench: 3.zst: `+address+"/o/r/c0/3 answered status 404\n", printed)

	mended.Store(true)
	printed, err = run()
	require.NoError(t, err)
	assert.Equal(t, `
Downloading 1 file (0.1 MB) to logs, which already has 9.
1 of 1 file, 0.1 of 0.1 MB
To measure it: jevbench run logs
`, printed)

	printed, err = run()
	require.NoError(t, err)
	assert.Equal(t, "\nNothing to download: logs has all 10 files.\nTo measure it: jevbench run logs\n", printed)
}

func TestFetchShowsOnlyTheFirstFailures(t *testing.T) {
	code, printed := attempt(t, "corpus", "fetch", "--only", "formats", "--out", t.TempDir(), "--from", serveCorpus(t, http.NotFound))
	assert.Equal(t, exitCouldNot, code)
	assert.Contains(t, printed, "Downloading 59 files (103.2 MB)")
	assert.Equal(t, 10, strings.Count(printed, "status 404"))
	assert.Contains(t, printed, "jevbench: and 49 more failures\n")
	assert.Contains(t, printed, "it lacks 59 files")
}

func TestFetchRefusesBadFlagsBeforeAnyRequest(t *testing.T) {
	address := refuseRequests(t)
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for want, flags := range map[string][]string{
		`unknown set "session"`: {"--from", address, "--only", "session"},
		"--from: the URL must":  {"--from", strings.TrimPrefix(address, "http://")},
		file + ": ":             {"--from", address},
	} {
		code, printed := attempt(t, append([]string{"corpus", "fetch", "--out", file}, flags...)...)
		assert.Equal(t, exitCouldNot, code, flags)
		assert.Contains(t, printed, want)
		assert.NotContains(t, printed, "Downloading")
	}
}

func TestTheListCreditsEverySource(t *testing.T) {
	sources, err := fetch.Catalogue()
	require.NoError(t, err)
	list := []string{"corpus", "fetch", "--list", "--from", refuseRequests(t)}
	table := strings.Join(strings.Fields(output(t, list...)), " ")
	rows := output(t, append(list, "--format", "csv")...)
	for _, source := range sources {
		assert.Regexp(t, regexp.QuoteMeta(source.Repo)+` at [\w ]+: \d+ files? `+regexp.QuoteMeta(source.Licence+". "+source.Copyright), table)
		assert.Contains(t, rows, source.Repo+","+source.Commit)
	}
	assert.Contains(t, table, "dagster-io/erk at 19 commits: 19 files MIT. The licence names no copyright holder.")
}

func TestTheHelpOfFetchHasTheCataloguesSizes(t *testing.T) {
	help := strings.Join(strings.Fields(newFetchCmd().Long), " ")
	for _, sets := range [][]fetch.Set{fetch.Sets, {fetch.Formats}, {fetch.Sessions}} {
		sources, err := fetch.Catalogue(sets...)
		require.NoError(t, err)
		total := fetch.Total(sources)
		assert.Regexp(t, fmt.Sprintf(` %d [a-z ]+ \(%.0f MB\)`, total.Files, float64(total.Bytes)/1e6), help)
	}
}
