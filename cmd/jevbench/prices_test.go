package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/study/rounds"
	"github.com/jevbench/jevbench/internal/study/sends"
	"github.com/jevbench/jevbench/jev"
)

func writePrices(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "prices.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestWhatAModelsReplyCosts(t *testing.T) {
	const counted = `"prompt_tokens":10000,"completion_tokens":1000`
	prices := writePrices(t, "models.m = {input = 2, output = 30}")
	for _, test := range []struct {
		usage, options, want string
		flags                []string
	}{
		{usage: counted, want: "$0.0000"},
		{usage: counted, options: ",price=1", want: "$0.0150"},
		{usage: counted, options: ",price=1/20", want: "$0.0300"},
		{usage: counted, flags: []string{"--prices", prices}, want: "$0.0500"},
		{usage: counted + `,"total_tokens":14000`, options: ",price=1/20", want: "$0.0900"},
		{usage: counted + `,"cost":0.25`, want: "$0.2500"},
		{usage: counted + `,"cost":0`, options: ",price=1", want: "$0.0000"},
		{usage: counted + `,"cost":-5`, options: ",price=1", want: "$0.0150"},
	} {
		printed := summariseOnce(t, modelReplying(goodChoice+`,"usage":{`+test.usage+`}`), test.options, test.flags...)
		assert.Contains(t, printed, "spent about "+test.want, test)
	}
	proxy := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Litellm-Response-Cost", "0.125")
		modelReplying(goodChoice)(w, r)
	})
	assert.Contains(t, summariseOnce(t, proxy, ""), "spent about $0.1250")
	assert.Contains(t, summariseOnce(t, proxy, ",price=inf"), "want dollars")
}

func TestOutputCountsTowardsTheLimitAndInADryRun(t *testing.T) {
	server := newService(t, modelReplying(goodChoice+`,"usage":{"completion_tokens":8000}`))
	synthesise(t, "2")
	args := []string{"run", "logs", "--strategy", "summary:model=m,price=0/50"}
	planned := decoded[service.Plan](t, append(args, "--dry-run")...).Services[0]
	assert.Equal(t, 2000*planned.Requests, planned.OutputTokens)
	assert.InDelta(t, 0.1*float64(planned.Requests), planned.Cost, 1e-9)

	// Each reply costs $0.40, so a third would pass the limit of $1.
	code, printed := attempt(t, args...)
	assert.Equal(t, 2, code, printed)
	assert.Len(t, server.sent(), 2)
}

func TestTheCostThatJevReportsIsUsed(t *testing.T) {
	server := noisyJev()
	answering := server.Asker
	server.Asker = jev.AskerFunc(func(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
		reply, err := answering.Ask(ctx, request)
		reply.Model = "jev-1.14.0"
		reply.Usage = jev.Usage{InputTokens: new(1_000_000), Cost: new(0.001)}
		return reply, err
	})
	service := newService(t, server)
	synthesise(t, "1")
	_, printed := attempt(t, liveRun()...)
	assert.Contains(t, printed, fmt.Sprintf("spent about $%.4f", 0.001*float64(len(service.sent()))))
}

func TestAStubServerCostsNothing(t *testing.T) {
	newService(t, &stub.Server{Name: "sim", Asker: stub.Sim(1)})
	synthesise(t, "1")
	planned := decoded[service.Plan](t, liveRun("--dry-run")...).Services[0]
	assert.Zero(t, planned.Cost)
	assert.InDelta(t, jevPrice(planned.Tokens), planned.ProxiedCost, 1e-9)
	_, printed := attempt(t, liveRun()...)
	assert.Contains(t, printed, "spent about $0.0000")

	faulty := served(t, "sim", service.DefaultAccess())
	faulty.Faults = []stub.Fault{{Failure: jev.BadReply, Share: 0.5}}
	anotherService(t, faulty)
	code, printed := attempt(t, liveRun("--max-cost", "0")...)
	assert.Zero(t, code, printed)
	assert.Contains(t, printed, "bad reply")
	assert.Contains(t, printed, "spent about $0.0000")
}

func TestEveryCommandTakesItsPricesFromTheTable(t *testing.T) {
	t.Chdir(t.TempDir())
	synthesise(t, "1")
	prices := writePrices(t, "host = 'mine'\n[models]\njev = {input = 0.42, output = 0}\nmine = {input = 1, output = 2, cache_read = 0.5}")
	replay := func(flags ...string) rounds.Report {
		return decoded[rounds.Report](t, append([]string{"rounds", "logs", "--window", "30000"}, flags...)...)
	}
	cachePrices := func(r rounds.Report) []float64 { return []float64{r.Config.Prices.Read, r.Config.Prices.Write} }
	usual, own := replay(), replay("--prices", prices)
	assert.Equal(t, []float64{0.3, 3.75}, cachePrices(usual))
	assert.Equal(t, []float64{0.5, 1}, cachePrices(own))
	assert.Equal(t, []float64{0, 5}, cachePrices(replay("--host-model", "claude-opus-5-5", "--price-read", "0")))
	assert.InEpsilon(t, 10*usual.Arms[0].Replays[0].JevPrice, own.Arms[0].Replays[0].JevPrice, 1e-9)
	assert.Contains(t, unwrapped(output(t, "rounds", "logs")), "(claude-sonnet-4-6, by jevbench's prices of 20")

	sent := decoded[sends.Report](t, "sends", "logs", "--prices", prices).Systems[0]
	assert.InEpsilon(t, 0.42*float64(sent.Tokens)/1e6, sent.Price, 1e-9)
}
