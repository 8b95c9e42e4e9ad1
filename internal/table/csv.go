package table

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
)

// A Line is one record of CSV, whose cells carry the names of their columns.
type Line []field

type field struct{ name, value string }

// Text adds a column.
func (l *Line) Text(name, text string) { *l = append(*l, field{name, CSVText(text)}) }

// Number adds a column, which is empty if x is nil.
func (l *Line) Number(name string, x *float64) { *l = append(*l, field{name, CSVNumber(x)}) }

// Count adds a column.
func (l *Line) Count(name string, n int) { *l = append(*l, field{name, strconv.Itoa(n)}) }

// Fields adds a column for each named field of a struct. The names are those that the fields have in JSON.
// It panics if there is no such field.
func (l *Line) Fields(of any, names ...string) {
	value := reflect.ValueOf(of)
	fields := reflect.VisibleFields(value.Type())
	for _, name := range names {
		at := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.HasPrefix(f.Tag.Get("json")+",", name+",") })
		switch field := reflect.Indirect(value.FieldByIndex(fields[at].Index)); field.Kind() {
		case reflect.Invalid: // A nil pointer.
			l.Text(name, "")
		case reflect.Int:
			l.Count(name, int(field.Int()))
		case reflect.Float64:
			l.Number(name, new(field.Float()))
		default:
			l.Text(name, fmt.Sprint(field))
		}
	}
}

// Pair adds two columns, which are empty if pair is nil.
func (l *Line) Pair(first, second string, pair *[2]float64) {
	values := optional.Value(pair)
	var both Line
	both.Number(first, &values[0])
	both.Number(second, &values[1])
	*l = append(*l, both.EmptyIf(pair == nil)...)
}

// EmptyIf returns the line as it is or, if empty is set, its columns without their values.
func (l Line) EmptyIf(empty bool) Line {
	if !empty {
		return l
	}
	return list.Map(l, func(f field) field { return field{name: f.name} })
}

// Records returns the header and the records of lines that all have the same columns.
func Records(lines []Line) (records [][]string) {
	if len(lines) > 0 {
		records = append(records, list.Map(lines[0], func(f field) string { return f.name }))
	}
	return append(records, list.Map(lines, Line.values)...)
}

// RecordsOf returns the header and the records of some structs, whose columns are all [Line.Fields].
func RecordsOf[T any](items []T, names ...string) [][]string {
	return append([][]string{names}, list.Map(items, func(item T) []string {
		var line Line
		line.Fields(item, names...)
		return line.values()
	})...)
}

func (l Line) values() []string { return list.Map(l, func(f field) string { return f.value }) }

// CSVText keeps a spreadsheet from taking text for a formula.
func CSVText(text string) string {
	text = Escape(text)
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); strings.ContainsRune("=+-@", first) {
		return "'" + text
	}
	return text
}

// CSVNumber writes a number unrounded, and nothing for nil.
func CSVNumber(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'f', -1, 64)
}
