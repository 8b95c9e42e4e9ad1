package fetch

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/textfile"
)

const published, masked = "/home/anna and /home/anna", "/home/user and /home/user"

// sourceOf returns a source whose files have the given names, and all the same text.
func sourceOf(names ...string) []Source {
	source := Source{Repo: "o/r", Commit: "c0"}
	for _, name := range names {
		source.Files = append(source.Files, File{
			Name: name, Path: path.Base(name), Bytes: len(published),
			Published: hash([]byte(published)), Masked: hash([]byte(masked)), Masks: map[string][]int{"user": {6, 15}},
		})
	}
	return []Source{source}
}

func servePublished(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(published)) }

func newFetcher(t *testing.T, serve http.HandlerFunc) *Fetcher {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	base, err := url.Parse(server.URL)
	require.NoError(t, err)
	return &Fetcher{Base: base, Folder: t.TempDir()}
}

// namesIn returns the names in the fetcher's folder.
func namesIn(t *testing.T, f *Fetcher) []string {
	entries, err := os.ReadDir(f.Folder)
	require.NoError(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestFetchMasksChecksAndResumes(t *testing.T) {
	var requests atomic.Int32
	var tampered atomic.Bool
	fetcher := newFetcher(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		servePublished(w, r)
		if r.URL.Path == "/o/r/c0/b.jsonl.zst" && tampered.Load() {
			_, _ = w.Write([]byte("!"))
		}
	})
	sources := sourceOf("x/a.jsonl.gz", "x/b.jsonl.zst")
	fetch := func() []error { return fetcher.Fetch(t.Context(), Missing(fetcher.Folder, sources)) }
	a := filepath.Join(fetcher.Folder, "x/a.jsonl.gz")
	b := filepath.Join(fetcher.Folder, "x/b.jsonl.zst")

	tampered.Store(true)
	failures := fetch()
	require.Len(t, failures, 1)
	require.ErrorContains(t, failures[0], "its SHA-256 differs")
	assert.NoFileExists(t, b)
	assert.Equal(t, Amount{Files: 1, Bytes: len(published)}, Total(Missing(fetcher.Folder, sources)))

	tampered.Store(false)
	assert.Empty(t, fetch())
	assert.EqualValues(t, 3, requests.Load())

	require.NoError(t, os.WriteFile(a, []byte("damaged"), 0o600))
	assert.Empty(t, fetch())
	assert.EqualValues(t, 4, requests.Load())
	text, err := textfile.Read(a)
	require.NoError(t, err)
	assert.Equal(t, masked, string(text))
	assert.Empty(t, Missing(fetcher.Folder, sources))
}

func TestAFileIsPackedAsItsNameSays(t *testing.T) {
	fetcher := newFetcher(t, servePublished)
	require.Empty(t, fetcher.Fetch(t.Context(), sourceOf("a.gz", "b.zst")))
	for name, magic := range map[string]string{"a.gz": "\x1f\x8b", "b.zst": "\x28\xb5\x2f\xfd"} {
		data, err := os.ReadFile(filepath.Join(fetcher.Folder, name))
		require.NoError(t, err)
		assert.Equal(t, magic, string(data[:len(magic)]), name)
	}
}

func TestFilesThatFailLeaveNoPartAndLoseNoOther(t *testing.T) {
	fetcher := newFetcher(t, func(w http.ResponseWriter, r *http.Request) {
		switch path.Base(r.URL.Path) {
		case "absent.gz":
			http.NotFound(w, r)
		case "cut.gz":
			w.Header().Set("Content-Length", "1000")
			servePublished(w, r)
		default:
			servePublished(w, r)
		}
	})
	var saved []string
	fetcher.Saved = func(file File) { saved = append(saved, file.Name) }
	sources := sourceOf("mismasked.gz", "absent.gz", "cut.gz", "blocked.gz", "good.gz")
	sources[0].Files[0].Masks = map[string][]int{"user": {7}}
	require.NoError(t, os.Mkdir(filepath.Join(fetcher.Folder, "blocked.gz"), 0o700))

	failures := fetcher.Fetch(t.Context(), sources)
	require.Len(t, failures, 4)
	assert.Regexp(t, `^absent.gz: .* answered status 404`, failures[0])
	assert.Regexp(t, `^blocked.gz: rename `, failures[1])
	assert.Regexp(t, `^cut.gz: .*unexpected EOF`, failures[2])
	assert.Regexp(t, `^mismasked.gz: blanking `, failures[3])
	assert.Equal(t, []string{"good.gz"}, saved)
	assert.Equal(t, []string{"blocked.gz", "good.gz"}, namesIn(t, fetcher))
}

func TestThePartThatAKilledFetchLeftIsReplaced(t *testing.T) {
	fetcher := newFetcher(t, servePublished)
	require.NoError(t, os.WriteFile(filepath.Join(fetcher.Folder, "a.gz.part"), []byte("half"), 0o600))
	require.Empty(t, fetcher.Fetch(t.Context(), Missing(fetcher.Folder, sourceOf("a.gz"))))
	assert.Equal(t, []string{"a.gz"}, namesIn(t, fetcher))
}

// A watchingLock calls look each time that it is taken or released.
type watchingLock struct{ look func() }

func (l watchingLock) Lock()   { l.look() }
func (l watchingLock) Unlock() { l.look() }

func TestAFileIsWrittenWhollyUnderTheLock(t *testing.T) {
	fetcher := newFetcher(t, servePublished)
	var seen [][]string
	fetcher.Writing = watchingLock{func() { seen = append(seen, namesIn(t, fetcher)) }}
	require.Empty(t, fetcher.Fetch(t.Context(), sourceOf("a.gz")))
	assert.Equal(t, [][]string{nil, {"a.gz"}}, seen)
}

func TestCancellingStopsTheRest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fetcher := newFetcher(t, servePublished)
	fetcher.Saved = func(File) { cancel() }
	names := strings.Split("abcdefghijklmnop", "")
	failures := fetcher.Fetch(ctx, sourceOf(names...))
	require.Len(t, failures, 1)
	require.ErrorIs(t, failures[0], context.Canceled)
	assert.NotEmpty(t, namesIn(t, fetcher))
	assert.Less(t, len(namesIn(t, fetcher)), len(names))
}
