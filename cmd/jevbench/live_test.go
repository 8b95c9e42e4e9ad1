package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

func TestReplayGivesTheLiveFigures(t *testing.T) {
	server := newService(t, noisyJev(stub.Fault{Failure: jev.Blocked, Share: 0.1}))
	synthesise(t, "4")
	live := summary(t, "run", "logs", "--asker", "live", "--record", "r.jsonl")
	server.Close()
	replayed := summary(t, "run", "logs", "--asker", "replay:r.jsonl")

	figures := func(s *analysis.Summary) (rows []analysis.Row) {
		for _, row := range s.Rows {
			row.Label, row.Versus, row.Latency.Local, row.Latency.AskerBasis = record.Label{}, nil, nil, ""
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
	code, printed := attempt(t, "run", "logs", "--asker", "live")
	require.Zero(t, code)
	text := strings.Join(strings.Fields(printed), " ")
	assert.Contains(t, text, "Jev was not asked")
	assert.Contains(t, text, "That is not Jev")
	assert.NotContains(t, text, "Jev's answers")
	assert.FileExists(t, "jevbench-recording.jsonl")
}

func TestRecordingsWhoseNamesEndAlikeKeepTheirOwnRows(t *testing.T) {
	newService(t, noisyJev())
	synthesise(t, "8")
	for _, name := range []string{"old-recording.jsonl", "new-recording.jsonl"} {
		output(t, "run", "logs", "--asker", "live", "--record", name)
	}
	text := output(t, "run", "logs", "--asker", "replay:old-recording.jsonl", "--asker", "replay:new-recording.jsonl")
	assert.Contains(t, text, "(1) replay:old-recording.jsonl\n(2) replay:new-recording.jsonl\n")
	assert.Regexp(t, `(?s)Frontier[^\n]*\n[^\n]*\nfast-jev +replay \(1\)[^\n]*\nfast-jev +replay \(2\)`, text)

	verdict := summary(t, "run", "logs", "--strategy", "fast-jev", "--asker", "replay:old-recording.jsonl", "--asker", "replay:new-recording.jsonl").Verdict
	assert.Contains(t, *verdict, "fast-jev on replay:old-recording.jsonl answers")
	assert.Contains(t, *verdict, "fast-jev on replay:new-recording.jsonl answers")
}

func TestReplayedTablesFit100Columns(t *testing.T) {
	newService(t, noisyJev())
	for _, name := range []string{"jev.jsonl", "jev-1.2.jsonl"} {
		output(t, "run", "--asker", "live", "--record", name)
		text := output(t, "run", "--asker", "replay:"+name, "--strategy", "fast-jev:marker=true", "--strategy", "fast-jev:keepThreshold=0.15")
		assertFits100Columns(t, text)
	}
}

func TestNothingIsSentUnlessAskedFor(t *testing.T) {
	server := newService(t, noisyJev())
	synthesise(t, "2")
	output(t, "run", "logs")
	plan := decoded[service.Plan](t, "run", "logs", "--asker", "live", "--show-payloads")
	assert.Empty(t, server.sent())
	assert.NoFileExists(t, "jevbench-recording.jsonl")

	summary(t, "run", "logs", "--asker", "live")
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
	assert.LessOrEqual(t, jevPrice(tokens), 0.01)
	assert.Greater(t, jevPrice(tokens), 0.005)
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
	code, printed := attempt(t, "run", "s.json", "--min-past-tokens", "0", "--min-future-calls", "1", "--cases", "blind", "--max-cuts", "99",
		"--asker", "live", "--reader", "echo", "--out", "saved",
		"--strategy", "fast-jev", "--strategy", "summary:model=echo", "--strategy", "exec:cmd=jevbench report canary")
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
	run := func(model string) (*analysis.Summary, map[string]string) {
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
