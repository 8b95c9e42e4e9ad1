package chat

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/internal/redact"
)

// A server says the same to every prompt, and keeps what it was sent.
type server struct {
	*Endpoint
	mu            sync.Mutex
	version, says string
	bodies        []string
}

func newServer(t *testing.T, says string) *server {
	s := &server{version: "m-1", says: says}
	s.Endpoint = serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bodies = append(s.bodies, string(body))
		fmt.Fprintf(w, `{"model":%q,"choices":[{"message":{"content":%q}}],"usage":{"prompt_tokens":1000,"completion_tokens":100}}`,
			s.version, s.says)
	})
	return s
}

func prompt(text string) Prompt {
	return Prompt{Text: text, Uncut: slices.Values([]string{text}), Check: anyReply}
}

func newOptions() *recorder.Options {
	return &recorder.Options{Limiter: recorder.NewLimiter(4, 1), Secrets: &redact.Finder{Known: []string{testKey}}}
}

// run opens a recording, has a service complete one prompt at $1 and $10 for a million tokens, and closes the recording.
func run(t *testing.T, path string, service Service, options *recorder.Options, text string) (said string, reused bool, err error) {
	t.Helper()
	recording, err := Open(path, options)
	require.NoError(t, err)
	defer func() { require.NoError(t, recording.Close()) }()
	model := NewRecorder(recording, service, price.Rate{Input: 1, Output: 10}, options)
	reply, err := model.Complete(t.Context(), prompt(text))
	if err != nil {
		return "", false, err
	}
	return reply.Text, model.HasReused(), nil
}

func replay(t *testing.T, path string, replayer Replayer, text string) (string, error) {
	t.Helper()
	var err error
	replayer.Recording, err = Read(path)
	require.NoError(t, err)
	reply, err := replayer.Complete(t.Context(), prompt(text))
	if err != nil {
		return "", err
	}
	assert.False(t, replayer.Recording.Used()[0].Reused, "a replay is no reuse")
	return reply.Text, nil
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "r.private.jsonl") }

func TestAPromptIsMaskedPaidForAndRecorded(t *testing.T) {
	const text = "The key is " + testKey
	s, path := newServer(t, "<think>hm</think>Done."), newPath(t)
	options := newOptions()
	said, reused, err := run(t, path, s.Endpoint, options, text)
	require.NoError(t, err)
	assert.Equal(t, "Done.", said)
	assert.False(t, reused)
	assert.Equal(t, []string{s.Payload("The key is [secret]")}, s.bodies)
	assert.InDelta(t, 0.002, options.Limiter.Spent(), 1e-12)

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Regexp(t, `^\{"jevbench_private_recording":1\}\n`+
		`\{"service":"`+digest.Of(s.Address())+`","model":"`+digest.Of("m")+`","prompt":"`+digest.Of(text)+`","secrets":1,`+
		`"reply":\{"text":"Done.","version":"m-1","latency_ms":\d+,"input_tokens":1000,"output_tokens":100\}\}\n$`, string(data))
	if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestAReplayGivesWhatTheLastRunGave(t *testing.T) {
	first, second := newServer(t, "First."), newServer(t, "Second.")
	path := newPath(t)
	for i, s := range []*server{first, second, first, second} {
		said, reused, err := run(t, path, s.Endpoint, newOptions(), "Go.")
		require.NoError(t, err)
		assert.Equal(t, s.says, said, i)
		assert.Equal(t, i > 1, reused, i)
		assert.Len(t, s.bodies, 1, i)
		said, err = replay(t, path, Replayer{}, "Go.")
		require.NoError(t, err)
		assert.Equal(t, s.says, said, i)
	}
	said, err := replay(t, path, Replayer{Name: "m", Endpoint: first.Endpoint}, "Go.")
	require.NoError(t, err)
	assert.Equal(t, "First.", said)
}

func TestACommandIsReusedOnlyOnRequest(t *testing.T) {
	command, path := script(t, `echo "$SAYS"`), newPath(t)
	for _, step := range []struct {
		says     string
		reuseAny bool
		want     string
	}{{"One.", false, "One.\n"}, {"Two.", false, "Two.\n"}, {"Three.", true, "Two.\n"}} {
		t.Setenv("SAYS", step.says)
		options := newOptions()
		options.ReuseAny = step.reuseAny
		said, reused, err := run(t, path, command, options, "Go.")
		require.NoError(t, err)
		assert.Equal(t, step.want, said)
		assert.Equal(t, step.reuseAny, reused)
	}
}

func TestAFailureReplaysUntilItIsAnswered(t *testing.T) {
	s, path := newServer(t, " "), newPath(t)
	options := newOptions()
	_, _, err := run(t, path, s.Endpoint, options, "Go.")
	require.EqualError(t, err, "the model failed: its reply is empty")
	assert.Positive(t, options.Limiter.Spent())
	_, err = replay(t, path, Replayer{}, "Go.")
	require.EqualError(t, err, "the model failed, as recorded")

	s.says = "Done."
	_, _, liveErr := run(t, path, s.Endpoint, newOptions(), "Go.")
	said, err := replay(t, path, Replayer{}, "Go.")
	require.NoError(t, errors.Join(liveErr, err))
	assert.Equal(t, "Done.", said)
}

func TestVersionsAreNeverPooled(t *testing.T) {
	s, path := newServer(t, "Done."), newPath(t)
	_, _, err := run(t, path, s.Endpoint, newOptions(), "One.")
	require.NoError(t, err)
	s.version = "m-2"
	_, _, err = run(t, path, s.Endpoint, newOptions(), "Two.")
	require.ErrorContains(t, err, "has replies from m-1, but m-2 has now answered")
	assert.True(t, fatal.Is(err))

	_, err = replay(t, path, Replayer{}, "One.")
	require.NoError(t, err)
	_, err = replay(t, path, Replayer{}, "Two.")
	require.ErrorContains(t, err, "has no reply to a prompt")
	assert.True(t, fatal.Is(err))
}

func TestAReplayOfSeveralModelsNeedsAName(t *testing.T) {
	path := newPath(t)
	for _, service := range []Service{newServer(t, "Served.").Endpoint, script(t, "echo Printed.")} {
		_, _, err := run(t, path, service, newOptions(), "Go.")
		require.NoError(t, err)
	}
	_, err := replay(t, path, Replayer{}, "Go.")
	require.ErrorContains(t, err, "several models")
	said, err := replay(t, path, Replayer{Name: "m"}, "Go.")
	require.NoError(t, err)
	assert.Equal(t, "Served.", said)
}

func TestADryRunSendsAndWritesNothing(t *testing.T) {
	s, path := newServer(t, "Done."), newPath(t)
	options := newOptions()
	options.DryRun = &recorder.DryRun{KeepPayloads: true}
	for range 2 {
		_, _, err := run(t, path, s.Endpoint, options, "The key is "+testKey)
		require.NoError(t, err)
	}
	assert.Empty(t, s.bodies)
	assert.NoFileExists(t, path)
	planned, payloads := options.DryRun.Planned()
	require.Len(t, planned, 1)
	assert.Equal(t, []string{s.Payload("The key is [secret]")}, payloads)
	assert.Equal(t, 1, planned[0].Secrets)
	assert.InDelta(t, 0.02, planned[0].Cost, 1e-4)
}

func TestNothingIsSentUnlessTheLongestReplyIsAffordable(t *testing.T) {
	s := newServer(t, "Done.")
	options := newOptions()
	options.Limiter = recorder.NewLimiter(1, 0.079)
	_, _, err := run(t, newPath(t), s.Endpoint, options, "Go.")
	require.ErrorIs(t, err, recorder.ErrCost)
	assert.Empty(t, s.bodies)
}

func TestTheSamePromptAtOnceIsPaidOnce(t *testing.T) {
	s, options := newServer(t, "Done."), newOptions()
	recording, err := Open(newPath(t), options)
	require.NoError(t, err)
	model := NewRecorder(recording, s.Endpoint, price.Rate{}, options)
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() {
			_, err := model.Complete(t.Context(), prompt(strings.Repeat("Go. ", 1+i%3)))
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.Len(t, s.bodies, 3)
	assert.Len(t, recording.Used(), 3)
	assert.False(t, model.HasReused())
	assert.NoError(t, recording.Close())
}
