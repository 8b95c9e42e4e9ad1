package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
)

// quietly runs a command that must succeed, and discards what it prints.
func quietly(b *testing.B, args ...string) {
	require.Equal(b, exitDone, execute(b.Context(), args, nil, io.Discard, io.Discard))
}

func benchmarkCommand(b *testing.B, args ...string) {
	for b.Loop() {
		quietly(b, args...)
	}
}

func BenchmarkRunBuiltIn(b *testing.B) { benchmarkCommand(b, "run") }

func BenchmarkRunClaudeCode(b *testing.B) {
	benchmarkCommand(b, "run", reference.Path(b, "corpus/claude-code"))
}

// BenchmarkRunWholeStretches is the work on which jevbench is compared with the plugin under Node.
func BenchmarkRunWholeStretches(b *testing.B) {
	paths, err := filepath.Glob(reference.Path(b, "corpus/claude-code/cc-*.jsonl.gz"))
	require.NoError(b, err)
	unpacked, size := b.TempDir(), 0
	for _, path := range paths {
		data := reference.Read(b, "corpus/claude-code/"+filepath.Base(path))
		require.NoError(b, os.WriteFile(filepath.Join(unpacked, strings.TrimSuffix(filepath.Base(path), ".gz")), data, 0o600))
		size += len(data)
	}
	b.SetBytes(int64(size))
	benchmarkCommand(b, "run", unpacked, "--cases", "end", "--strategy", "fast-jev",
		"--asker", "stub:keep", "--asker", "stub:truncate", "--asker", "stub:drop")
}

// BenchmarkLive reports how a run's time compares with the least that its concurrency allows.
func BenchmarkLive(b *testing.B) {
	const delay, concurrency = 200 * time.Millisecond, 8
	logs, requests := reference.Path(b, "corpus/claude-code"), atomic.Int64{}
	slow := &stub.Server{Name: "sim", Asker: stub.Sim(1), Delay: delay}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		slow.ServeHTTP(w, r)
	}))
	defer server.Close()
	b.Setenv(systemone.KeyVariable, testKey)
	for b.Loop() {
		quietly(b, "run", logs, "--asker", "live", "--base-url", server.URL, "--record", filepath.Join(b.TempDir(), "r.jsonl"))
	}
	b.ReportMetric(b.Elapsed().Seconds()/(float64(requests.Load())*delay.Seconds()/concurrency), "x-limit")
}

// BenchmarkRounds has a summary of one line to fall back on, so that it goes through the whole transcript.
func BenchmarkRounds(b *testing.B) {
	for _, calls := range []string{"2000", "20000"} {
		logs := b.TempDir()
		quietly(b, "corpus", "synth", "--out", logs, "--count", "1", "--calls", calls)
		b.Run(fmt.Sprint(calls, " calls"), func(b *testing.B) {
			for b.Loop() {
				quietly(b, "rounds", logs, "--fallback", "cmd=go version", "--record", b.TempDir()+"/r.jsonl")
			}
		})
	}
}
