package prune_test

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// A vector is a case whose expected values came from the plugin's own code.
type vector struct {
	Engine   string                    `json:"engine"`
	Options  map[string]jsontext.Value `json:"options"`
	Messages []transcript.Message      `json:"messages"`
	Answers  map[string]jsontext.Value `json:"answers"`
	Now      string                    `json:"now"`
	Suffix   string                    `json:"folderSuffix"`
	Host     jsontext.Value            `json:"hostMessages"`
	Expected struct {
		Drawer         []prune.DrawerFile `json:"drawer"`
		Summary        jstext.String      `json:"summary"`
		Declined       bool               `json:"declined"`
		Requests       []string           `json:"requests"`
		Decisions      []prune.Decision   `json:"decisions"`
		Stats          prune.Stats        `json:"stats"`
		ReductionRatio float64            `json:"reductionRatio"`
		Messages       jstext.JSON        `json:"messages"`
		Error          string             `json:"error"`
	} `json:"expected"`
}

func TestVectors(t *testing.T) {
	var index []struct {
		File string `json:"file"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "vectors/engine/index.json"), &index))

	ran := map[string]int{}
	for _, entry := range index {
		folder, _, _ := strings.Cut(entry.File, "/")
		ran[folder]++
		t.Run(entry.File, func(t *testing.T) {
			var v vector
			require.NoError(t, json.Unmarshal(reference.Read(t, "vectors/engine/"+entry.File), &v, transcript.JSONOptions))
			v.check(t)
		})
	}
	assert.Equal(t, map[string]int{"fast-jev": 39, "marker": 3, "plus": 8, "plus-2q": 8, "opencode": 4}, ran)
}

// options returns the defaults of the vector's plugin, with that plugin's own wording.
func (v *vector) options(t *testing.T) engine.Options {
	opts := engine.Variant(strings.Replace(v.Engine, "marker", "fast-jev", 1)).Options()
	for _, name := range []string{"fast-jev", "proposals", strings.TrimSuffix(string(opts.Variant), "-2q")} {
		var err error
		opts.Wording, err = opts.Wording.With(reference.Read(t, "vectors/engine/wording-"+name+".json"))
		require.NoError(t, err)
	}
	opts.Marker, opts.DrawerFolder = v.Engine == "marker", strings.Trim(strings.NewReplacer(":", "-", ".", "-").Replace(v.Now)+"-"+v.Suffix, "-")
	return opts
}

func (v *vector) check(t *testing.T) {
	opts := v.options(t)
	if v.Host != nil {
		file, err := corpus.Read(bytes.NewReader(v.Host), "host")
		require.NoError(t, err)
		assert.Equal(t, marshal(t, v.Messages), marshal(t, file.Stretches[0].Messages))
	}
	for name, value := range v.Options {
		switch name {
		case "goal":
			opts.Goal = jstext.Unquote(value)
		case "drawerDir":
			opts.DrawerDir = jstext.Unquote(value)
		default:
			require.True(t, opts.Set(name, number(value)), name)
		}
	}
	var mu sync.Mutex
	sent := []string{}
	asker := jev.AskerFunc(func(_ context.Context, request *jev.Request) (*jev.Reply, error) {
		mu.Lock()
		defer mu.Unlock()
		sent = append(sent, jevjson.Request(request))
		reply := &jev.Reply{Answers: map[string]float64{}}
		for _, q := range request.Questions {
			if value, given := v.Answers[q.Key]; given {
				reply.Answers[q.Key] = number(value)
			}
		}
		return reply, nil
	})

	result, err := prune.Compact(t.Context(), v.Messages, asker, opts)

	// Requests go out at once, so their order is checked on the plan.
	assert.Equal(t, slices.Sorted(slices.Values(v.Expected.Requests)), slices.Sorted(slices.Values(sent)))
	if v.Expected.Error != "" {
		require.EqualError(t, err, v.Expected.Error)
		return
	}
	require.NoError(t, err)
	plan, err := prune.Prepare(v.Messages, opts.AskOptions)
	require.NoError(t, err)
	for i, request := range plan.Requests {
		assert.Equal(t, v.Expected.Requests[i], jevjson.Request(request))
	}
	assert.Equal(t, v.Expected.Decisions, result.Decisions)
	assert.Equal(t, v.Expected.Stats, result.Stats)
	assert.Equal(t, v.Expected.ReductionRatio, result.Stats.ReductionRatio()) // It must be exact.
	assert.Equal(t, string(v.Expected.Messages), marshal(t, result.Messages))
	assert.Equal(t, append([]prune.DrawerFile(nil), v.Expected.Drawer...), result.Drawer(&opts))
	if opts.Variant == engine.OpenCode {
		assert.Equal(t, string(v.Expected.Summary), result.Render(opts.Wording))
		assert.Equal(t, v.Expected.Declined, result.Fallback)
	}
}

func marshal(t *testing.T, messages []transcript.Message) string {
	data, err := json.Marshal(messages, transcript.JSONOptions)
	require.NoError(t, err)
	return string(data)
}

// number reads a JSON value as a number, and anything else as NaN.
func number(value jsontext.Value) float64 {
	var x float64
	if json.Unmarshal(value, &x) != nil {
		return math.NaN()
	}
	return x
}
