package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/reference"
)

func TestThePublicCorpusGivesTheWeightsAndTheFigures(t *testing.T) {
	catalogue, err := fetch.Catalogue(fetch.Formats)
	require.NoError(t, err)
	var paths []string
	for _, source := range catalogue {
		for _, file := range source.Files {
			paths = append(paths, reference.Path(t, "corpus/"+file.Name))
		}
	}
	var table strings.Builder
	weights := filepath.Join(t.TempDir(), "weights.json")
	require.NoError(t, run(t.Context(), paths, weights, &table, 1))

	data, err := os.ReadFile(weights)
	require.NoError(t, err)
	model, err := foresight.ParseModel(data)
	require.NoError(t, err)
	assert.Equal(t, foresight.Default(), model)
	page, err := os.ReadFile("../../docs/foresight.md")
	require.NoError(t, err)
	assert.Contains(t, table.String(), "| all | 10% |")
	assert.Contains(t, string(page), table.String())

	sources, err := corpus.Find(paths, nil)
	require.NoError(t, err)
	groups, err := groupsOf(sources)
	require.NoError(t, err)
	assert.Len(t, groups["Entire"].ids, 18, "four repositories and a fork are one source")
}
