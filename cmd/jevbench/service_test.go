package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

const testKey = "made-up-key-0451"

func jevPrice(inputTokens int) float64 { return price.BuiltIn().Jev().Cost(inputTokens, 0) }

// A testService is a loopback server that keeps the bodies that it was sent.
type testService struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
	// before, if set, is called with the number of each request.
	before func(int)
}

// newService starts a server, points both APIs at it, and moves to an empty folder.
func newService(t *testing.T, handler http.Handler) *testService {
	s := &testService{}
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
	t.Setenv("TMPDIR", t.TempDir()) // A gate that fails keeps its run there.
	for name, value := range map[string]string{
		systemone.URLVariable: s.URL, systemone.KeyVariable: testKey, systemone.ModelVariable: "", "OPENAI_BASE_URL": s.URL, "OPENAI_API_KEY": testKey,
	} {
		t.Setenv(name, value)
	}
	return s
}

func (s *testService) sent() []string {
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
