package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/strategy"
)

// writeDigits writes a past with 40,000 digits. The plugin takes them for 20,000 tokens, and Jev for 40,000.
func writeDigits(t *testing.T) {
	writeMessages(t, Join(Prompt(strings.Repeat("7", 40_000)), Shell("a", "ls", Filler(3000)), Chat()))
}

func TestTheDefaultRunCountsWhatServeRefuses(t *testing.T) {
	newService(t, &stub.Server{Name: "sim", Asker: stub.Sim(1)})
	writeDigits(t)
	row := summary(t, "run", "s.json").Rows[0]
	assert.Equal(t, new(1.0), row.OversizedRequests)
	assert.Zero(t, row.Errors, "the simulation answers all the same")
	const note = "By an estimate of its tokenizer, Jev would refuse 1 request of fast-jev as too large"
	assert.Equal(t, 1, strings.Count(unwrapped(output(t, "run", "s.json")), note))

	_, printed := attempt(t, "run", "s.json", "--strategy", "fast-jev", "--asker", "live")
	assert.Contains(t, printed, "too many tokens")

	smaller := []string{"run", "s.json", "--strategy", "fast-jev:maxStateTokens=10000", "--strategy", "mask"}
	rows := summary(t, smaller...).Rows
	assert.Equal(t, 1, rows[0].Outcomes[strategy.Compacted])
	assert.Equal(t, new(0.0), rows[0].OversizedRequests)
	assert.Nil(t, rows[1].OversizedRequests)
	assert.NotContains(t, output(t, smaller...), "would refuse")
}

func TestARunThatDidNotCountOversizedRequestsStillGates(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDigits(t)
	output(t, "run", "s.json", "--strategy", "fast-jev", "--out", "saved")
	records := fileText(t, "saved/records.jsonl")
	count := regexp.MustCompile(`,"oversized_requests":1`)
	require.Regexp(t, count, records)

	require.NoError(t, os.WriteFile("saved/records.jsonl", []byte(count.ReplaceAllString(records, "")), 0o600))
	assert.Nil(t, summary(t, "report", "saved").Rows[0].OversizedRequests)
	output(t, "gate", "saved")
	output(t, "gate", "saved", "--exact")

	require.NoError(t, os.WriteFile("saved/records.jsonl", []byte(count.ReplaceAllString(records, `,"oversized_requests":0`)), 0o600))
	code, printed := attempt(t, "gate", "saved")
	assert.Equal(t, 1, code)
	assert.Contains(t, printed, "oversized_requests")
}
