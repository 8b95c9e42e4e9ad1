package chat

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fatal"
)

const testKey = "made-up-key-0451"

// serve returns the model m at a new loopback server.
func serve(t *testing.T, handler http.HandlerFunc) *Endpoint {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	env := map[string]string{KeyVariable: testKey + "\n"}
	endpoint, err := NewEndpoint("m", server.URL, time.Minute, 1000, func(name string) string { return env[name] })
	require.NoError(t, err)
	return endpoint
}

func responding(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After-Ms", "0")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

const done = `"choices":[{"message":{"content":"Done."}}]`

func TestAnEndpointIsSentItsPayload(t *testing.T) {
	seen := make(chan string, 1)
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- fmt.Sprintf("http://%s%s %s %s", r.Host, r.URL.Path, r.Header.Get("Authorization"), body)
		fmt.Fprint(w, `{"model":"/home/alice/m.gguf",`+done+`}`)
	})
	reply, err := endpoint.Send(t.Context(), "Summarise <this>.")
	require.NoError(t, err)
	assert.Equal(t, endpoint.Address()+" Bearer "+testKey+" "+endpoint.Payload("Summarise <this>."), <-seen)
	assert.Equal(t, "Done.", reply.Text)
	assert.Equal(t, "m.gguf", reply.Version)
}

func TestEveryBilledTokenIsCounted(t *testing.T) {
	for usage, want := range map[string][2]int{
		`"prompt_tokens":10,"completion_tokens":5`:                                              {10, 5},
		`"prompt_tokens":10,"completion_tokens":5,"total_tokens":40`:                            {10, 30},
		`"prompt_tokens":10,"prompt_tokens_details":{"cached_tokens":8}`:                        {10, 0},
		`"prompt_tokens":10,"cache_read_input_tokens":100,"cache_creation_input_tokens":20`:     {130, 0},
		`"prompt_tokens":-1,"completion_tokens":-1,"prompt_tokens_details":{"cached_tokens":0}`: {0, 0},
	} {
		reply, err := serve(t, responding(200, `{`+done+`,"usage":{`+usage+`}}`)).Send(t.Context(), "Go.")
		require.NoError(t, err)
		assert.Equal(t, want, [2]int{reply.InputTokens, reply.OutputTokens}, usage)
	}
}

func TestAReportedCostIsTakenIfItIsAnAmount(t *testing.T) {
	for _, test := range []struct {
		usage, header string
		want          *float64
	}{
		{`{"cost":0.25}`, "0.5", new(0.25)},
		{`{"cost":0}`, "", new(0.0)},
		{`{}`, "0.5", new(0.5)},
		{`{}`, "0", nil},
		{`{"cost":-1}`, "", nil},
		{`{"cost":"free"}`, "", nil},
	} {
		reply, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Litellm-Response-Cost", test.header)
			fmt.Fprint(w, `{`+done+`,"usage":`+test.usage+`}`)
		}).Send(t.Context(), "Go.")
		require.NoError(t, err)
		assert.Equal(t, test.want, reply.Cost, test)
	}
}

func TestAnUnfinishedReplyIsAnErrorAndIsStillCounted(t *testing.T) {
	for choices, want := range map[string]string{
		``:                                   "no choice",
		`{"finish_reason":"length"}`:         "cut off",
		`{"finish_reason":"MAX_TOKENS"}`:     "cut off",
		`{"finish_reason":"content_filter"}`: "content filter",
		`{"finish_reason":"tool_calls"}`:     "unfinished",
		`{"message":{"refusal":"No."}}`:      "refused",
	} {
		reply, err := serve(t, responding(200, `{"choices":[`+choices+`],"usage":{"prompt_tokens":7}}`)).Send(t.Context(), "Go.")
		require.ErrorContains(t, err, want)
		assert.Equal(t, 7, reply.InputTokens)
	}
}

func TestOnlyAnErrorThatWouldRecurIsFatal(t *testing.T) {
	const quoting = `{"error":{"message":"what is ` + testKey + `?"}}`
	for _, test := range []struct {
		status  int
		body    string
		isFatal bool
	}{
		{200, "<html>", false},
		{400, quoting, false},
		{429, quoting, false},
		{503, "<html>", false},
		{401, quoting, true},
		{402, quoting, true},
		{404, "<html>", true},
		{429, `{"error":{"message":"","code":"insufficient_quota"}}`, true},
	} {
		_, err := serve(t, responding(test.status, test.body)).Send(t.Context(), "Go.")
		require.Error(t, err, test)
		assert.Equal(t, test.isFatal, fatal.Is(err), test)
		assert.NotContains(t, err.Error(), testKey)
	}
}

func script(t *testing.T, text string) *Command {
	if runtime.GOOS == "windows" {
		t.Skip("there is no shell")
	}
	return &Command{Words: []string{"sh", "-c", text}, Timeout: time.Minute, Hidden: []string{testKey}}
}

func TestACommandSeesThePromptAndNoKeyOrFile(t *testing.T) {
	t.Setenv("HEADER", "Bearer "+testKey)
	reply, err := script(t, `ls -A; printf %s "$HEADER"; tr a-z A-Z`).Send(t.Context(), "go on")
	require.NoError(t, err)
	assert.Equal(t, "GO ON", reply.Text)
	assert.Equal(t, "sh", reply.Version)
}

func TestTheWaysInWhichACommandFails(t *testing.T) {
	_, err := script(t, "echo no credit >&2; exit 3").Send(t.Context(), "Go.")
	require.EqualError(t, err, "sh failed (exit status 3): no credit")
	assert.False(t, fatal.Is(err))

	slow := script(t, "sleep 60")
	slow.Timeout = 50 * time.Millisecond
	_, err = slow.Send(t.Context(), "Go.")
	require.EqualError(t, err, "sh gave no reply in 50ms")

	_, err = (&Command{Words: []string{"./missing"}, Timeout: time.Minute}).Send(t.Context(), "Go.")
	assert.True(t, fatal.Is(err))
}

func TestACommandIsAwaitedAfterTheRunEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	reply, err := script(t, "sleep 0.1; echo Done.").Send(ctx, "Go.")
	require.NoError(t, err)
	assert.Equal(t, "Done.\n", reply.Text)
}
