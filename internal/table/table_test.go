package table

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNamesStayText(t *testing.T) {
	sections := func(name string) []Section { return []Section{{Header: []string{"name"}, Rows: [][]string{{name}}}} }
	records := func(name string) [][]string { return [][]string{{CSVText(name)}} }
	for format, want := range map[Format]string{
		Text:     `=a|<b>[c](d)\x1b[2J\n`,
		Markdown: `=a\|&lt;b>[c\](d)\\x1b[2J\\n`,
		HTML:     `=a|&lt;b&gt;[c](d)\x1b[2J\n`,
		CSV:      `'=a|<b>[c](d)\x1b[2J\n`,
		JSON:     `=a|<b>[c](d)\u001b[2J\n`,
	} {
		var out strings.Builder
		require.NoError(t, Write(&out, format, "=a|<b>[c](d)\x1b[2J\n", sections, records))
		assert.Contains(t, out.String(), want)
	}
}

func TestOnlyAllAndNothingShowAs100And0(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.001: "<1%", 0.5: "50%", 0.999: ">99%", 1: "100%", -0.02: "-2%"} {
		assert.Equal(t, want, Percent(&share))
	}
}

func TestColumnsAreFoundByTheirNamesInJSON(t *testing.T) {
	type Inner struct {
		Share *float64 `json:"share,omitzero"`
	}
	type item struct {
		Inner
		Name   string `json:"name"`
		Change int    `json:"change"`
		Shared bool   `json:"shared"`
	}
	names := []string{"shared", "share", "name", "change"}
	items := []item{{Inner{new(1e-7)}, "=a", -3, true}, {}}
	assert.Equal(t, [][]string{names, {"true", "0.0000001", "'=a", "-3"}, {"false", "", "", "0"}}, RecordsOf(items, names...))
	assert.Equal(t, [][]string{names}, RecordsOf(items[:0], names...))
}
