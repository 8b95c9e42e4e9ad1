package bench

import (
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"github.com/jevbench/jevbench/corpus"
)

// Config is what a run was asked to do.
type Config struct {
	// Paths name the corpus. With none it is the built-in one.
	Paths []string `json:"paths"`
	// Strategies and Askers are as on the command line. Empty means the defaults.
	Strategies []string           `json:"strategies"`
	Askers     []string           `json:"askers"`
	Cases      corpus.CaseOptions `json:"cases"`
	Seed       uint64             `json:"seed"`
	// Quiz is the path of a file of the user's own questions, or empty.
	Quiz string `json:"quiz,omitzero"`
	// Model is the version of Jev to ask for, or empty for the default.
	Model string `json:"model,omitzero"`
	// Reader is as on the command line, or empty for none.
	Reader string `json:"reader,omitzero"`
	// KeepNames saves the names of transcripts and of their folders as they are. Otherwise those that may be private are hashed.
	KeepNames bool `json:"keep_names,omitzero"`

	// beside are strategies that are not run, but that those which are may refer to.
	beside []string
	// pathsSaved is set if Paths are those of a saved run, not the user's.
	pathsSaved bool
}

// DefaultConfig returns the configuration of `jevbench run` with no flags.
func DefaultConfig() Config { return Config{Cases: corpus.DefaultCaseOptions(), Seed: 1} }

// command returns the command line of a saved configuration, which has nothing private.
func (c *Config) command() string {
	words, standard := append([]string{"jevbench", "run"}, c.Paths...), corpus.DefaultCaseOptions()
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
