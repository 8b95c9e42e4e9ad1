package pairing_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/pairing"
)

func TestFloorKeepsProseAndPinnedCalls(t *testing.T) {
	pinned := Join(Shell("b", "ls", "y"), Say("1"), Prompt("2"), Say("3"), Prompt("4"))
	messages := Join(Prompt("go"), Say("Looking."), Shell("a", "ls", "x"), pinned)
	assert.Equal(t, Join(Prompt("go"), Say("Looking."), pinned), pairing.NewIndex(messages).Floor())
}

func TestCompare(t *testing.T) {
	past := Join(Prompt("go"), Say("Done."), Shell("a", "ls", "x"), Say("Done."), Shell("b", "ls", "y"), Say("Bye."))
	for name, test := range map[string]struct {
		output Messages
		source []int
		whole  bool
	}{
		"unchanged":     {past, []int{0, 1, 2, 3, 4, 5, 6, 7}, true},
		"marked":        {Join(Prompt("go"), Say("Done.\n[cut]"), Say("Done."), Say("[cut]"), Say("Bye.")), []int{0, 1, 4, -1, 7}, true},
		"prose deleted": {Join(Prompt("go"), Shell("b", "ls", "y"), Say("Bye.")), []int{0, 5, 6, 7}, false},
		"prose changed": {Join(Prompt("stop"), Say("Done."), Say("Done."), Say("Bye.")), []int{-1, 1, 4, 7}, false},
	} {
		c := pairing.NewIndex(past).Compare(test.output)
		assert.Equal(t, test.source, c.Source, name)
		assert.Equal(t, test.whole, !slices.ContainsFunc([]int{0, 1, 4, 7}, c.LostText), name)
	}
	index := pairing.NewIndex(Join(Prompt("go"), Shell("old", "ls", "x"), Chat()[:4], Shell("pinned", "ls", "y")))
	assert.True(t, index.Compare(index.Floor()).KeepsFloor())
	assert.False(t, index.Compare(Join(index.Messages[:8], Result("pinned", "…"))).KeepsFloor())
	assert.False(t, index.Compare(index.Messages[1:]).KeepsFloor())
}
