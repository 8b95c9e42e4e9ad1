package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/reference"
)

func TestThePublicCorpusGivesTheWeightsAndTheFigures(t *testing.T) {
	catalogue, err := fetch.Catalogue()
	require.NoError(t, err)
	var paths []string
	for _, source := range catalogue {
		for _, file := range source.Files {
			paths = append(paths, reference.Path(t, reference.Fetched(file.Name)))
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
	assert.Contains(t, table.String(), "| All | 10% |")
	for printed := range strings.SplitSeq(table.String(), "\n\n") {
		assert.Contains(t, string(page), printed)
	}

	assert.Empty(t, model.Seen(), "every transcript has a fold that has not seen it")
}

func TestAForkHasTheOwnerOfItsOriginal(t *testing.T) {
	owners, err := publicOwners()
	require.NoError(t, err)
	assert.Equal(t, "Entire", owners["entireio-01.jsonl.zst"])
	assert.Equal(t, "Entire", owners["runchr-org-01.jsonl.zst"])
}

// Each owner's examples have a feature of their own. A model that has not seen an owner has learned nothing from that feature.
func TestAFoldHasNotSeenTheOwnersThatItHoldsOut(t *testing.T) {
	var samples []sample
	for i := range 14 {
		owner := i % 7
		s := sample{id: fmt.Sprint("t", i), owner: fmt.Sprint(owner)}
		for range 100 {
			needed := &foresight.Example{Needed: true, Weight: 1}
			needed.Features[owner] = 1
			s.examples.Names = append(s.examples.Names, needed, &foresight.Example{Weight: 1})
		}
		samples = append(samples, s)
	}
	model, err := train(samples, 1)
	require.NoError(t, err)
	require.Len(t, model.Folds, mostFolds)
	for i, s := range samples {
		own := &s.examples.Names[0].Features
		assert.Same(t, model.For(samples[i%7].id), model.For(s.id))
		assert.Greater(t, model.Names.Chance(own), float32(0.5))
		assert.Less(t, model.For(s.id).Names.Chance(own), float32(0.2))
	}

	model, err = train([]sample{samples[0], samples[7]}, 1)
	require.NoError(t, err)
	assert.Equal(t, []string{"t0", "t7"}, model.Seen(), "one owner cannot be held out")
}
