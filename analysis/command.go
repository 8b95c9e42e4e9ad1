package analysis

import (
	"fmt"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
)

// commandOf returns the command line that makes a run again, or "" if only its own program can.
func commandOf(m *record.Manifest) string {
	if m.OwnArms {
		return ""
	}
	c := &m.Config
	words := slices.Concat(
		[]string{"jevbench", "run"},
		c.Paths,
		flagWords("strategy", c.Strategies...),
		flagWords("asker", c.Askers...),
		flagWords("reader", c.Reader),
		sharedFlagWords(c),
	)
	if c.KeepNames {
		words = append(words, "--keep-names")
	}
	return public.Command(words)
}

// explainCommand returns the command line that lists what the first pruner lost, or "" if there is none.
// It names the worst transcript of the verdict, or else the first that has facts.
func (s *Summary) explainCommand(run *record.Run) string {
	c := &run.Manifest.Config
	arm, found := s.armToExplain()
	quizzed := slices.IndexFunc(run.Transcripts, func(t *record.Transcript) bool {
		return slices.ContainsFunc(t.Cases, func(c *record.Case) bool { return len(c.Facts) > 0 })
	})
	if run.Manifest.OwnArms || !found || quizzed < 0 {
		return ""
	}
	name := run.Transcripts[quizzed].ShownName()
	if s.Primary != nil && s.Primary.Worst != "" {
		name = s.Primary.Worst
	}
	command := public.Command(slices.Concat(
		[]string{"jevbench", "explain"},
		flagWords("corpus", c.Paths...),
		flagWords("strategy", typedSpec(arm, c)),
		flagWords("asker", optional.Value(arm.Asker)),
		sharedFlagWords(c),
	))
	// explain finds a transcript by its hidden name, so there is nothing to fill in.
	return command + " --transcript " + shellescape.Quote(name)
}

// armToExplain returns the first pruner, or else the first other arm that can be run alone.
func (s *Summary) armToExplain() (arm record.Label, found bool) {
	if s.Primary != nil && s.Primary.Labels[0].SizeOf == "" {
		return s.Primary.Labels[0], true
	}
	for _, row := range s.Rows {
		if row.Cases > 0 && row.SizeOf == "" {
			return row.Label, true
		}
	}
	return arm, false
}

// typedSpec returns the value of --strategy that names an arm. The label of a program that was given a name lacks its command.
func typedSpec(arm record.Label, c *record.Config) string {
	name := spec.Option{Key: "name", Value: spec.Parse(arm.Spec).Name}
	for _, typed := range c.Strategies {
		if slices.Contains(spec.Parse(typed).Options, name) {
			return typed
		}
	}
	return arm.FullSpec()
}

// sharedFlagWords returns the flags that both run and explain take.
func sharedFlagWords(c *record.Config) (words []string) {
	for _, kind := range c.Cases.Kinds {
		words = append(words, "--cases", string(kind))
	}
	count := func(flag string, n, standard int) []string {
		if n == standard {
			return nil
		}
		return flagWords(flag, fmt.Sprint(n))
	}
	standard := corpus.DefaultCaseOptions()
	return slices.Concat(
		words,
		count("min-past-tokens", c.Cases.MinPastTokens, standard.MinPastTokens),
		count("min-future-calls", c.Cases.MinFutureCalls, standard.MinFutureCalls),
		count("max-cuts", c.Cases.MaxCuts, standard.MaxCuts),
		flagWords("quiz", c.Quiz),
		flagWords("model", c.Model),
		flagWords("seed", fmt.Sprint(c.Seed)),
	)
}

// flagWords gives a flag once for each value that is not empty.
func flagWords(flag string, values ...string) (words []string) {
	for _, value := range values {
		if value != "" {
			words = append(words, "--"+flag, value)
		}
	}
	return words
}
