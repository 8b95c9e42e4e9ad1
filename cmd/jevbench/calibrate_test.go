package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/calibrate"
)

func calibration(t *testing.T, args ...string) *calibrate.Report {
	t.Helper()
	return decoded[*calibrate.Report](t, append([]string{"calibrate"}, args...)...)
}

func TestTheSweepAgreesWithTheEngine(t *testing.T) {
	for _, asker := range []string{"sim", "oracle"} {
		r := calibration(t, "--asker", asker)
		assert.True(t, r.Origin.Demonstration)
		assert.Equal(t, asker == "oracle", r.Recommendation != nil, r.Reason)
		args := []string{"run", "--asker", asker}
		for _, p := range r.Frontier {
			args = append(args, "--strategy", fmt.Sprintf("fast-jev:keepThreshold=%g,keepCallThreshold=%g", p.Result, p.Call))
		}
		for i, row := range summary(t, args...).Rows {
			assert.InDelta(t, *row.ReductionChars, r.Frontier[i].Reduction, 1e-9)
			assert.InDelta(t, 1-*row.RecallAtRisk, *r.Frontier[i].Miss, 1e-9)
			assert.InDelta(t, float64(row.Outcomes["fallback"])/float64(row.Cases), *r.Frontier[i].Fallback, 1e-9)
		}
	}
}

func TestAnOutsidePluginIsCalibratedByWhatItAsks(t *testing.T) {
	t.Chdir(t.TempDir())
	synthesise(t, "2")
	ours, theirs := calibration(t, "logs"), calibration(t, "logs", "--strategy", "exec:cmd=plugin")
	assert.Equal(t, ours.KeepResult, theirs.KeepResult)
	assert.Contains(t, theirs.Reason, "too few")
}

func TestScoreFilesAsPeopleSaveThem(t *testing.T) {
	t.Chdir(t.TempDir())
	const clean = "transcript,tool,result_chars,needed,keep_call,keep_result\na,Read,900,1,0.5,0.25\na,Bash,40,0,0.3,0.1\nb,Bash,7000,0,0.29,1\n"
	try := func(text string) (int, string) {
		require.NoError(t, os.WriteFile("s", []byte(text), 0o600))
		return attempt(t, "calibrate", "--scores", "s", "--format", "json")
	}
	_, want := try(clean)
	assert.Contains(t, want, `"auc": 0.5`)
	for _, text := range []string{
		strings.NewReplacer(",", ";", ".", ",").Replace(clean), "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, ",", "\t"),
		strings.NewReplacer("transcript", "Transcript", "keep_call", "Keep Call", ",1,", ",TRUE,", "0.29", "29%").Replace(clean),
		",,,,,\n" + strings.ReplaceAll(clean, "\n", "\n\n,,,,,\n"),
		`{"transcript":"a","tool":"Read","result_chars":900,"needed":true,"keepCall":0.5,"keepResult":0.25,"note":{}}` + "\n" +
			`{"transcript":"b","tool":"Bash","result_chars":7000.0,"needed":0,"keep_call":"0.29","keep_result":1}` + "\n" +
			`{"transcript":"a","tool":"Bash","result_chars":40,"needed":false,"keep_call":0.3,"keep_result":0.1}`,
	} {
		_, got := try(text)
		assert.Equal(t, want, got, text)
	}
	for change, message := range map[[2]string]string{
		{"0.25", "0,25"}: "s:2: the row has 7 fields", {"0.25", "25"}: `s:2: keep_result is "25"`, {"7000", "7.000"}: `s:4: result_chars is "7.000"`,
		{"a,Bash", "A,Bash"}: `s:3: transcript "A" is spelt "a" above`,
		{"0.1\n", "\n"}:      "s:3: keep_result is empty", {"needed", "label"}: "s:1: needed is missing", {"40", ""}: "s:3: result_chars is empty in some",
	} {
		code, printed := try(strings.Replace(clean, change[0], change[1], 1))
		assert.Equal(t, exitCouldNot, code)
		assert.Contains(t, printed, message)
	}
}
