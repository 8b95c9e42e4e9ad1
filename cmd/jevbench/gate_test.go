package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/gate"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/transcript"
)

// plugin is an outside strategy, with the fault that the environment names.
func plugin() {
	opts, fault := engine.DefaultOptions(), os.Getenv("PLUGIN_FAULT")
	opts.KeepThreshold, opts.Marker = 0.25, fault != "marker removed"
	switch fault {
	case "threshold moved":
		opts.KeepThreshold = 0.26
	case "head shortened":
		opts.TruncateHeadChars = 250
	}
	endpoint, err := systemone.NewEndpoint("", "", os.Getenv)
	if err != nil {
		log.Fatal(err)
	}
	client, err := systemone.NewClient(endpoint, time.Minute, 1000)
	for input := bufio.NewReader(os.Stdin); err == nil; {
		var past struct {
			Messages []transcript.Message `json:"messages"`
		}
		line, _ := input.ReadBytes('\n')
		if json.Unmarshal(line, &past, transcript.JSONOptions) != nil {
			return
		}
		var result *prune.Result
		if result, err = prune.Compact(context.Background(), past.Messages, client, opts); err != nil {
			break
		}
		switch past.Messages = result.Messages; fault {
		case "everything deleted":
			past.Messages = past.Messages[:0]
		case "prose altered":
			past.Messages[0].Text = strings.ToUpper(past.Messages[0].Text[:1]) + "." + past.Messages[0].Text[2:]
		}
		err = json.MarshalWrite(os.Stdout, past, transcript.JSONOptions)
		fmt.Println()
	}
	log.Fatal(err)
}

func gateResult(t *testing.T, args ...string) (int, *gate.Result) {
	t.Helper()
	var stdout, stderr strings.Builder
	var result gate.Result
	t.Setenv("TMPDIR", t.TempDir()) // A gate that fails keeps its run there.
	code := execute(t.Context(), append([]string{"gate", "--format", "json"}, args...), nil, &stdout, &stderr)
	require.NoError(t, json.Unmarshal([]byte(stdout.String()), &result), stderr.String())
	return code, &result
}

func TestTheGateCatchesFaultsInAnOutsideStrategy(t *testing.T) {
	const strategy = "--strategy=exec:cmd=plugin"
	t.Chdir(t.TempDir())
	synthesise(t, "2")
	output(t, "run", "logs", strategy, "--max-cuts", "1", "--out", "runs/base")

	for fault, metric := range map[string]string{
		"threshold moved": "reduction_tokens", "marker removed": "unmarked_drop", "head shortened": "reduction_chars",
		"everything deleted": "recall", "prose altered": "changed_prose",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Setenv("PLUGIN_FAULT", fault)
			code, result := gateResult(t, "runs/base", strategy)
			assert.Equal(t, exitGateFailed, code)
			breaches := map[string]gate.Breach{}
			for _, breach := range result.Breaches {
				breaches[breach.Metric] = breach
			}
			require.Contains(t, breaches, metric)
			explain, err := child.Split(breaches[metric].Explain)
			require.NoError(t, err)
			assert.Contains(t, output(t, explain[1:]...), breaches[metric].Transcript)
		})
	}

	base, err := filepath.Abs("runs/base")
	require.NoError(t, err)
	for i := range 50 {
		if i == 25 {
			t.Chdir(t.TempDir())
		}
		code, result := gateResult(t, base, strategy, fmt.Sprint("--exact=", i%2 == 0))
		require.Equal(t, exitDone, code, result.Breaches)
	}
}

func TestShardsAddUpToTheWholeRun(t *testing.T) {
	newService(t, noisyJev())
	synthesise(t, "5")
	// A fork repeats the history of a file that another shard may have.
	var forked struct {
		Messages []transcript.Message `json:"messages"`
	}
	data, err := os.ReadFile("logs/synth-01.json")
	require.NoError(t, cmp.Or(err, json.Unmarshal(data, &forked, transcript.JSONOptions)))
	for i := range 3 {
		writeMessages(t, forked.Messages[:len(forked.Messages)-2*i-2])
		require.NoError(t, os.Rename("s.json", fmt.Sprintf("logs/fork-%d.json", i)))
	}
	output(t, "run", "logs", "--strategy", "fast-jev", "--asker", "live", "--record", "r.jsonl")

	args := []string{"run", "logs", "--asker", "replay:r.jsonl", "--strategy", "fast-jev", "--strategy", "random", "--out"}
	assert.Positive(t, summary(t, append(args, "whole")...).Corpus.RepeatedCases)
	for _, n := range []int{1, 3, 9} {
		joined := fmt.Sprint("joined-", n)
		join := []string{"report", "--out", joined}
		for i := n; i > 0; i-- {
			join = append(join, fmt.Sprintf("shard-%d-%d", i, n))
			output(t, append(args, join[len(join)-1], "--shard", fmt.Sprintf("%d/%d", i, n))...)
		}
		output(t, join...)
		for _, name := range []string{"manifest.json", "transcripts.jsonl", "cases.jsonl", "records.jsonl"} {
			whole, wholeErr := os.ReadFile(filepath.Join("whole", name))
			parts, partsErr := os.ReadFile(filepath.Join(joined, name))
			require.NoError(t, cmp.Or(wholeErr, partsErr))
			assert.Equal(t, string(whole), string(parts), "%s of %d shards", name, n)
		}
	}
}
