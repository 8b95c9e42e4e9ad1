package risk_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/engine"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/stub"
)

func count(flag string, past, output Messages) int {
	return audit(scene{past: past, output: output})[flag]
}

func TestUnmarkedDrop(t *testing.T) {
	start, said := Prompt("go"), Say("I ran both.")
	past := Join(start, said, Use("a", "Bash"), Use("b", "Bash"), Result("a", "x"), Result("b", "y"), Say("No calls here."))
	end := past[len(past)-1:]
	for name, test := range map[string]struct {
		output Messages
		want   int
	}{
		"nothing changed":        {past, 0},
		"both calls vanish":      {Join(start, said, end), 1},
		"one call stays":         {Join(start, said, Use("b", "Bash"), Result("b", "y"), end), 0},
		"marker in the text":     {Join(start, Say("I ran both.\n[2 calls removed]"), end), 0},
		"marker as a message":    {Join(start, said, Prompt("[2 calls removed]"), end), 0},
		"marker in a later turn": {Join(start, said, Say("No calls here.\n[2 calls removed]")), 1},
		"narration goes too":     {Join(start, end), 0},
	} {
		assert.Equal(t, test.want, count("unmarked_drop", past, test.output), name)
	}
}

func TestUnmarkedDropIgnoresTheLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		split := Conversation().Draw(t, "past")
		opts := engine.DefaultOptions()
		opts.PreserveRecentMessages = 0 // Pinning counts messages, so it would differ.
		asker := stub.Random(rapid.Uint64().Draw(t, "seed"))
		var counts []int
		for _, past := range []Messages{split, Merge(split)} {
			result, err := prune.Compact(context.Background(), past, asker, opts)
			require.NoError(t, err)
			counts = append(counts, count("unmarked_drop", past, result.Messages))
		}
		assert.Equal(t, counts[0], counts[1])
	})
}

func TestTheMarkerClearsTheFlagInEitherLayout(t *testing.T) {
	split := Join(Prompt("go"), Say("One."), Say("Two."), Use("a", "Bash"), Use("b", "Bash"), Result("a", "x"), Result("b", "y"),
		Shell("c", "ls", "z"), Say("Three."), Shell("d", "ls", "z"), Chat(), Chat())
	for marker, want := range map[bool]int{false: 2, true: 0} {
		for _, past := range []Messages{split, Merge(split)} {
			opts := engine.DefaultOptions()
			opts.Marker = marker
			result, err := prune.Compact(t.Context(), past, stub.Drop(), opts)
			require.NoError(t, err)
			assert.Equal(t, want, count("unmarked_drop", past, result.Messages))
		}
	}
}
