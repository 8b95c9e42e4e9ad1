package stub_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
)

func post(server *stub.Server, body string, headers ...string) (status int, reply string) {
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:1/v1/systemone", strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	recorder := httptest.NewRecorder()
	server.ServeHTTP(recorder, request)
	return recorder.Code, recorder.Body.String()
}

func body(state, questions string) string {
	return `{"model":"jev-latest","state":` + state + `,"questions":` + questions + `}`
}

const noul = `{"type":"noul","instructions":"x"}`

// Live replies to one and two such questions were published as 267 and 275 tokens in, and 20 and 36 out.
func TestReplyAndUsage(t *testing.T) {
	server := &stub.Server{Asker: stub.Truncate(), Name: "stub:truncate"}
	_, reply := post(server, body(`""`, `{"a":`+noul+`}`))
	assert.JSONEq(t, `{"model":"stub:truncate","answers":{"a":{"type":"noul","noul":1}},"usage":{"input_tokens":267,"output_tokens":20}}`, reply)
	_, reply = post(server, body(`""`, `{"a":`+noul+`,"result":`+noul+`}`))
	assert.Contains(t, reply, `"result":{"type":"noul","noul":0}},"usage":{"input_tokens":275,"output_tokens":36}`)
	_, reply = post(server, body(`""`, `{"c":{"type":"choice","criteria":{"x":null,"y":null,"z":null}}}`))
	assert.Contains(t, reply, `"choice":"y","confidence":0.34,"probabilities":{"x":0.33,"y":0.34,"z":0.33}`)
}

func TestRefusals(t *testing.T) {
	one, long := `{"a":`+noul+`}`, `"`+strings.Repeat("word ", 33_000)+`"`
	var many strings.Builder
	for i := range 70 {
		fmt.Fprintf(&many, `,"q%d":{"type":"noul","instructions":"%s"}`, i, strings.Repeat("word ", 1000))
	}
	var packed bytes.Buffer
	w, err := zstd.NewWriter(&packed)
	require.NoError(t, err)
	fmt.Fprint(w, body(`"s"`, one))
	require.NoError(t, w.Close())

	for name, test := range map[string]struct {
		body    string
		headers []string
		status  int
		want    string
	}{
		"long state":     {body(long, one), nil, 400, "max_tokens_exceeded"},
		"long context":   {body(long, one), []string{"TypeSafe-Danger-Zone-Long-Context", "true"}, 200, "answers"},
		"many questions": {body(`"s"`, "{"+many.String()[1:]+"}"), nil, 400, "max_tokens_exceeded"},
		"digits":         {body(`"`+strings.Repeat("123", 11_000)+`"`, one), nil, 400, "max_tokens_exceeded"},
		"half an emoji":  {body(`"\ud83d"`, one), nil, 400, "invalid Unicode"},
		"unknown field":  {`{"seed":1,` + body(`"s"`, one)[1:], nil, 400, "Invalid request."},
		"unknown type":   {body(`"s"`, `{"a":{"type":"box"}}`), nil, 400, "Invalid request."},
		"unknown model":  {strings.Replace(body(`"s"`, one), "latest", "9", 1), nil, 400, "Unknown model: jev-9"},
		"no questions":   {body(`"s"`, `{}`), nil, 422, `"loc":["body","questions"]`},
		"null state":     {body(`null`, one), nil, 422, `"loc":["body","state"]`},
		"broken JSON":    {`{"model"`, nil, 422, "json_invalid"},
		"huge body":      {strings.Repeat(" ", 33<<20), nil, 413, ""},
		"zstd":           {packed.String(), []string{"Content-Encoding", "zstd"}, 200, "answers"},
		"brotli":         {"", []string{"Content-Encoding", "br"}, 415, ""},
		"no key":         {"", []string{"Authorization", ""}, 403, "authentication_error"},
		"wrong key":      {"", []string{"Authorization", "Bearer other"}, 401, "authentication_error"},
		"a web page":     {body(`"s"`, one), []string{"Origin", "https://page.example"}, 403, "this machine"},
	} {
		status, reply := post(&stub.Server{Asker: stub.Keep(), Key: "k"}, test.body, append([]string{"Authorization", "Bearer k"}, test.headers...)...)
		assert.Equal(t, test.status, status, name)
		assert.Contains(t, reply, test.want, name)
	}
}

func TestFaultsStrikeTheirShare(t *testing.T) {
	server := &stub.Server{Asker: stub.Keep(), Faults: []stub.Fault{{Failure: jev.Blocked, Share: 0.1}, {Failure: jev.RateLimited, Share: 0.3}}}
	statuses := map[int]float64{}
	for range 1000 {
		status, _ := post(server, body(`"s"`, `{"a":`+noul+`}`))
		statuses[status]++
	}
	assert.InDeltaMapValues(t, map[int]float64{403: 100, 429: 300, 200: 600}, statuses, 45)
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	_, _, err := stub.Listen(":0")
	assert.ErrorContains(t, err, "not a loopback address")
}
