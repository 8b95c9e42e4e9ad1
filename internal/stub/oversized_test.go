package stub_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
)

func requestOf(state string, questions int, instructions string) *jev.Request {
	request := &jev.Request{Model: jev.DefaultModel, State: state}
	for i := range questions {
		request.Questions = append(request.Questions, jev.Question{Key: fmt.Sprint("q", i), Instructions: instructions})
	}
	return request
}

// Each digit is a token, so these states are as dense as any can be. 259 + 31,733 + 7 + 1 is the limit of 32,000.
func TestOversizedAgreesWithTheServer(t *testing.T) {
	digits := func(n int) string { return strings.Repeat("7", n) }
	for name, test := range map[string]struct {
		request *jev.Request
		want    int
	}{
		"at the limit":      {requestOf(`"`+digits(31_733)+`"`, 1, "x"), 0},
		"one token over":    {requestOf(`"`+digits(31_734)+`"`, 1, "x"), 1},
		"many bytes":        {requestOf(`"`+strings.Repeat("word ", 30_000)+`"`, 1, "x"), 0},
		"many small parts":  {requestOf(`[`+strings.Repeat(`{"a":""},`, 3600)+`0]`, 1, "x"), 1},
		"a long question":   {requestOf(`"s"`, 1, digits(32_000)), 1},
		"many questions":    {requestOf(`"s"`, 64, digits(1000)), 1},
		"a few fewer":       {requestOf(`"s"`, 63, digits(1000)), 0},
		"dense at its end":  {requestOf(`["`+strings.Repeat("word ", 10_000)+`","`+digits(22_000)+`"]`, 1, "x"), 1},
		"sparse at its end": {requestOf(`["`+digits(21_000)+`","`+strings.Repeat("word ", 10_000)+`"]`, 1, "x"), 0},
	} {
		assert.Equal(t, test.want, stub.Oversized([]*jev.Request{test.request}), name)
		status, _ := post(&stub.Server{Asker: stub.Keep()}, jevjson.Request(test.request))
		assert.Equal(t, test.want == 0, status == http.StatusOK, name)
	}
}

func TestOversizedCountsEachRequest(t *testing.T) {
	state := `"` + strings.Repeat("7", 31_000) + `"`
	long := requestOf(state, 1, strings.Repeat("7", 1000))
	assert.Equal(t, 2, stub.Oversized([]*jev.Request{long, requestOf(state, 1, "x"), long}))
	assert.Zero(t, stub.Oversized(nil))
}
