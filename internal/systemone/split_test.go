package systemone_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

const partDelay = 5 * time.Millisecond

// limited returns a live asker with limits, and the bodies that its server is sent.
func limited(t *testing.T, limits systemone.Limits) (live *systemone.Recorder, bodies *[]string) {
	bodies = new([]string)
	s := &service{version: "open-1"}
	server := &stub.Server{Asker: s, Proxy: true, Delay: partDelay}
	s.endpoint = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		*bodies = append(*bodies, string(body))
		s.mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		server.ServeHTTP(w, r)
	}))
	live = record(t, filepath.Join(t.TempDir(), "answers.jsonl"), s)
	t.Cleanup(func() { assert.NoError(t, live.Recording.Close()) })
	live.Limits = limits
	return live, bodies
}

func TestRequestsAreSplitAtTheLimits(t *testing.T) {
	body := func(keys ...string) string { return jevjson.Request(request("s", keys...)) }
	three := len(body("a", "b", "c"))
	for limits, want := range map[systemone.Limits][]string{
		{Questions: 5}:               {body("a", "b", "c", "d", "e")},
		{Questions: 4}:               {body("a", "b", "c", "d"), body("e")},
		{Bytes: three}:               {body("a", "b", "c"), body("d", "e")},
		{Bytes: three - 1}:           {body("a", "b"), body("c", "d"), body("e")},
		{Questions: 2, Bytes: three}: {body("a", "b"), body("c", "d"), body("e")},
	} {
		live, bodies := limited(t, limits)
		whole := request("s", "a", "b", "c", "d", "e")
		reply, err := live.Ask(t.Context(), whole)
		require.NoError(t, err)
		assert.Equal(t, want, *bodies)
		assert.Len(t, reply.Answers, 5)
		assert.Equal(t, 1000*len(want), *reply.Usage.InputTokens)
		assert.GreaterOrEqual(t, reply.Latency, time.Duration(len(want))*partDelay, "the parts are sent in turn")
		assert.False(t, reply.Reused)

		replayed, err := replay(t, live.Recording.Path, "", whole)
		require.NoError(t, err)
		assert.Equal(t, reply.Answers, replayed.Answers)
		assert.Equal(t, reply.Latency, replayed.Latency)
	}
}

func TestTheLimitHoldsOnceSecretsAreMasked(t *testing.T) {
	whole := request(strings.Repeat("abc ", 50), "a", "b")
	limit := len(jevjson.Request(whole)) + 50*len("[secret]") - 50*len("abc") - 1
	live, bodies := limited(t, systemone.Limits{Bytes: limit})
	live.Options.Secrets.Known = []string{"abc"}
	_, err := live.Ask(t.Context(), whole)
	require.NoError(t, err)
	require.Len(t, *bodies, 2)
	assert.NotContains(t, (*bodies)[0], "abc")
}

func TestASecretThatOnePartGivesAwayIsMaskedInAll(t *testing.T) {
	const secret = "Zq81hTk02LmWp7c"
	whole := request("s", "a", "b")
	whole.Questions[0].Instructions = "login " + secret
	whole.Questions[1].Instructions = "DB_PASSWORD=" + secret
	live, bodies := limited(t, systemone.Limits{Questions: 1})
	_, err := live.Ask(t.Context(), whole)
	require.NoError(t, err)
	require.Len(t, *bodies, 2)
	assert.NotContains(t, fmt.Sprint(*bodies), secret)
}

func TestWhatCannotBeSplitFailsUnsentAndReplaysAlike(t *testing.T) {
	longQuestion := request("s", "a")
	longQuestion.Questions[0].Instructions = strings.Repeat("word ", 1000)
	longState := request(strings.Repeat("word ", 1000), "a", "b")
	for whole, want := range map[*jev.Request][]string{
		longState:    {"its state alone takes 5,048 bytes, and --max-request-bytes is 4,000", "maxStateTokens=500"},
		longQuestion: {"its state and one question take", "raise that"},
	} {
		live, bodies := limited(t, systemone.Limits{Bytes: 4000})
		_, err := live.Ask(t.Context(), whole)
		assert.Equal(t, jev.TooManyTokens, failure(err))
		for _, words := range want {
			assert.ErrorContains(t, err, words)
		}
		assert.Empty(t, *bodies)
		_, err = replay(t, live.Recording.Path, "", whole)
		assert.Equal(t, jev.TooManyTokens, failure(err))
	}
}
