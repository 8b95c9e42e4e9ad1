package main

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// anotherService is newService without a change of folder.
func anotherService(t *testing.T, handler http.Handler) *testService {
	folder, err := os.Getwd()
	require.NoError(t, err)
	s := newService(t, handler)
	t.Chdir(folder)
	return s
}

// served returns the handler of `jevbench serve --asker NAME`.
func served(t *testing.T, asker string, access service.Access) *stub.Server {
	services := service.New(access, 1, "", location.Finder{})
	t.Cleanup(func() { assert.NoError(t, services.Close()) })
	server, err := services.Server(asker)
	require.NoError(t, err)
	return server
}

// liveRun returns the arguments of a run of fast-jev on the folder logs.
func liveRun(more ...string) []string {
	return append([]string{"run", "logs", "--strategy", "fast-jev", "--asker", "live"}, more...)
}

func fileText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// unwrapped puts text on one line.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTheGateRunsACommandAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell")
	}
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir()) // A gate that fails keeps its run there.
	synthesise(t, "1")
	const live, replay = "summary:cmd=sh ./model.sh", "summary:replay=jevbench-recording.private.jsonl"
	write := func(script string) { require.NoError(t, os.WriteFile("model.sh", []byte(script), 0o600)) }
	write("echo Work went on.")
	output(t, "run", "logs", "--strategy", live, "--out", "base")
	output(t, "gate", "base", "--strategy", live, "--exact")
	output(t, "gate", "base", "--strategy", replay, "--exact")

	write("exit 1")
	for _, strategy := range []string{live, replay} {
		code, printed := attempt(t, "gate", "base", "--strategy", strategy)
		assert.Equal(t, 1, code, printed)
		assert.Contains(t, printed, "failures")
	}

	printed := unwrapped(output(t, "gate", "base", "--strategy", live, "--reuse"))
	assert.Regexp(t, `Reused from an earlier run, and not asked again: [1-9]`, printed)
	assert.NotContains(t, printed, "live")
	output(t, "gate", "base", "--strategy", replay, "--exact")
}

func TestOnlyTheSameServersAnswersAreReused(t *testing.T) {
	first := newService(t, bothServices())
	synthesise(t, "2")
	run := func(out string) *analysis.Summary {
		return summary(t, liveRun("--strategy", "summary:model=echo", "--out", out)...)
	}
	assertBasis := func(s *analysis.Summary, evidence jev.Evidence, basis string) {
		t.Helper()
		for _, row := range s.Rows {
			assert.Equal(t, evidence, *row.Evidence, row.Spec)
			assert.Equal(t, basis, row.Latency.AskerBasis, row.Spec)
		}
	}
	assertReplays := func(out string) {
		output(t, "gate", out, "--exact", "--asker", "replay:jevbench-recording.jsonl", "--strategy", "summary:replay=jevbench-recording.private.jsonl")
	}
	assertBasis(run("first"), jev.Live, "measured")
	asked := len(first.sent())

	second := anotherService(t, bothServices())
	fresh := run("second")
	assertBasis(fresh, jev.Live, "measured")
	assert.Len(t, second.sent(), asked)
	assert.Zero(t, fresh.Provenance[0].Reused+fresh.Models[0].Reused)
	assertReplays("second")

	t.Setenv(systemone.URLVariable, first.URL)
	t.Setenv("OPENAI_BASE_URL", first.URL)
	again := run("again")
	assertBasis(again, jev.Reused, "recorded")
	assertBasis(summary(t, "report", "again"), jev.Reused, "recorded")
	assert.Len(t, first.sent(), asked)
	assert.Equal(t, asked, again.Provenance[0].Reused+again.Models[0].Reused)
	output(t, "gate", "first", "again", "--exact")
	assertReplays("first")

	for _, name := range []string{"jevbench-recording.jsonl", "jevbench-recording.private.jsonl"} {
		assert.NotRegexp(t, `127\.0\.0\.1|http://127|/v1/(systemone|chat)`, fileText(t, name))
	}
}

func TestOneModelAtTwoServersIsAskedAtBoth(t *testing.T) {
	newService(t, bothServices())
	synthesise(t, "1")
	live, replay := []string{"run", "logs"}, []string{"run", "logs"}
	for _, text := range []string{"Short.", "A good deal longer than the other."} {
		server := anotherService(t, modelReplying(fmt.Sprintf(`"choices":[{"message":{"content":%q}}]`, text)))
		spec := "summary:model=m,url=" + server.URL
		live = append(live, "--strategy", spec)
		replay = append(replay, "--strategy", spec+",replay=jevbench-recording.private.jsonl")
	}
	for _, args := range [][]string{live, replay} {
		rows := summary(t, args...).Rows
		assert.Greater(t, *rows[0].ReductionTokens, *rows[1].ReductionTokens)
	}
}

func TestEveryCommandLabelsReusedAnswers(t *testing.T) {
	newService(t, noisyJev())
	synthesise(t, "1")
	for _, args := range [][]string{{"run", "logs"}, {"rounds", "logs", "--window", "30000"}, {"explain", "logs"}, {"compact", "logs/synth-00.json"}} {
		args = append(args, "--asker", "live", "--record", args[0]+".jsonl", "--format", "json")
		assert.Regexp(t, `"evidence": ?"live"`, output(t, args...))
		code, printed := attempt(t, args...)
		require.Zero(t, code, printed)
		assert.Regexp(t, `"evidence": ?"reused"`, printed, args[0])
		assert.NotRegexp(t, `"evidence": ?"live"|"measured"`, printed, args[0])
		assert.Regexp(t, `reused the recorded answers to [1-9]`, printed, args[0])
	}
}

func TestAServerRestartedAtOneAddressIsAskedAfresh(t *testing.T) {
	var current atomic.Pointer[stub.Server]
	newService(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
	synthesise(t, "1")
	current.Store(served(t, "stub:keep", service.DefaultAccess()))
	kept := summary(t, liveRun()...).Rows[0]
	assert.Equal(t, jev.Reused, *summary(t, liveRun()...).Rows[0].Evidence)

	current.Store(served(t, "stub:drop", service.DefaultAccess()))
	dropped := summary(t, liveRun()...).Rows[0]
	assert.Equal(t, jev.Live, *dropped.Evidence)
	assert.Greater(t, *dropped.ReductionTokens, *kept.ReductionTokens)
}

func TestARecordingBehindAServerIsNotLive(t *testing.T) {
	newService(t, noisyJev())
	synthesise(t, "1")
	output(t, liveRun("--record", "r.jsonl")...)
	anotherService(t, served(t, "replay:r.jsonl", service.DefaultAccess()))
	code, printed := attempt(t, liveRun("--max-cost", "0", "--format", "json")...)
	require.Zero(t, code, printed)
	assert.Regexp(t, `"evidence": ?"reused"`, printed)
	assert.Contains(t, printed, "spent about $0.0000")
}

func TestShardsJoinWhateverTheyReusedAndWhereverTheyAsked(t *testing.T) {
	newService(t, noisyJev())
	synthesise(t, "6")
	output(t, liveRun("--shard", "1/2", "--record", "1.jsonl", "--out", "one")...)
	anotherService(t, noisyJev())
	for _, out := range []string{"lost", "two"} {
		output(t, liveRun("--shard", "2/2", "--record", "2.jsonl", "--out", out)...)
	}
	whole := summary(t, "report", "one", "two", "--out", "whole")
	assert.Equal(t, jev.Reused, *whole.Rows[0].Evidence)
	assert.Equal(t, strings.Count(fileText(t, "2.jsonl"), `"answers"`), whole.Provenance[0].Reused)
	assert.Less(t, whole.Provenance[0].Reused, whole.Provenance[0].Requests)

	require.NoError(t, os.WriteFile("both.jsonl", []byte(fileText(t, "1.jsonl")+fileText(t, "2.jsonl")), 0o600))
	output(t, "gate", "whole", "--exact", "--asker", "replay:both.jsonl")
}

func TestALiveRunOnAReleasedRecording(t *testing.T) {
	inReleased(t)
	server := anotherService(t, bothServices())
	replay := []string{"run", "logs", "--config", "config.toml"}
	live := []string{"run", "logs", "--config", "config.toml", "--asker", "live", "--record", "recording.jsonl"}
	text, hash := fileText(t, "recording.jsonl"), summary(t, replay...).Provenance[0].Hash

	code, printed := attempt(t, live...)
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "did not record which server answered")
	assert.Equal(t, text, fileText(t, "recording.jsonl"))

	live = append(live, "--reuse")
	reused := summary(t, live...).Provenance[0]
	assert.Equal(t, hash, reused.Hash)
	assert.Equal(t, reused.Requests, reused.Reused)
	models := summary(t, append(live, "--strategy", "summary:cmd=echo Work went on.")...).Models[0]
	assert.Equal(t, models.Requests, models.Reused)
	assert.Empty(t, server.sent())

	code, printed = attempt(t, append(live, "--strategy", "fast-jev:goal=another")...)
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "versions are never pooled")
	assert.Equal(t, hash, summary(t, replay...).Provenance[0].Hash)
}

func TestReuseNeverPoolsTheVersionsOfAModel(t *testing.T) {
	const reply = `"choices":[{"message":{"content":"Done."}}],"model":`
	newService(t, modelReplying(reply+`"m-1"`))
	synthesise(t, "2")
	output(t, "run", "logs/synth-00.json", "--strategy", "summary:model=m")
	anotherService(t, modelReplying(reply+`"m-2"`))
	code, printed := attempt(t, "run", "logs", "--strategy", "summary:model=m", "--reuse")
	assert.Equal(t, 2, code)
	assert.Contains(t, printed, "versions are never pooled")
	assert.Equal(t, "m-1", summary(t, "run", "logs/synth-00.json", "--strategy", "summary:replay=jevbench-recording.private.jsonl").Models[0].Version)
}
