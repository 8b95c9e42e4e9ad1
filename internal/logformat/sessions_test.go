package logformat_test

import (
	"path"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/textfile"
)

// The manifest counts every record on every branch. Three rules leave out calls that the model was not sent again.
var callRules = []string{logformat.AbandonedCalls, logformat.UnsentCalls, "subagent calls"}

func TestLongSessionsAgreeWithTheirManifest(t *testing.T) {
	var manifest struct {
		Files []struct {
			File        string `json:"file"`
			Format      string `json:"format"`
			ToolCalls   int    `json:"tool_calls"`
			Compactions int    `json:"compactions"`
		} `json:"files"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "sessions/manifest.json"), &manifest))
	require.Len(t, manifest.Files, 189)
	for _, want := range manifest.Files {
		t.Run(path.Base(want.File), func(t *testing.T) {
			t.Parallel()
			file := read(t, string(reference.Read(t, "sessions/"+want.File)))
			assert.Equal(t, want.Format, file.Format)
			assert.Zero(t, file.BadLines)
			assert.Empty(t, file.Unknown())
			require.Len(t, file.Sessions(), 1)
			calls := file.ToolCalls()
			for _, rule := range callRules {
				if n := file.LeftOut[rule]; n > 0 {
					t.Logf("%d of %d: %s", n, want.ToolCalls, rule)
					calls += n
				}
			}
			assert.Equal(t, want.ToolCalls, calls)
			assert.Equal(t, want.Compactions, file.Compactions())
			// The sizes must bear out each rewind and compaction. A log may still lack its start, or a clearing.
			for _, doubt := range doubts(file) {
				assert.Regexp(t, "the request fell|starts in the middle", doubt)
			}
		})
	}
}

// Under another name a late API error reads as a rewind, as any record that points far back does.
func TestTheSizesCatchAFalseRewindInRealLogs(t *testing.T) {
	for _, number := range []string{"01", "02", "03", "04", "05", "08"} {
		data, err := textfile.Read(reference.Path(t, "sessions/theurgicduke771/theurgicduke771-"+number+".jsonl.zst"))
		require.NoError(t, err)
		right := read(t, string(data))
		assert.Zero(t, right.LeftOut[logformat.Abandoned], number)
		assert.Empty(t, doubts(right), number)

		misread := read(t, strings.ReplaceAll(string(data), `"subtype":"api_error"`, `"subtype":"other"`))
		assert.Less(t, misread.ToolCalls(), right.ToolCalls(), number)
		assert.Contains(t, strings.Join(doubts(misread), "\n"), "the log seems to rewind here", number)
	}
}
