package analysis

import (
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/record"
)

// commandOf returns the command line that makes a run again, or "" if only its own program can.
func commandOf(m *record.Manifest) string {
	if m.OwnArms {
		return ""
	}
	c := &m.Config
	words := append([]string{"jevbench", "run"}, c.Paths...)
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag, value)
			}
		}
	}
	addCount := func(flag string, n, standard int) {
		if n != standard {
			add(flag, fmt.Sprint(n))
		}
	}
	add("strategy", c.Strategies...)
	add("asker", c.Askers...)
	for _, kind := range c.Cases.Kinds {
		add("cases", string(kind))
	}
	standard := corpus.DefaultCaseOptions()
	addCount("min-past-tokens", c.Cases.MinPastTokens, standard.MinPastTokens)
	addCount("min-future-calls", c.Cases.MinFutureCalls, standard.MinFutureCalls)
	addCount("max-cuts", c.Cases.MaxCuts, standard.MaxCuts)
	add("quiz", c.Quiz)
	add("model", c.Model)
	add("reader", c.Reader)
	add("seed", fmt.Sprint(c.Seed))
	if c.KeepNames {
		words = append(words, "--keep-names")
	}
	return shellescape.QuoteCommand(words)
}
