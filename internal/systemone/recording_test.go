package systemone_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// A service answers each question with a hundredth for each letter of its key, plus shift.
type service struct {
	mu      sync.Mutex
	version string
	shift   float64
	err     error
	asked   []string
	// endpoint is where it listens, once it has been asked.
	endpoint *systemone.Endpoint
}

func (s *service) Ask(_ context.Context, request *jev.Request) (*jev.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := &jev.Reply{Model: s.version, Answers: map[string]float64{}, Choices: map[string]jev.Choice{}, Usage: jev.Usage{InputTokens: new(1000)}}
	for _, q := range request.Questions {
		if s.asked = append(s.asked, q.Key); q.Options != nil {
			reply.Choices[q.Key] = jev.Choice{Probabilities: []float64{0.25, 0.75}, Confidence: 0.5}
		} else {
			reply.Answers[q.Key] = float64(len(q.Key))/100 + s.shift
		}
	}
	return reply, s.err
}

func request(state string, keys ...string) *jev.Request {
	r := &jev.Request{Model: jev.DefaultModel, State: `"` + state + `"`}
	for _, key := range keys {
		r.Questions = append(r.Questions, jev.Question{Key: key, Instructions: "private words about " + key})
	}
	return r
}

func record(t *testing.T, path string, s *service) *systemone.Recorder {
	t.Helper()
	options := &recorder.Options{Limiter: recorder.NewLimiter(4, 1), Secrets: &redact.Finder{}, Prices: price.BuiltIn(), Timeout: time.Minute, Rate: 1000}
	if s.endpoint == nil {
		s.endpoint = serve(t, &stub.Server{Asker: s, Proxy: true})
	}
	live, err := systemone.NewRecorder(path, s.endpoint, options)
	require.NoError(t, err)
	return live
}

// recorded returns the path of a new recording of some requests.
func recorded(t *testing.T, s *service, requests ...*jev.Request) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "answers.jsonl")
	live := record(t, path, s)
	for _, r := range requests {
		_, err := live.Ask(t.Context(), r)
		require.Equal(t, s.err != nil, err != nil, "%v", err)
	}
	require.NoError(t, live.Recording.Close())
	return path
}

func replay(t *testing.T, path, model string, r *jev.Request) (*jev.Reply, error) {
	t.Helper()
	recording, err := systemone.ReadRecording(path)
	require.NoError(t, err)
	return recording.Replay(model).Ask(t.Context(), r)
}

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestAnswersReplayInAnyBatches(t *testing.T) {
	s := &service{version: "jev-1.14.0"}
	choice := request("private state")
	choice.Questions = []jev.Question{{Key: "c", Options: []string{"x", "y"}, Raw: `{"type":"choice","criteria":{"x":null,"y":null}}`}}
	path := recorded(t, s, request("private state", "a", "bb"), request("private state", "bb", "ccc"), choice)
	assert.Equal(t, []string{"a", "bb", "ccc", "c"}, s.asked)
	assert.NotContains(t, content(t, path), "private")

	reply, err := replay(t, path, "", request("private state", "ccc", "a"))
	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"a": 0.01, "ccc": 0.03}, reply.Answers)
	assert.Equal(t, "jev-1.14.0", reply.Model)
	assert.Positive(t, reply.Latency)
	reply, err = replay(t, path, "", choice)
	require.NoError(t, err)
	assert.Equal(t, []float64{0.25, 0.75}, reply.Choices["c"].Probabilities)
}

func TestAMissingAnswerNamesItsLikelyCause(t *testing.T) {
	path := recorded(t, &service{version: "jev-1.14.0"}, request("s", "a"))
	for _, test := range []struct {
		model   string
		request *jev.Request
		want    string
	}{
		{"", request("s", "b"), "questions' wording changed"},
		{"", request("t", "a"), "the state changed"},
		{"", request("t", "b"), "wording or the corpus changed"},
		{"jev-1.13.0", request("s", "a"), "the model changed"},
	} {
		_, err := replay(t, path, test.model, test.request)
		assert.True(t, fatal.Is(err))
		assert.ErrorContains(t, err, test.want)
	}
}

func TestAFailureReplaysUntilItIsAnswered(t *testing.T) {
	s := &service{version: "jev-1.14.0", err: &jev.Error{Failure: jev.Blocked}}
	path := recorded(t, s, request("s", "a"))
	_, err := replay(t, path, "", request("s", "a"))
	assert.Equal(t, jev.Blocked, failure(err))

	s.err = nil
	live := record(t, path, s)
	_, err = live.Ask(t.Context(), request("s", "a"))
	require.NoError(t, errors.Join(err, live.Recording.Close()))
	_, err = replay(t, path, "", request("s", "a"))
	assert.NoError(t, err)
}

func TestVersionsAreNeverPooled(t *testing.T) {
	s := &service{version: "jev-1.13.0"}
	path := recorded(t, s, request("s", "a"))
	s.version = "jev-1.14.0"
	live := record(t, path, s)
	_, err := live.Ask(t.Context(), request("t", "a"))
	assert.True(t, fatal.Is(err))
	require.NoError(t, live.Recording.Close())
	assert.Contains(t, content(t, path), "jev-1.14.0", "the paid answer is kept")

	_, err = replay(t, path, "", request("t", "a"))
	assert.ErrorContains(t, err, "from jev-1.13.0 to jev-1.14.0")
}

func TestARecordingCutAnywhereResumes(t *testing.T) {
	requests := []*jev.Request{request("s", "a"), request("t", "bb")}
	s := &service{version: "jev-1.14.0"}
	whole := content(t, recorded(t, s, requests...))
	for length := 0; length < len(whole); length += 3 {
		path := filepath.Join(t.TempDir(), "cut.jsonl")
		s.asked = nil
		require.NoError(t, os.WriteFile(path, []byte(whole[:length]), 0o600))
		live := record(t, path, s)
		for _, r := range requests {
			_, err := live.Ask(t.Context(), r)
			require.NoError(t, err)
			_, err = replay(t, path, "", r)
			require.NoError(t, err, length)
		}
		require.NoError(t, live.Recording.Close())
		assert.Len(t, s.asked, 2-max(0, strings.Count(whole[:length+1], "\n")-1), length)
	}
}

func TestAReplayGivesWhatTheLastServiceGave(t *testing.T) {
	first := &service{version: "jev-1.14.0"}
	second := &service{version: "jev-1.14.0", shift: 0.5}
	blocking := &service{err: &jev.Error{Failure: jev.Blocked}}
	path := filepath.Join(t.TempDir(), "r.jsonl")
	for i, s := range []*service{first, second, first, blocking, second} {
		live := record(t, path, s)
		asked, liveErr := live.Ask(t.Context(), request("s", "a"))
		require.NoError(t, live.Recording.Close())
		assert.Len(t, s.asked, 1, i)
		replayed, err := replay(t, path, "", request("s", "a"))
		if s == blocking {
			assert.Equal(t, []jev.Failure{jev.Blocked, jev.Blocked}, []jev.Failure{failure(liveErr), failure(err)})
			continue
		}
		require.NoError(t, errors.Join(liveErr, err))
		assert.InDelta(t, 0.01+s.shift, asked.Answers["a"], 1e-9, i)
		assert.Equal(t, asked.Answers, replayed.Answers, i)
		assert.Equal(t, i > 1, asked.Reused, i)
	}
}

func TestAReleasedRecordingOfAKnownRouteIsReused(t *testing.T) {
	path := recorded(t, &service{version: "jev-1.14.0"}, request("s", "a"))
	released := regexp.MustCompile(`"local","service":"\w+"`).ReplaceAllString(content(t, path), `"typesafe"`)
	require.NotContains(t, released, "service")
	require.NoError(t, os.WriteFile(path, []byte(released), 0o600))
	official, err := systemone.NewEndpoint("", "", env())
	require.NoError(t, err)

	// A dry run has no client, so nothing can reach the official address.
	options := &recorder.Options{Secrets: &redact.Finder{}, Prices: price.BuiltIn(), DryRun: &recorder.DryRun{}}
	live, err := systemone.NewRecorder(path, official, options)
	require.NoError(t, err)
	_, err = live.Ask(t.Context(), request("s", "a"))
	require.NoError(t, err)
	planned, _ := options.DryRun.Planned()
	assert.Empty(t, planned)
	_, err = live.Ask(t.Context(), request("t", "a"))
	require.NoError(t, err)
	planned, _ = options.DryRun.Planned()
	assert.Positive(t, planned[0].Cost)
}

func TestOnlyARecordingIsAddedTo(t *testing.T) {
	path := recorded(t, &service{version: "jev-1.14.0"}, request("s", "a"))
	good := content(t, path)
	for text, want := range map[string]string{
		"my notes\n":                                "is not a jevbench_recording file",
		`{"jevbench_recording":2}`:                  "version of the format is unknown",
		strings.Replace(good, `0.01`, `7`, 1):       "answers.jsonl:2: ",
		strings.Replace(good, `local`, `vercel`, 1): "recorded from another service",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := systemone.NewRecorder(path, serve(t, nil), &recorder.Options{Rate: 1})
		require.ErrorContains(t, err, want)
		assert.Equal(t, text, content(t, path))
	}

	path = filepath.Join(t.TempDir(), "busy.jsonl")
	first := record(t, path, &service{})
	_, err := systemone.NewRecorder(path, serve(t, nil), &recorder.Options{Rate: 1})
	require.ErrorContains(t, err, "another run")
	assert.NoError(t, first.Recording.Close())
}

func TestTheSameRequestAtOnceIsPaidOnce(t *testing.T) {
	s := &service{version: "jev-1.14.0"}
	live := record(t, filepath.Join(t.TempDir(), "r.jsonl"), s)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			_, err := live.Ask(t.Context(), request("s", "a"))
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.Len(t, s.asked, 1)
	assert.NoError(t, live.Recording.Close())
}

func TestDrift(t *testing.T) {
	both := request("s", "call_1", "call_123")
	first, err := systemone.ReadRecording(recorded(t, &service{version: "jev-1.13.0"}, both, request("t", "x")))
	require.NoError(t, err)
	second, err := systemone.ReadRecording(recorded(t, &service{version: "jev-1.14.0", shift: 0.1}, both))
	require.NoError(t, err)
	drift, err := systemone.Compare(first, second, 0.17)
	require.NoError(t, err)

	require.Len(t, drift.Rows, 1)
	row := drift.Rows[0]
	assert.Equal(t, "call [1 0]", fmt.Sprint(row.Question, " ", drift.Unshared))
	assert.InDeltaSlice(t, []float64{0.07, 0.1, 0, 1, 0.5}, []float64{row.Means[0], row.Shift, row.Noise, *row.Correlation, row.Flipped}, 1e-9)
}
