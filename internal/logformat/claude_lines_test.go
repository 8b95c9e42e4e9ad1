package logformat

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/jstext"
)

type skimmed struct {
	A jsontext.Value `json:"a"`
	B struct {
		C int `json:"c"`
	} `json:"b"`
}

var skimmedMembers = map[string]bool{"a": true, "b": true}

func TestSkim(t *testing.T) {
	for text, want := range map[string]string{
		`{"x":{"a":"}\"\\"},"a":[1,"]"],"y":"z"}`: `{"a":[1,"]"]}`,
		`{ "x": [], "b": {"x":null}, "b": { }}`:   `{"b": {"x":null},"b": { }}`,
		`{"x":"only"}`:                            `{}`,
	} {
		assert.Equal(t, want, string(skim(new(bytes.Buffer), []byte(text), skimmedMembers)), text)
	}
}

func TestSkimLeavesFaultsToTheDecoder(t *testing.T) {
	for _, text := range []string{
		`{"x":nul,"a":1}`, `{"x":["cut short"`, `{"x":{"cut":"short"}`, `{"x":"y" "a":1}`, `{"x":"y",}`, `{"x":[1]junk,"a":1}`,
		`{"x":}`, `{"x":"y"}{"x":"y"}`, `{"x":"y"} next`, `{"x}`, `{}`,
	} {
		assert.Equal(t, text, string(skim(new(bytes.Buffer), []byte(text), skimmedMembers)))
	}
}

func FuzzSkimChangesNoValidRecord(f *testing.F) {
	f.Add(`{"x":{"a":"}\"\\"},"a":[1,"]"],"y":null}`)
	f.Add(`{"b":{"x":true,"c":1},"a":2}`)
	f.Add(`{"\u0061":"escaped name"}`)
	f.Fuzz(func(t *testing.T, text string) {
		object := skim(new(bytes.Buffer), []byte(text), skimmedMembers)
		var want, got skimmed
		if json.Unmarshal([]byte(text), &want, jstext.Lenient) == nil {
			require.NoError(t, json.Unmarshal(object, &got, jstext.Lenient))
			assert.Equal(t, want, got)
		}
	})
}
