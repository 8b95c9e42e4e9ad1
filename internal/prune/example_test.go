package prune_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/transcript"
)

// The asker here always answers that a call matters and its whole result does not.
func ExampleCompact() {
	messages := []transcript.Message{
		{Role: transcript.User, Text: "Fix the build."},
		{Role: transcript.Assistant, Uses: []transcript.ToolUse{{ID: "c1", Tool: "Bash", Input: `{"command":"make"}`}}},
		{Role: transcript.User, Results: []transcript.ToolResult{{ID: "c1", Text: strings.Repeat("compiling\n", 200)}}},
		{Role: transcript.Assistant, Text: "The build passes."},
	}
	opts := engine.DefaultOptions()
	opts.PreserveRecentMessages = 1

	result, err := prune.Compact(context.Background(), messages, stub.Constant(0.9, 0.1), opts)
	if err != nil {
		log.Fatal(err)
	}
	for _, decision := range result.Decisions {
		fmt.Println(decision.Tool, decision.Action)
	}
	fmt.Println(result.Stats.CharsBefore, "chars became", result.Stats.CharsAfter)
	// Output:
	// Bash drop_result
	// 2049 chars became 435
}
