// Package price has the one table of what tokens cost. It is used for estimates,
// and for requests whose service does not report their cost.
package price

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A Rate is a model's prices, in dollars for a million tokens. The zero value is free.
type Rate struct {
	Input, Output         float64
	CacheRead, CacheWrite float64
	Long                  LongRate
}

// A LongRate replaces a [Rate] for a prompt of more than Above tokens. It is unused if Above is 0.
type LongRate struct {
	Above         int
	Input, Output float64
}

// Cost returns the dollars that one request costs, with no cache.
func (r Rate) Cost(inputTokens, outputTokens int) float64 {
	if r.Long.Above > 0 && inputTokens > r.Long.Above {
		r = Rate{Input: r.Long.Input, Output: r.Long.Output}
	}
	return (r.Input*float64(inputTokens) + r.Output*float64(outputTokens)) / 1e6
}

// IsAmount reports whether a number can be a price or a cost.
func IsAmount(dollars float64) bool { return dollars >= 0 && !math.IsInf(dollars, 1) }

// A Table has the rates of models. It does not change, so it is safe for concurrent use.
type Table struct {
	// Source says where the prices are from, such as "jevbench's prices of 2027-01-02".
	Source string

	host string
	// rates has every known model, and own only those of the user's file. Both are indexed by [key].
	rates, own map[string]Rate
}

//go:embed prices.toml
var builtInText []byte

// BuiltIn returns the table that comes with jevbench.
var BuiltIn = sync.OnceValue(func() *Table {
	f, err := parseFile(builtInText, "prices.toml")
	if err != nil {
		panic(err)
	}
	return &Table{Source: "jevbench's prices of " + f.Date.String(), host: f.Host, rates: f.rates()}
})

// Read returns the built-in table, overridden by the rates in a TOML file.
func Read(path string) (*Table, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	f, err := parseFile(text, path)
	if err != nil {
		return nil, err
	}
	base := BuiltIn()
	t := &Table{Source: "your prices", host: cmp.Or(f.Host, base.host), rates: maps.Clone(base.rates), own: f.rates()}
	if f.Date != nil {
		t.Source += " of " + f.Date.String()
	}
	t.Source += ", or else " + base.Source
	maps.Copy(t.rates, t.own)
	if _, _, err := t.Host(""); err != nil {
		return nil, fmt.Errorf("%s: host: %w", path, err)
	}
	return t, nil
}

// Jev returns the rate of every version of Jev.
func (t *Table) Jev() Rate { return t.rates["jev"] }

// Hosted returns the rate of a model at a vendor, or else the guess for models that are not listed.
func (t *Table) Hosted(model string) Rate {
	if rate, listed := find(t.rates, model); listed {
		return rate
	}
	return t.rates["unlisted"]
}

// Local returns the rate of a model on this machine, which is free unless the user's file lists it.
func (t *Table) Local(model string) Rate {
	rate, _ := find(t.own, model)
	return rate
}

// Host returns the name and rate of the model behind an agent. An empty name stands for the table's default.
func (t *Table) Host(model string) (string, Rate, error) {
	model = cmp.Or(model, t.host)
	rate, listed := find(t.rates, model)
	if !listed {
		return "", Rate{}, suggest.Unknown("model", model, slices.Sorted(maps.Keys(t.rates)))
	}
	return model, rate, nil
}

// key is the same for the spellings of a name: claude-sonnet-4.6 is claude-sonnet-4-6.
func key(model string) string { return strings.ReplaceAll(strings.ToLower(model), ".", "-") }

var vendorOrDate = regexp.MustCompile(`^.*/|-\d{4}-?\d\d-?\d\d$`)

// find looks for a name as it is, and then without its vendor and date, as in openai/gpt-4o-2024-08-06.
func find(rates map[string]Rate, model string) (Rate, bool) {
	if rate, listed := rates[key(model)]; listed {
		return rate, true
	}
	rate, listed := rates[vendorOrDate.ReplaceAllString(key(model), "")]
	return rate, listed
}
