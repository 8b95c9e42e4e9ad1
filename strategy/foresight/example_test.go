package foresight_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/strategy/foresight"
)

func ExampleStrategy() {
	messages := synth.Generate(synth.Options{Seed: 1, Calls: 40}, 0).Stretches[0].Messages
	var meter estimator.Meter
	past := strategy.NewPast(messages, &meter)

	const budget = 0.1
	result, err := foresight.Strategy(foresight.Default(), budget).Compact(context.Background(), past)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("tokens before:", meter.Size(messages).Tokens)
	fmt.Println("allowed:", past.Limit(budget))
	fmt.Println("fits:", meter.Size(result.Messages).Tokens <= past.Limit(budget))
	// Output:
	// tokens before: 17437
	// allowed: 4336
	// fits: true
}
