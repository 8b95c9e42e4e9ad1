package stub_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
)

func ask(t *testing.T, asker jev.Asker, session string, about jev.Subject) (keepCall, keepResult float64, latency time.Duration) {
	t.Helper()
	whole := about
	whole.WholeResult = true
	reply, err := asker.Ask(t.Context(), &jev.Request{
		Session: session, Tokens: 20_000, Questions: []jev.Question{{Key: "c", About: about}, {Key: "r", About: whole}},
	})
	require.NoError(t, err)
	return reply.Answers["c"], reply.Answers["r"], reply.Latency
}

// sample asks about n calls, each in a session of its own.
func sample(t *testing.T, asker jev.Asker, n int) (calls, results, milliseconds []float64) {
	for i := range n {
		c, r, latency := ask(t, asker, strconv.Itoa(i), jev.Subject{CallID: "a", Tool: "Bash", ResultChars: 1096})
		calls, results, milliseconds = append(calls, c), append(results, r), append(milliseconds, latency.Seconds()*1000)
	}
	return calls, results, milliseconds
}

func TestSeedFixesAnswers(t *testing.T) {
	for _, asker := range []func(uint64) jev.Asker{stub.Random, stub.Sim} {
		first, _, _ := sample(t, asker(1), 20)
		again, _, _ := sample(t, asker(1), 20)
		other, _, _ := sample(t, asker(2), 20)
		assert.Equal(t, first, again)
		assert.NotEqual(t, first, other)
	}
}

func TestRandomIsUniformAndIndependent(t *testing.T) {
	calls, results, _ := sample(t, stub.Random(1), 5000)
	assert.InDelta(t, 0.5, stat.Mean(results, nil), 0.02)
	assert.InDelta(t, 0.289, stat.StdDev(calls, nil), 0.01)
	assert.InDelta(t, 0, stat.Correlation(calls, results, nil), 0.05)
}

// The expected values are worked out from the model's parameters; 1096 chars is its middle size.
func TestSimFollowsItsModel(t *testing.T) {
	calls, results, latencies := sample(t, stub.Sim(1), 5000)
	assert.InDelta(t, 0.268, stat.Mean(calls, nil), 0.003)
	assert.InDelta(t, 0.140, stat.Mean(results, nil), 0.002)
	assert.InDelta(t, 0.051, stat.StdDev(calls, nil), 0.003)
	assert.InDelta(t, 0.45, stat.Correlation(calls, results, nil), 0.04)
	slices.Sort(latencies)
	assert.InDelta(t, 418, latencies[2500], 8)
}

func TestSimResemblesRealScores(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(reference.Read(t, "vectors/jev/real-calls.csv"))).ReadAll()
	require.NoError(t, err)
	column := func(row []string, name string) string { return row[slices.Index(rows[0], name)] }
	var published, simulated []float64
	for i, row := range rows[1:] {
		chars, err := strconv.Atoi(column(row, "result_chars"))
		require.NoError(t, err)
		score, err := strconv.ParseFloat(column(row, "keep_result"), 64)
		require.NoError(t, err)
		_, drawn, _ := ask(t, stub.Sim(1), column(row, "transcript"), jev.Subject{CallID: strconv.Itoa(i), Tool: column(row, "tool"), ResultChars: chars})
		published, simulated = append(published, score), append(simulated, drawn)
	}
	assert.InDelta(t, stat.Mean(published, nil), stat.Mean(simulated, nil), 0.01)
	assert.InDelta(t, stat.StdDev(published, nil), stat.StdDev(simulated, nil), 0.005)
}

// The 933 published keep-result scores run from 0.05 to 0.27, with a mean of 0.144.
func TestSimDrawsPublishedScoresWithoutMetadata(t *testing.T) {
	var scores []float64
	for i := range 3000 {
		_, score, _ := ask(t, stub.Sim(1), "s", jev.Subject{CallID: fmt.Sprint(i)})
		scores = append(scores, score)
	}
	assert.InDelta(t, 0.144, stat.Mean(scores, nil), 0.002)
	assert.Equal(t, []float64{0.05, 0.27}, []float64{slices.Min(scores), slices.Max(scores)})
}
