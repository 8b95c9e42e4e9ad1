package logformat

import (
	"bytes"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

// fields are the names of an object's members, each with its value if that is a string.
type fields map[string]string

func (f fields) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { _, found := f[name]; return !found })
}

// fieldsOf reads the object that text starts with, as far as that can be read.
func fieldsOf(text []byte) fields {
	found, dec := fields{}, jsontext.NewDecoder(bytes.NewBuffer(text), jstext.Lenient)
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '{' {
		return found
	}
	for dec.PeekKind() == '"' {
		token, _ := dec.ReadToken() // If it fails, so does the next.
		name := token.String()
		value, err := dec.ReadValue()
		if found[name] = ""; err != nil {
			break
		}
		if value.Kind() == '"' {
			found[name] = jstext.Unquote(value)
		}
	}
	return found
}

// firstRecords yields the fields of each object that starts a line of head. A log
// may open with one damaged line; a text with more merely quotes one.
func firstRecords(head []byte) iter.Seq[fields] {
	return func(yield func(fields) bool) {
		const most = 50
		for records, others := 0, 0; len(head) > 0 && records < most && (records > 0 || others < 2); {
			line, rest, _ := bytes.Cut(head, []byte("\n"))
			if head[0] == '{' {
				if records++; !yield(fieldsOf(head)) {
					return
				}
			} else if len(bytes.TrimSpace(line)) > 0 {
				others++
			}
			head = rest
		}
	}
}
