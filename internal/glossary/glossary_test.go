package glossary_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/glossary"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
)

var terms = slices.Concat(glossary.Words, glossary.Strategies)

func TestTheDocsHaveTheSameText(t *testing.T) {
	page, err := os.ReadFile("../../docs/glossary.md")
	require.NoError(t, err)
	rows := list.Filter(strings.Split(string(page), "\n"), func(line string) bool { return strings.HasPrefix(line, "| **") })
	want := list.Map(terms, func(term glossary.Term) string { return fmt.Sprintf("| **%s** | %s |", term.Name, term.Meaning) })
	assert.Equal(t, want, rows)
}

func TestEveryStrategyIsExplained(t *testing.T) {
	assert.Subset(t, list.Map(terms, func(term glossary.Term) string { return term.Name }), lineup.Names())
}
