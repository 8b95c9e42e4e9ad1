package jstext_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/reference"
)

func stringify(t *testing.T, source string) string {
	t.Helper()
	var value jstext.JSON
	require.NoError(t, json.Unmarshal([]byte(source), &value, jstext.Lenient))
	return string(value)
}

func TestStringifyVectors(t *testing.T) {
	var vectors []struct {
		Source string `json:"source"`
		Output string `json:"output"`
		Units  int    `json:"units"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "vectors/engine/stringify.json"), &vectors))
	require.Len(t, vectors, 18)
	for _, v := range vectors {
		got := stringify(t, v.Source)
		assert.Equal(t, v.Output, got)
		assert.Equal(t, v.Units, jstext.Len(got), v.Source)
	}
}

func TestStringify(t *testing.T) {
	for source, want := range map[string]string{
		`{"z": 1, "7": 2, "z": [3.0, -0], "3": null}`: `{"3":null,"7":2,"z":[3,0]}`,
		`[2e21, 5e-8, 1e999, 0.5]`:                    `[2e+21,5e-8,null,0.5]`,
		`"\u0041\/\u0007\ud801 \ud801\udc37"`:         `"A/\u0007\ud801 𐐷"`,
		`"a\\u0041"`:                                  `"a\\u0041"`,
		"\"bad \xff\"":                                "\"bad \uFFFD\"",
	} {
		assert.Equal(t, want, stringify(t, source))
	}
}

// units is the oracle: s as JavaScript holds it.
func units(s string) []uint16 {
	out := []uint16{}
	for s != "" {
		r, size := jstext.DecodeRune(s)
		if utf16.IsSurrogate(r) {
			out = append(out, uint16(r))
		} else {
			out = utf16.AppendRune(out, r)
		}
		s = s[size:]
	}
	return out
}

func TestCutsCountUnits(t *testing.T) {
	parts := rapid.SampledFrom([]string{"a", "plain ascii text", "é", "語", "한", "🙂", "\n", `"\`, "\x01"})
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		all := units(s)
		n := rapid.IntRange(0, len(all)+2).Draw(t, "n")
		head, tail := jstext.First(s, n), jstext.Last(s, n)
		n = min(n, len(all))

		assert.Equal(t, len(all), jstext.Len(s))
		assert.Equal(t, all[:n], units(head))
		assert.Equal(t, all[len(all)-n:], units(tail))
		assert.Equal(t, n, jstext.Len(head))
		assert.Equal(t, head, jstext.Unquote([]byte(jstext.Quote(head))))
	})
}

func TestIsBlank(t *testing.T) {
	assert.True(t, jstext.IsBlank(" \n\u00a0\ufeff\u2003"))
	assert.False(t, jstext.IsBlank("\u0085"))
}

func TestStrings(t *testing.T) {
	var got []string
	for value := range jstext.Strings(`{"a":"x\ny","n":1,"list":["p",{"b":"q"}],"cut":"`) {
		got = append(got, value.Key+"="+value.Text)
	}
	assert.Equal(t, []string{"a=x\ny", "list=p", "b=q"}, got)
}

func TestReplace(t *testing.T) {
	const text = `{"a":"x","n":1,"b":["y","x"]}`
	got := jstext.Replace(text, slices.Collect(jstext.Strings(text)), func(s string) string { return strings.ReplaceAll(s, "x", "\n") })
	assert.JSONEq(t, `{"a":"\n","n":1,"b":["y","\n"]}`, got)
}

func TestCountingSurrogates(t *testing.T) {
	half := jstext.First("🙂", 1)
	assert.Equal(t, 1, jstext.LoneSurrogates("한🙂"+half))
	assert.Equal(t, 1, jstext.EscapedSurrogates(jstext.Quote(`cloud \ud83d `+half)))
}

func TestAnOptionalEscapeIsRewrittenWhereverItStands(t *testing.T) {
	for before := range 20 {
		for after := range 10 {
			around := func(middle string) string {
				return `"` + strings.Repeat("a", before) + middle + strings.Repeat("z", after) + `"`
			}
			for escape, want := range map[string]string{`\u0041`: "A", `\/`: "/", `\\u`: `\\u`, `\\/`: `\\/`} {
				require.Equal(t, around(want), stringify(t, around(escape)))
			}
		}
	}
}
