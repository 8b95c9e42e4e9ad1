package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/bench"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/stub"
	"github.com/jevbench/jevbench/transcript"
)

const testKey = "made-up-key-0451"

// A service is a loopback server that keeps the bodies that it was sent.
type service struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
	// before, if set, is called with the number of each request.
	before func(int)
}

// newService starts a server, points both APIs at it, and moves to an empty folder.
func newService(t *testing.T, handler http.Handler) *service {
	s := &service{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		s.mu.Lock()
		if s.bodies = append(s.bodies, string(body)); s.before != nil {
			s.before(len(s.bodies))
		}
		s.mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{
		jev.URLVariable: s.URL, jev.KeyVariable: testKey, jev.ModelVariable: "", "OPENAI_BASE_URL": s.URL, "OPENAI_API_KEY": testKey,
	} {
		t.Setenv(name, value)
	}
	return s
}

func (s *service) sent() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

// noisyJev calls itself Jev and, like Jev, never answers twice alike.
func noisyJev(faults ...stub.Fault) *stub.Server {
	return &stub.Server{Name: "jev-1.14.0", Key: testKey, Faults: faults, Asker: jev.AskerFunc(func(ctx context.Context, r *jev.Request) (*jev.Reply, error) {
		return stub.Random(rand.Uint64()).Ask(ctx, r)
	})}
}

// attempt runs a command and returns its exit code with all that it printed.
func attempt(t *testing.T, args ...string) (int, string) {
	var printed strings.Builder
	return execute(t.Context(), args, nil, &printed, &printed), printed.String()
}

func synthesise(t *testing.T, n string) { output(t, "corpus", "synth", "--out", "logs", "--count", n) }

func TestReplayGivesTheLiveFigures(t *testing.T) {
	server := newService(t, noisyJev(stub.Fault{Failure: jev.Blocked, Share: 0.1}))
	synthesise(t, "4")
	live := summary(t, "run", "logs", "--asker", "live", "--record", "r.jsonl")
	server.Close()
	replayed := summary(t, "run", "logs", "--asker", "replay:r.jsonl")

	figures := func(s *bench.Summary) (rows []bench.Row) {
		for _, row := range s.Rows {
			row.Label, row.Versus, row.Latency.Local, row.Latency.AskerBasis = bench.Label{}, nil, nil, ""
			rows = append(rows, row)
		}
		return rows
	}
	assert.Equal(t, figures(live), figures(replayed))
	assert.Equal(t, live.Provenance[0].Hash, replayed.Provenance[0].Hash)
	assert.Equal(t, live.Estimator.Usage, replayed.Estimator.Usage)
	assert.Positive(t, live.Rows[0].Outcomes["blocked"])
	assert.Equal(t, "recorded", replayed.Rows[0].Latency.AskerBasis)
	assert.NotContains(t, *replayed.Verdict, "Jev was not asked")

	output(t, "run", "logs", "--asker", "replay:r.jsonl", "--strategy", "fast-jev:keepThreshold=0.2,maxRequestTokens=27000,marker=true")
	assert.Contains(t, output(t, "estimator", "logs", "--replay", "r.jsonl"), "requests to jev-1.14.0")
	assert.Contains(t, output(t, "drift", "r.jsonl", "r.jsonl"), "Noise: two recordings of jev-1.14.0")
	code, printed := attempt(t, "run", "logs", "--asker", "replay:r.jsonl", "--strategy", "fast-jev:goal=another")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "the state changed")
}

func TestAStubBehindAServerIsNotShownAsJev(t *testing.T) {
	newService(t, &stub.Server{Name: "sim", Asker: stub.Sim(1)})
	synthesise(t, "1")
	text := strings.Join(strings.Fields(output(t, "run", "logs", "--asker", "live")), " ")
	assert.Contains(t, text, "Jev was not asked")
	assert.Contains(t, text, "That is not Jev")
	assert.FileExists(t, "jevbench-recording.jsonl")
}

func TestNothingIsSentUnlessAskedFor(t *testing.T) {
	server := newService(t, noisyJev())
	synthesise(t, "2")
	output(t, "run", "logs")
	var plan bench.Plan
	args := []string{"run", "logs", "--asker", "live", "--format", "json"}
	require.NoError(t, json.Unmarshal([]byte(output(t, append(args, "--show-payloads")...)), &plan))
	assert.Empty(t, server.sent())
	assert.NoFileExists(t, "jevbench-recording.jsonl")

	output(t, args...)
	assert.ElementsMatch(t, plan.Payloads, server.sent())
	assert.Len(t, plan.Payloads, plan.Services[0].Requests)
	assert.Contains(t, output(t, "run", "logs", "--asker", "live", "--dry-run"), "nothing to send")
}

func TestABadKeyOrNoCreditEndsTheRunAtOnce(t *testing.T) {
	for _, failure := range []jev.Failure{jev.Auth, jev.Billing} {
		server := newService(t, noisyJev(stub.Fault{Failure: failure, Share: 1}))
		code, printed := attempt(t, "run", "--asker", "live", "--concurrency", "2")
		assert.Equal(t, 2, code)
		assert.NotContains(t, printed, "Reduction")
		assert.NotEmpty(t, server.sent(), printed)
		assert.LessOrEqual(t, len(server.sent()), 2)
	}
}

func TestMaxCostIsNeverPassed(t *testing.T) {
	newService(t, noisyJev())
	synthesise(t, "4")
	code, printed := attempt(t, "run", "logs", "--asker", "live", "--max-cost", "0.01")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "--max-cost")
	recording, err := os.ReadFile("jevbench-recording.jsonl")
	require.NoError(t, err)
	tokens := 0
	for _, match := range regexp.MustCompile(`"input_tokens":(\d+)`).FindAllSubmatch(recording, -1) {
		n, _ := strconv.Atoi(string(match[1]))
		tokens += n
	}
	assert.LessOrEqual(t, jev.Price(tokens), 0.01)
	assert.Greater(t, jev.Price(tokens), 0.005)
}

func TestUselessRepliesAreChargedAndAskedForAgain(t *testing.T) {
	server := newService(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "systemone") {
			<-r.Context().Done()
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":" "}}],"usage":{"prompt_tokens":100000}}`)
	}))
	writeMessages(t, Join(Prompt("go"), Shell("a", Filler(3000), Filler(30)), Chat()))
	for run := range 2 {
		_, printed := attempt(t, "run", "s.json", "--strategy", "summary:model=m,price=3")
		assert.Contains(t, printed, "spent about $0.3000")
		assert.Len(t, server.sent(), run+1)
	}
	_, printed := attempt(t, "run", "s.json", "--strategy", "fast-jev", "--asker", "live", "--timeout", "20ms")
	assert.Contains(t, printed, "spent about $0.0001")
}

func TestAKilledRunPaysAgainOnlyForWhatWasInFlight(t *testing.T) {
	const concurrency, kills = 3, 5
	server := newService(t, noisyJev())
	synthesise(t, "5")
	args := []string{"run", "logs", "--strategy", "fast-jev", "--asker", "live", "--concurrency", fmt.Sprint(concurrency)}
	for range kills {
		command := exec.Command("jevbench", args...)
		server.mu.Lock()
		require.NoError(t, command.Start())
		at := len(server.bodies) + 1 + rand.IntN(7)
		server.before = func(n int) {
			if n == at {
				assert.NoError(t, command.Process.Kill())
			}
		}
		server.mu.Unlock()
		require.Error(t, command.Wait())
	}
	output(t, args...)

	sent := server.sent()
	distinct := len(slices.Compact(slices.Sorted(slices.Values(sent))))
	t.Logf("%d requests for %d distinct ones", len(sent), distinct)
	assert.LessOrEqual(t, len(sent), distinct+kills*concurrency)
	recording, err := os.ReadFile("jevbench-recording.jsonl")
	require.NoError(t, err)
	assert.Equal(t, distinct, bytes.Count(recording, []byte(`"secrets":0}}`)), "each request is recorded once")
	output(t, "run", "logs", "--strategy", "fast-jev", "--asker", "replay:jevbench-recording.jsonl")
}

// bothServices also plays a model, which summarises by echoing and answers the first item with what follows "commit".
func bothServices() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/v1/systemone", noisyJev())
	mux.HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct {
				Content string `json:"content"`
			} `json:"messages"`
		}
		_ = json.UnmarshalRead(r.Body, &request)
		reply := request.Messages[0].Content
		if memory, _, reading := strings.Cut(reply, "</memory>"); reading {
			if reply = "1: UNKNOWN"; strings.Contains(memory, "commit 9f31c0e") {
				reply = "1: 9f31c0e"
			} else if strings.Contains(memory, "git log") {
				reply = "1: 0000001"
			}
		}
		text, _ := json.Marshal(reply)
		fmt.Fprintf(w, `{"model":"echo-1","choices":[{"message":{"content":%s}}]}`, text)
	})
	return mux
}

func writeMessages(t *testing.T, messages Messages) {
	data, err := json.Marshal(messages, transcript.JSONOptions)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("s.json", data, 0o600))
}

var lastCut = []string{"run", "s.json", "--min-past-tokens", "0", "--min-future-calls", "1", "--cases", "blind", "--max-cuts", "99"}

func TestCanariesGoNowhere(t *testing.T) {
	server := newService(t, bothServices())
	var canaries []string
	canary := func() string {
		canaries = append(canaries, fmt.Sprintf("Cn%016xZq%016x", rand.Uint64(), rand.Uint64()))
		return canaries[len(canaries)-1]
	}
	inResult := canary()
	writeMessages(t, Join(
		Prompt("Deploy with the token ghp_"+canary()+". My key is "+testKey+"."),
		// The state cuts an input at 1,000 characters, which is in the middle of this one.
		Use("w", "Write", "content", strings.Repeat("x ", 480)+"API_TOKEN="+canary()), Result("w", "Done."),
		Use("m", "Login", "password", canary()), Result("m", "Done."),
		Shell("c", "curl -H 'Authorization: Bearer "+canary()+"'", "ok"),
		Shell("e", "cat .env", "DB_PASSWORD="+inResult+"\nledger.go"), Shell("u", "login "+inResult, "ok"),
		Chat(), Prompt("Next."), Shell("f", "login "+inResult+" ledger.go", "ok"),
	))
	code, printed := attempt(t, append(lastCut, "--asker", "live", "--reader", "echo", "--out", "saved",
		"--strategy", "fast-jev", "--strategy", "summary:model=echo", "--strategy", "exec:cmd=jevbench report canary")...)
	require.Zero(t, code, printed)
	assert.Regexp(t, `secrets masked in them: [1-9]`, printed)
	_, explained := attempt(t, "explain", "saved", "--strategy", "drop-all", "--asker", "sim")
	assert.Contains(t, explained, "lost file: ledger.go")

	everything := append(server.sent(), printed, explained)
	assert.Contains(t, strings.Join(everything, ""), "API_TOKEN=[secret]…")
	require.NoError(t, os.Remove("s.json"))
	require.NoError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		everything = append(everything, string(data))
		return err
	}))
	for _, secret := range append(canaries, testKey) {
		for _, text := range everything {
			assert.NotContains(t, text, secret[2:12])
		}
	}
}

func TestModelsSummariseAndRead(t *testing.T) {
	server := newService(t, bothServices())
	writeMessages(t, Join(Prompt("go"), Shell("a", "git log", Filler(30)+"commit 9f31c0e"), Chat(), Prompt("Next."), Shell("b", "git show 9f31c0e", "")))
	run := func(model string) (*bench.Summary, map[string]string) {
		s := summary(t, "run", "s.json", "--min-past-tokens", "235", "--min-future-calls", "1", "--max-cuts", "1", "--asker", "stub:truncate",
			"--strategy", "fast-jev", "--strategy", "summary:"+model, "--strategy", "summary+recent", "--reader", model)
		read := map[string]string{}
		for _, row := range s.Rows {
			f := row.Reader[0]
			read[row.Strategy] = fmt.Sprint(f.Right, f.Wrong, f.Abstained, f.Agreement)
		}
		return s, read
	}
	live, read := run("model=echo")
	assert.Equal(t, map[string]string{
		"fast-jev": "0 1 0 1", "summary": "1 0 0 1", "summary+recent": "1 0 0 1", "none": "1 0 0 1", "no-context": "0 0 1 1",
	}, read)
	assert.Contains(t, *live.Verdict, "the model's summary topped up")
	info, err := os.Stat("jevbench-recording.private.jsonl")
	require.NoError(t, err)
	assert.True(t, runtime.GOOS == "windows" || info.Mode().Perm() == 0o600)

	server.Close()
	replayed, readAgain := run("replay=jevbench-recording.private.jsonl")
	assert.Equal(t, read, readAgain)
	assert.Equal(t, live.Models, replayed.Models)
}
