package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/reference"
)

// It was trained on no synthetic transcript.
func TestForesightLiesBetweenTheFreeRulesAndItsOracle(t *testing.T) {
	args := []string{"run"}
	for _, name := range []string{"foresight", "block-oracle", "recency", "inputs-first", "head-tail", "random"} {
		args = append(args, "--strategy", name+":budget=10%")
	}
	s := summary(t, args...)
	ours := s.Rows[0]
	assert.Zero(t, s.Corpus.TrainedOn)
	assert.Greater(t, *s.Rows[1].RecallAtRisk, *ours.RecallAtRisk)
	for _, rule := range s.Rows[2:] {
		assert.Greater(t, *ours.RecallAtRisk, *rule.RecallAtRisk+0.1, rule.Strategy)
		assert.GreaterOrEqual(t, *ours.RecallPlanted, *rule.RecallPlanted, rule.Strategy)
	}
}

func TestAPublicTranscriptIsMeasuredHeldOut(t *testing.T) {
	log := reference.Path(t, "corpus/claude-code/cc-10.jsonl.gz")
	unfolded := *foresight.Default()
	unfolded.Folds = nil
	data, err := json.Marshal(unfolded)
	require.NoError(t, err)
	weights := filepath.Join(t.TempDir(), "weights.json")
	require.NoError(t, os.WriteFile(weights, data, 0o666))

	text := output(t, "run", log, "--strategy", "foresight:weights="+weights, "--by", "transcript")
	assert.Contains(t, text, "trained on the same kind of label that scores it, and on 1 of these")
	assert.Contains(t, text, "cc-10.jsonl.gz (trained on)")

	s := summary(t, "run", log, "--strategy", "foresight:budget=10%")
	assert.Zero(t, s.Corpus.TrainedOn)
	assert.NotEqual(t, summary(t, "run", log, "--strategy", "foresight:budget=10%,weights="+weights).Rows[0].TokensKept, s.Rows[0].TokensKept)
}
