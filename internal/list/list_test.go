package list

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRunsAndGroups(t *testing.T) {
	words := []string{"ant", "ape", "bee", "asp"}
	initial := func(word string) byte { return word[0] }
	assert.Equal(t, [][]string{{"ant", "ape"}, {"bee"}, {"asp"}}, Runs(words, initial))
	assert.Equal(t, [][]string{{"ant", "ape", "asp"}, {"bee"}}, Groups(words, initial))
	assert.Empty(t, Runs(nil, initial))
}
