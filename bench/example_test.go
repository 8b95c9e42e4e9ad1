package bench_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// This measures a strategy and an asker of your own beside a built-in rule.
func Example() {
	// The strategy spends a tenth of the removable tokens, on edits first.
	editsFirst := strategy.Choosing(0.1, func(s *strategy.Selection) {
		for i, candidate := range s.Candidates {
			if candidate.Use.Kind == transcript.Edit {
				s.Keep(i)
			}
		}
		s.KeepNewest()
	})

	// The asker stands in for Jev, and scores a call higher the shorter its result is.
	shortFirst := jev.AskerFunc(func(_ context.Context, request *jev.Request) (*jev.Reply, error) {
		answers := make(map[string]float64)
		for _, q := range request.Questions {
			answers[q.Key] = 500 / float64(500+q.About.ResultChars)
		}
		return &jev.Reply{Answers: answers}, nil
	})

	config := bench.DefaultConfig()
	config.Strategies = []string{"recency:budget=10%"}
	runner, err := bench.NewRunner(config, bench.DefaultAccess())
	if err != nil {
		log.Fatal(err)
	}
	runner.Arms = append(runner.Arms,
		bench.NewArm("edits-first", editsFirst),
		bench.NewArm("short-first", strategy.FastJev{
			Options:   engine.DefaultOptions(),
			Asker:     shortFirst,
			AskerName: "short-first", // Askers that share a name share their answers.
			Budget:    new(strategy.Budget(0.1)),
		}),
	)

	// For real transcripts, set config.Paths and take the sources from runner.Sources.
	run, err := runner.Run(context.Background(), corpus.Synthetic(synth.Options{Seed: 1}, 3))
	if err := errors.Join(err, runner.Close()); err != nil {
		log.Fatal(err)
	}
	for _, row := range bench.Summarise(run).Rows {
		if row.Recall != nil {
			fmt.Printf("%s: recall %.0f%% in %.0f tokens\n", row.Strategy, *row.Recall*100, *row.TokensKept)
		}
	}
	// Output:
	// recency: recall 50% in 13357 tokens
	// edits-first: recall 45% in 13361 tokens
	// short-first: recall 53% in 13340 tokens
}
