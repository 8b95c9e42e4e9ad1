package report

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A field is one cell of a CSV record with the name of its column.
type field struct{ name, value string }

// records makes CSV records of lines that all have the same columns.
func records(lines [][]field) [][]string {
	if len(lines) == 0 {
		return nil
	}
	out := make([][]string, len(lines)+1)
	for i, line := range lines {
		for _, f := range line {
			if i == 0 {
				out[0] = append(out[0], f.name)
			}
			out[i+1] = append(out[i+1], f.value)
		}
	}
	return out
}

// pairFields returns two columns, which are empty if pair is nil.
func pairFields(first, second string, pair *[2]float64) []field {
	if pair == nil {
		return []field{{first, ""}, {second, ""}}
	}
	return []field{{first, csvNumber(&pair[0])}, {second, csvNumber(&pair[1])}}
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(text string) string {
	text = Escape(text)
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); strings.ContainsRune("=+-@", first) {
		return "'" + text
	}
	return text
}

func csvNumber(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'f', -1, 64)
}
