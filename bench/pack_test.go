package bench_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
)

// Values are drawn by reflection, so a field that is added to a record and not to its codec fails here.
func TestARecordIsUnpackedAsItWasPacked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		record := rapid.Make[bench.Record]().Draw(t, "record")
		record.Grades = recall.Grades(rapid.StringMatching(`[kr-]*`).Draw(t, "grades"))
		record.Readings = recall.Readings(rapid.StringMatching(`[rwa.]*`).Draw(t, "readings"))
		record.Risks = risk.Counts{rapid.SampledFrom(risk.Flags).Draw(t, "flag").Name: rapid.IntMin(1).Draw(t, "faults"), risk.UnusedOutcome.Name: 2}
		var c bench.Case
		c.Put([]bench.Label{{Spec: "other"}, {Spec: "x"}}, "x", &record)
		require.Equal(t, &record, c.Record("x"))
		require.Nil(t, c.Record("other"))
	})
}
