package price_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/price"
)

func read(t *testing.T, text string) (*price.Table, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("p.toml", []byte(text), 0o600))
	return price.Read("p.toml")
}

func TestAModelIsFoundInAnySpelling(t *testing.T) {
	table := price.BuiltIn()
	assert.Regexp(t, `of \d{4}-\d\d-\d\d$`, table.Source)
	for model, input := range map[string]float64{
		"gpt-4o-mini": 0.15, "openai/GPT-4o-2024-08-06": 2.5, "anthropic/claude-opus-5.5": 4, "claude-haiku-4-5-20251001": 1, "gpt-4o-new": 3,
	} {
		assert.InDelta(t, input, table.Hosted(model).Input, 0, model)
		assert.Zero(t, table.Local(model))
	}
}

func TestALongPromptIsChargedAtTheLongRate(t *testing.T) {
	rate := price.Rate{Input: 1, Output: 10, Long: price.LongRate{Above: 1000, Input: 2, Output: 20}}
	assert.InDelta(t, 0.002, rate.Cost(1000, 100), 1e-12)
	assert.InDelta(t, 0.004002, rate.Cost(1001, 100), 1e-12)
}

func TestAFileReplacesOnlyWhatItLists(t *testing.T) {
	table, err := read(t, "date = 2027-03-01\nhost = 'mine'\n[models]\njev = {input = 1, output = 0}\nmine = {input = 7, output = 8, cache_read = 2}")
	require.NoError(t, err)
	mine := price.Rate{Input: 7, Output: 8, CacheRead: 2, CacheWrite: 7}
	name, host, err := table.Host("")
	require.NoError(t, err)
	assert.Equal(t, "mine", name)
	assert.Equal(t, []price.Rate{mine, mine, mine}, []price.Rate{host, table.Hosted("mine"), table.Local("mine")})
	assert.InDelta(t, 1, table.Jev().Input, 0)
	assert.Contains(t, table.Source, "your prices of 2027-03-01")
	assert.Equal(t, price.BuiltIn().Hosted("gpt-4o"), table.Hosted("gpt-4o"))
	assert.InDelta(t, 0.042, price.BuiltIn().Jev().Input, 0)
}

func TestABadFileNamesPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"version = 2":                                          "p.toml: version 2 is unknown",
		"[models.m]\ninput = 1\nouput = 2":                     `p.toml:3: unknown key "models.m.ouput"`,
		"[models.m]\ninput = 'one'":                            "p.toml:2: ",
		"models.m = {input = 1}":                               `p.toml: m: it needs both "input" and "output"`,
		"models.m = {input = -1, output = 1}":                  "p.toml: m: a price must be",
		"models.m = {input = 1, output = nan}":                 "p.toml: m: a price must be",
		"models.m = {input = 1, output = 1, long = {above=9}}": `p.toml: m: "long" needs`,
		"host = 'claude-sonet-5'":                              "p.toml: host: unknown model",
	} {
		_, err := read(t, text)
		assert.ErrorContains(t, err, want)
	}
}
