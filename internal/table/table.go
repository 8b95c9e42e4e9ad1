// Package table writes tables and charts as text, Markdown, HTML and CSV, and any value as JSON. It knows no metric.
package table

import (
	"encoding/csv"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/transcript"
)

// A Format is a way to show results.
type Format string

// The formats. Text, Markdown and HTML are for people. CSV has figures unrounded, and JSON has everything.
const (
	Text     Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
	HTML     Format = "html"
)

// Formats lists the formats.
var Formats = []Format{Text, Markdown, CSV, JSON, HTML}

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	if !slices.Contains(Formats, Format(name)) {
		return "", suggest.Unknown("format", Format(name), Formats)
	}
	return Format(name), nil
}

// A Section is a titled table with notes below it. Any part may be missing.
type Section struct {
	Title string
	// Header cells may have two lines. Labels is the number of columns that are set to the left.
	Header []string
	Labels int
	Rows   [][]string
	// Repeated, if set, lets text split a table that is too wide. It is the number of columns that start every part.
	Repeated int
	Notes    []string
	// Code is lines to copy, which are never wrapped.
	Code []string
	// Entries come last. Each is a line with the lines that belong under it.
	Entries [][]string
	// Charts and sliders come first, in HTML alone.
	charts  []Chart
	Sliders *Sliders
}

// AddRow appends a line to the table.
func (s *Section) AddRow(cells ...string) { s.Rows = append(s.Rows, cells) }

// With returns the section with those of charts that have anything to show.
func (s Section) With(charts ...Chart) Section {
	s.charts = list.Filter(charts, func(c Chart) bool { return len(c.Series) > 0 })
	return s
}

// isShown reports whether the section has content, or is meant as a title alone.
func (s Section) isShown() bool {
	return len(s.Rows)+len(s.Notes)+len(s.Entries)+len(s.Code) > 0 || s.Sliders != nil || s.Title != "" && s.Header == nil
}

// Write shows a value in a format, which decides whether sections or records is called. The first record is the header.
func Write[T any](w io.Writer, format Format, value T, sections func(T) []Section, records func(T) [][]string) error {
	switch format {
	case JSON:
		enc := jsontext.NewEncoder(w, transcript.JSONOptions, jsontext.WithIndent("  "))
		return json.MarshalEncode(enc, value, json.Deterministic(true))
	case CSV:
		return csv.NewWriter(w).WriteAll(records(value))
	}
	shown := list.Filter(sections(value), Section.isShown)
	switch format {
	case HTML:
		return writeHTML(w, shown)
	case Markdown:
		return writeMarkdown(w, shown)
	}
	return writeText(w, shown)
}
