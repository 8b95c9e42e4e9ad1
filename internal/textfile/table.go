package textfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Row is one record of a table.
type Row struct{ columns, values []string }

// Get returns a column's value without the space around it, or "" if it has none.
func (r Row) Get(column string) string {
	if i := slices.Index(r.columns, column); i >= 0 {
		return strings.TrimSpace(r.values[i])
	}
	return ""
}

// EachRow visits the rows of a file of JSON Lines, or of CSV with commas, semicolons or tabs.
// Columns may be named in any case, with or without underscores. Others are passed over.
func EachRow(path string, required, optional []string, visit func(Row) error) error {
	data, err := Read(path)
	if err != nil {
		return err
	}
	t := table{required: required, known: slices.Concat(required, optional), visit: visit}
	data = []byte(lineEnds.Replace(string(data)))
	read := t.readCSV
	if start := bytes.TrimSpace(data); bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")) {
		read = t.readJSONLines
	}
	if line, err := read(data); err != nil {
		return &LineError{File: path, Line: line, Err: err}
	}
	if t.rows == 0 {
		return fmt.Errorf("%s has no rows", path)
	}
	return nil
}

type table struct {
	required, known []string
	visit           func(Row) error
	rows            int
}

var (
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	nameFillers = strings.NewReplacer("_", "", "-", "", " ", "")
)

// columns returns the known column that each name stands for, or "".
func (t *table) columns(names []string) ([]string, error) {
	columns := make([]string, len(names))
	for i, name := range names {
		name = nameFillers.Replace(strings.TrimSpace(name))
		at := slices.IndexFunc(t.known, func(known string) bool { return strings.EqualFold(nameFillers.Replace(known), name) })
		if at < 0 {
			continue
		}
		if slices.Contains(columns, t.known[at]) {
			return nil, fmt.Errorf("%s is there twice", t.known[at])
		}
		columns[i] = t.known[at]
	}
	for _, name := range t.required {
		if !slices.Contains(columns, name) {
			return nil, fmt.Errorf("%s is missing; this line must name %s", name, strings.Join(t.required, ", "))
		}
	}
	return columns, nil
}

func (t *table) readCSV(data []byte) (line int, err error) {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.FieldsPerRecord = -1
	reader.Comma = delimiter(data)
	reader.TrimLeadingSpace = reader.Comma != '\t'
	var columns []string
	for {
		values, err := reader.Read()
		if failed, ok := errors.AsType[*csv.ParseError](err); ok {
			return failed.StartLine, failed.Err
		}
		if errors.Is(err, io.EOF) {
			return 0, nil
		}
		switch {
		case strings.TrimSpace(strings.Join(values, "")) == "":
		case columns == nil:
			columns, err = t.columns(values)
		case len(values) < len(columns) || strings.TrimSpace(strings.Join(values[len(columns):], "")) != "":
			err = fmt.Errorf("the row has %d fields and the header %d; a value with %q in it needs quotes",
				len(values), len(columns), reader.Comma)
		default:
			t.rows++
			err = t.visit(Row{columns, values})
		}
		if err != nil {
			line, _ = reader.FieldPos(0)
			return line, err
		}
	}
}

// delimiter returns the first one in the file, which is in its header or in an empty row above that.
func delimiter(data []byte) rune {
	data = bytes.TrimSpace(data)
	if at := bytes.IndexAny(data, ",;\t"); at >= 0 {
		return rune(data[at])
	}
	return ','
}

func (t *table) readJSONLines(data []byte) (line int, err error) {
	for text := range bytes.Lines(data) {
		line++
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var object map[string]jsontext.Value
		if err := json.Unmarshal(text, &object, jsontext.AllowInvalidUTF8(true)); err != nil {
			return line, fmt.Errorf("want one object on each line: %w", Describe(err))
		}
		var row Row
		var names []string
		for name, value := range object {
			text := string(value)
			if kind := value.Kind(); kind == '"' || kind == 'n' {
				_ = json.Unmarshal(value, &text, jsontext.AllowInvalidUTF8(true)) // It has been read once.
			}
			names = append(names, name)
			row.values = append(row.values, text)
		}
		row.columns, err = t.columns(names)
		if err == nil {
			t.rows++
			err = t.visit(row)
		}
		if err != nil {
			return line, err
		}
	}
	return 0, nil
}
