package systemone_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

const key = "made-up-key-0451"

func env(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func serve(t *testing.T, handler http.Handler) *systemone.Endpoint {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	endpoint, err := systemone.NewEndpoint(server.URL, "", env(systemone.KeyVariable, " "+key+"\n"))
	require.NoError(t, err)
	return endpoint
}

var twoQuestions = &jev.Request{
	Model: jev.DefaultModel, State: `"s"`, Questions: []jev.Question{{Key: "call_t1", Instructions: "a"}, {Key: "result_t1", Instructions: "b"}},
}

func ask(t *testing.T, timeout time.Duration, handler http.HandlerFunc) (*jev.Reply, error) {
	t.Helper()
	client, err := systemone.NewClient(serve(t, handler), timeout, 1000)
	require.NoError(t, err)
	return client.Ask(t.Context(), twoQuestions)
}

func failure(err error) jev.Failure {
	if failed, ok := errors.AsType[*jev.Error](err); ok {
		return failed.Failure
	}
	return ""
}

func TestWireCases(t *testing.T) {
	var file struct {
		Cases []struct {
			Name    string            `json:"name"`
			Status  int               `json:"status"`
			Headers map[string]string `json:"headers"`
			Body    string            `json:"body"`
			Expect  string            `json:"expect"`
			Retry   bool              `json:"retry"`
		} `json:"cases"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "vectors/jev/wire-cases.json"), &file))
	require.Len(t, file.Cases, 30)
	ours := map[string]jev.Failure{
		"malformed": jev.BadReply, "too_large": jev.TooManyTokens, "bad_request": jev.Rejected, "auth": jev.Auth,
		"billing": jev.Billing, "blocked": jev.Blocked, "rate_limited": jev.RateLimited, "server": jev.Unavailable,
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			var attempts atomic.Int32
			reply, err := ask(t, time.Minute, func(w http.ResponseWriter, _ *http.Request) {
				attempts.Add(1)
				for name, value := range c.Headers {
					w.Header().Set(name, value)
				}
				w.WriteHeader(c.Status)
				fmt.Fprint(w, c.Body)
			})
			assert.Equal(t, map[bool]int32{false: 1, true: 3}[c.Retry], attempts.Load())
			if want, fails := ours[c.Expect]; fails {
				assert.Equal(t, want, failure(err))
				assert.NotContains(t, err.Error(), "CANARY")
				assert.Equal(t, want == jev.Auth || want == jev.Billing || c.Name == "unknown_model", fatal.Is(err))
				return
			}
			require.NoError(t, err)
			assert.InDelta(t, 0.28, reply.Answers["call_t1"], 0)
			assert.Len(t, reply.Answers, 2)
			assert.True(t, jev.IsJev(reply.Model))
		})
	}
}

const goodReply = `{"model":"jev-1.14.0","answers":{"call_t1":{"type":"noul","noul":0.3},"result_t1":{"type":"noul","noul":0}}}`

func TestRequestAndRetries(t *testing.T) {
	var seen []string
	reply, err := ask(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, jevjson.Request(twoQuestions), string(body))
		seen = append(seen, fmt.Sprint(r.URL.Path, " ", r.Header["Authorization"], r.Header["User-Agent"], r.Header["X-Typesafe-Retry-Count"]))
		if w.Header().Set("Retry-After-Ms", "1"); len(seen) < 3 {
			w.WriteHeader([]int{408, 529}[len(seen)-1])
		}
		fmt.Fprint(w, goodReply)
	})
	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"call_t1": 0.3, "result_t1": 0}, reply.Answers)
	const common = "/v1/systemone [Bearer " + key + "] [jevbench] "
	assert.Equal(t, []string{common + "[]", common + "[1]", common + "[2]"}, seen)
}

func TestTheDeadlineCoversTheBody(t *testing.T) {
	t.Parallel()
	_, err := ask(t, 50*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, goodReply[:9])
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	assert.Equal(t, jev.Unavailable, failure(err))
}

func TestAnAbsentAnswerIsNever0(t *testing.T) {
	for _, answer := range []string{`{"type":"noul"}`, `{"type":"noul","noul":null}`, `{"type":"noul","noul":1.5}`, `null`} {
		_, err := ask(t, time.Minute, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"answers":{"call_t1":{"type":"noul","noul":0.3},"result_t1":%s}}`, answer)
		})
		assert.Equal(t, jev.BadReply, failure(err), answer)
	}
}

func TestTheKeyFollowsNoRedirectAndIsNeverShown(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	_, err := ask(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.String(), http.StatusTemporaryRedirect)
	})
	assert.True(t, fatal.Is(err))

	for _, status := range []int{400, 401, 402} {
		_, err = ask(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"detail":"what is %s?"}`, r.Header.Get("Authorization"))
		})
		assert.NotContains(t, err.Error(), key)
	}
	assert.NotContains(t, fmt.Sprintf("%v %+v", elsewhere, elsewhere), key)
}

// These settle an address, and send nothing to it.
func TestEndpoints(t *testing.T) {
	for given, want := range map[string]string{
		"":                                 "https://api.typesafe.ai/v1/systemone  typesafe",
		"http://localhost:9//":             "http://localhost:9/v1/systemone  local",
		"http://[::1]:9/proxy/v1":          "http://[::1]:9/proxy/v1/systemone  local",
		"http://127.0.0.1:9/v1/systemone/": "http://127.0.0.1:9/v1/systemone  local",
		"https://openrouter.ai":            "https://openrouter.ai/api/v1/systemone ~typesafe/jev-latest openrouter",

		"https://openrouter.ai/api/alpha/decisions": "https://openrouter.ai/api/alpha/decisions ~typesafe/jev-latest openrouter",
		"https://ai-gateway.vercel.sh":              "https://ai-gateway.vercel.sh/typesafe/v1/systemone typesafe-ai/jev vercel",
	} {
		e, err := systemone.NewEndpoint(given, "", env(systemone.KeyVariable, key))
		require.NoError(t, err)
		assert.Equal(t, want, e.String()+" "+e.Model+" "+e.Route)
	}

	e, err := systemone.NewEndpoint("", "", env(systemone.URLVariable, " http://localhost:9 ", systemone.ModelVariable, "jev-1.13.0"))
	require.NoError(t, err)
	assert.Equal(t, "http://localhost:9/v1/systemone jev-1.13.0", e.String()+" "+e.Model)

	for given, want := range map[string]string{
		"http://jev.example": "plain HTTP", "jev.example": "must start with", "https://me:" + key + "@jev.example": "no password",
	} {
		_, err := systemone.NewEndpoint(given, "", env(systemone.KeyVariable, key))
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), key)
	}
	e, err = systemone.NewEndpoint("https://openrouter.ai", "", env())
	require.NoError(t, err)
	_, err = systemone.NewClient(e, time.Second, 1)
	assert.ErrorContains(t, err, "OPENROUTER_API_KEY")
}
