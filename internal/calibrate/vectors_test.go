package calibrate

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/reference"
)

type expectedQuality struct {
	Min, Median, Max, Mean, AUC, Brier float64

	SD   float64 `json:"sd_population"`
	ECE  float64 `json:"ece_10_bins"`
	Bins []Bin
}

func (want *expectedQuality) check(t *testing.T, got *Quality) {
	assert.InDeltaSlice(t, []float64{want.Min, want.Median, want.Max, want.Mean, want.SD, want.AUC, want.Brier, want.ECE},
		[]float64{got.Min, got.Median, got.Max, got.Mean, got.SD, *got.AUC, got.Brier, got.ECE}, 1e-6)
	require.Len(t, got.Bins, len(want.Bins))
	for i, bin := range got.Bins {
		assert.InDelta(t, want.Bins[i].MeanScore, bin.MeanScore, 1e-6)
		bin.MeanScore = want.Bins[i].MeanScore
		assert.Equal(t, want.Bins[i], bin)
	}
}

func readVector[T any](t *testing.T, name string, into *T) {
	require.NoError(t, json.Unmarshal(reference.Read(t, "vectors/jev/"+name), into, json.MatchCaseInsensitiveNames(true)))
}

func TestRealScores(t *testing.T) {
	var want struct {
		KeepResult, KeepCall expectedQuality
		Baselines            map[string]float64
		Sweep                [][6]float64
	}
	readVector(t, "real-calls.expected.json", &want)
	set, err := ReadScores(reference.Path(t, "vectors/jev/real-calls.csv"), engine.DefaultOptions())
	require.NoError(t, err)
	r, err := Calibrate(set, DefaultMaxMiss)
	require.NoError(t, err)

	want.KeepResult.check(t, &r.KeepResult)
	want.KeepCall.check(t, &r.KeepCall)
	assert.InDelta(t, want.Baselines["brier_constant_base_rate"], r.KeepResult.BaseBrier, 1e-6)
	for name, key := range map[string]string{
		"newer call": "auc_later_call_number", "shorter result": "auc_shorter_result", "not a file tool": "auc_tool_not_read_write_edit_grep",
	} {
		at := slices.IndexFunc(r.KeepResult.Free, func(f FreeRanking) bool { return f.Name == name })
		assert.InDelta(t, want.Baselines[key], *r.KeepResult.Free[at].AUC, 1e-6, name)
	}
	require.NotEmpty(t, want.Sweep)
	for _, row := range want.Sweep {
		p := r.Shared[levelOf(row[0])]
		assert.Equal(t, row, [6]float64{p.Result, float64(p.Kept), float64(p.Cut), float64(p.Deleted), float64(p.NeededKept), float64(p.CharsKeptWhole)})
	}
	// The published interval is a bootstrap over sessions.
	assert.InDeltaSlice(t, []float64{0.516, 0.625}, r.KeepResult.Interval[:], 0.015)
	assert.Equal(t, []prune.Action{prune.Keep}, r.NeverChosen)
	assert.Nil(t, r.Recommendation)
	assert.Contains(t, r.Reason, "does not beat the free rules")
}

func TestPublishedReliabilityTables(t *testing.T) {
	var file struct {
		Sets []struct {
			PublishedECE float64
			Rows         [][4]float64
		}
	}
	readVector(t, "reliability-bins.json", &file)
	require.Len(t, file.Sets, 3)
	for _, table := range file.Sets {
		var calls []Call
		for _, bin := range table.Rows {
			for i := range int(bin[1]) {
				calls = append(calls, Call{Score: prune.Score{KeepResult: bin[3]}, ResultNeeded: i < int(bin[2])})
			}
		}
		r, err := Calibrate(&Set{Transcripts: []Transcript{{Cases: []Case{labelled(calls)}}}}, DefaultMaxMiss)
		require.NoError(t, err)
		assert.InDelta(t, table.PublishedECE, r.KeepResult.ECE, 0.001)
		for _, bin := range r.KeepResult.Bins {
			assert.Equal(t, table.Rows[bin.Bin][1:3], []float64{float64(bin.Calls), float64(bin.Needed)})
		}
	}
}
