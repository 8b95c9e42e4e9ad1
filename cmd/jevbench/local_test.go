package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
)

const tooManyTokens = strategy.Outcome(jev.TooManyTokens)

// localSystemOne plays a server with small limits, which gives back the name of the model that it is asked for, as Ollama does.
func localSystemOne(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Model     string         `json:"model"`
		Questions map[string]any `json:"questions"`
	}
	_ = json.Unmarshal(body, &request)
	switch {
	case len(body) > 32_000:
		http.Error(w, `{"error":"request body is too large"}`, http.StatusRequestEntityTooLarge)
	case len(request.Questions) > 16:
		http.Error(w, `{"error":"questions must contain 1–16 fields"}`, http.StatusBadRequest)
	default:
		answers := map[string]any{}
		for key := range request.Questions {
			answers[key] = map[string]any{"type": "noul", "noul": float64(len(key)) / 17}
		}
		_ = json.MarshalWrite(w, map[string]any{"model": request.Model, "answers": answers})
	}
}

func TestALocalServerIsAskedWithinItsLimits(t *testing.T) {
	server := newService(t, http.HandlerFunc(localSystemOne))
	output(t, "corpus", "synth", "--out", "logs", "--count", "2", "--calls", "40")
	require.NoError(t, os.WriteFile("local.toml", []byte("max-questions = 16\nmax-request-bytes = 32000\n"), 0o600))
	run := []string{"run", "logs", "--strategy", "fast-jev:maxStateTokens=5000", "--asker", "live", "--model", "qwen"}

	_, printed := attempt(t, append(run, "--record", "unsplit.jsonl")...)
	assert.Contains(t, printed, "give the server's limit as --max-questions")
	refused := len(server.sent())

	run = append(run, "--config", "local.toml")
	plan := decoded[service.Plan](t, append(run, "--show-payloads")...)
	live := summary(t, run...)
	assert.Zero(t, live.Rows[0].Errors)
	assert.ElementsMatch(t, plan.Payloads, server.sent()[refused:])

	_, printed = attempt(t, run...)
	assert.Contains(t, printed, "spent about $0.0000; reused")
	assert.Len(t, server.sent(), refused+len(plan.Payloads))

	replayed := summary(t, "run", "logs", "--strategy", "fast-jev:maxStateTokens=5000", "--asker", "replay:jevbench-recording.jsonl")
	assert.Equal(t, live.Rows[0].Figures, replayed.Rows[0].Figures)
	assert.Equal(t, live.Rows[0].Latency.Asker, replayed.Rows[0].Latency.Asker)
	assert.Equal(t, live.Provenance[0].Hash, replayed.Provenance[0].Hash)
}

func TestAStateThatIsTooLargeNamesTheOptionToChange(t *testing.T) {
	server := newService(t, http.HandlerFunc(localSystemOne))
	writeDigits(t)
	run := []string{"run", "s.json", "--asker", "live"}
	for _, flag := range []string{"--dry-run", "--dry-run=false"} {
		_, printed := attempt(t, append(run, "--strategy", "fast-jev", "--max-request-bytes", "32000", flag)...)
		assert.Contains(t, printed, "its state alone takes")
		assert.Contains(t, printed, "--strategy fast-jev:maxStateTokens=11900")
	}
	assert.Empty(t, server.sent())

	_, printed := attempt(t, append(run, "--strategy", "fast-jev")...)
	assert.Contains(t, printed, "give the server's limit as --max-request-bytes")
	assert.Zero(t, summary(t, append(run, "--strategy", "fast-jev:maxStateTokens=11900", "--max-request-bytes", "32000")...).Rows[0].Errors)
}

func TestALocalModelIsNeverShownAsJev(t *testing.T) {
	for _, model := range []string{"qwen", "jev-latest", "jev-7b", "acme/jev"} {
		newService(t, http.HandlerFunc(localSystemOne))
		synthesise(t, "1")
		for _, asker := range []string{"live", "live", "replay:jevbench-recording.jsonl"} {
			text := unwrapped(output(t, "run", "logs", "--asker", asker, "--model", model, "--max-questions", "16",
				"--strategy", "fast-jev:maxStateTokens=5000,budget=10%", "--strategy", "recency:budget=10%"))
			assert.Contains(t, text, "Jev was not asked", model)
			assert.Contains(t, text, "That is not Jev", model)
		}
	}
}

// The bodies of errors and replies below have the forms that llama.cpp b9222 and Ollama 0.24 gave.

func TestAPromptOverTheContextHasItsOwnOutcome(t *testing.T) {
	printed := summariseOnce(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"code":400,"message":"request (4935 tokens) exceeds the available context size (2048 tokens)",`+
			`"type":"exceed_context_size_error","n_prompt_tokens":4935,"n_ctx":2048}}`, http.StatusBadRequest)
	}), "")
	assert.Contains(t, printed, "does not fit in its context")
	assert.Contains(t, printed, "(1 too many tokens)")
	_, replayed := attempt(t, "run", "s.json", "--strategy", "summary:replay=jevbench-recording.private.jsonl")
	assert.Contains(t, unwrapped(replayed), "(1 too many tokens)")
}

func contextIsFull(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Retry-After-Ms", "0")
	http.Error(w, `{"error":{"code":500,"message":"Context size has been exceeded.","type":"server_error"}}`, http.StatusInternalServerError)
}

func TestPromptsThatOverfillOneContextTogetherAreSentInTurn(t *testing.T) {
	var inHand, collisions atomic.Int64
	newService(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		before := collisions.Load()
		if inHand.Add(1) > 1 {
			collisions.Add(1)
		}
		time.Sleep(30 * time.Millisecond)
		inHand.Add(-1)
		if collisions.Load() > before {
			contextIsFull(w, r)
			return
		}
		modelReplying(`"choices":[{"message":{"content":"1: UNKNOWN"}}]`)(w, r)
	}))
	output(t, "corpus", "synth", "--out", "logs", "--count", "3", "--calls", "40")
	rows := summary(t, "run", "logs", "--max-cuts", "1", "--strategy", "summary:model=m", "--reader", "m").Rows
	assert.Positive(t, collisions.Load())
	for _, row := range rows {
		assert.Zero(t, row.Errors+row.ReaderFailures, row.Spec)
	}

	assert.Contains(t, summariseOnce(t, http.HandlerFunc(contextIsFull), ""), "the server's context is full; start")
}

func TestAPromptThatOllamaCutALittleIsAFailure(t *testing.T) {
	ollama := func(loaded string, promptTokens int) analysis.Row {
		mux := http.NewServeMux()
		mux.Handle("GET /api/ps", modelReplying(loaded))
		mux.Handle("POST /v1/chat/completions", modelReplying(
			fmt.Sprintf(`%s,"system_fingerprint":"fp_ollama","usage":{"prompt_tokens":%d,"completion_tokens":2}`, goodChoice, promptTokens)))
		summariseOnce(t, mux, "")
		return summary(t, "run", "s.json", "--strategy", "summary:model=m", "--strategy", "none").Rows[0]
	}
	const loaded = `"models":[{"name":"other:latest","context_length":512},{"name":"m:latest","context_length":2048}]`
	assert.Equal(t, 1, ollama(loaded, 2048).Outcomes[tooManyTokens])
	assert.Equal(t, 1, ollama(loaded, 2047).Outcomes[tooManyTokens], "the reply pushed part of the prompt out")
	assert.Zero(t, ollama(loaded, 2046).Errors)
	assert.Zero(t, ollama(`"models":[]`, 2048).Errors)
}

func TestASlowModelNamesTheOptionsToChange(t *testing.T) {
	hanging := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	assert.Contains(t, summariseOnce(t, hanging, ",timeout=20ms"), "no reply in time; raise timeout=, or give --concurrency 1")
}

func TestMaxTokensIsSentOnlyIfGiven(t *testing.T) {
	for options, want := range map[string]int{"": 0, ",maxTokens=300": 1} {
		printed := summariseOnce(t, modelReplying(goodChoice), options, "--show-payloads")
		assert.Equal(t, want, strings.Count(printed, `"max_tokens":300`))
		assert.Equal(t, want, strings.Count(printed, `max_tokens`))
	}
}
