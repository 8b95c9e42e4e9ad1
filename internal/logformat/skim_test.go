package logformat

import (
	"reflect"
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

var skimmedShape = shapeOf(reflect.TypeFor[skimmed]())

func TestSkim(t *testing.T) {
	for text, want := range map[string]string{
		`{"x":{"a":"}\"\\"},"a":[1,"]"],"y":"z"} next`: `{"a":[1,"]"]}`,
		`{"b":{"x":null,"c":1},"b":{ }}`:               `{"b":{"c":1},"b":{ }}`,
		`{"x":"only"}`:                                 `{}`,
		`{"x":nul,"a":1}`:                              `{"x":nul,"a":1}`,
		`{"x":["cut short"`:                            "",
		`{"x":"y" "a":1}`:                              "",
		`{"x":"y",}`:                                   "",
		`{"x":[1]junk,"a":1}`:                          "",
	} {
		object, length := skimmedShape.skim(nil, []byte(text))
		if want == "" {
			assert.Zero(t, length, text)
		} else {
			assert.Equal(t, want, string(object), text)
		}
	}
}

func FuzzSkimChangesNoValidRecord(f *testing.F) {
	f.Add(`{"x":{"a":"}\"\\"},"a":[1,"]"],"y":null}`)
	f.Add(`{"b":{"x":true,"c":1},"a":2}`)
	f.Add(`{"\u0061":"escaped name"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" {
			return
		}
		object, length := skimmedShape.skim(nil, []byte(text))
		var want, got skimmed
		if length > 0 && json.Unmarshal([]byte(text), &want, jstext.Lenient) == nil {
			require.NoError(t, json.Unmarshal(object, &got, jstext.Lenient))
			assert.Equal(t, want, got)
		}
	})
}
