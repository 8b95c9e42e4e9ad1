package logformat

import (
	"bytes"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

// fields are the names of an object's members, each with its value if that is a string.
// The members of an object directly inside it have names such as "message.role".
type fields map[string]string

func (f fields) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { _, found := f[name]; return !found })
}

// fieldsOf reads the object that text starts with, as far as that can be read.
func fieldsOf(text []byte) fields {
	found := fields{}
	found.add(jsontext.NewDecoder(bytes.NewBuffer(text), jstext.Lenient), "")
	return found
}

// add adds the members of the next object, with prefix before their names, and reports whether the object was whole.
func (f fields) add(dec *jsontext.Decoder, prefix string) bool {
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		if err != nil {
			return false
		}
		name := prefix + token.String()
		f[name] = ""
		if prefix == "" && len(name) <= longestParent && dec.PeekKind() == '{' {
			if !f.add(dec, name+".") {
				return false
			}
			continue
		}
		value, err := dec.ReadValue()
		if err != nil {
			return false
		}
		if value.Kind() == '"' {
			f[name] = jstext.Unquote(value)
		}
	}
	_, err := dec.ReadToken()
	return err == nil
}

// longestParent bounds a name that is repeated before those of an object's members.
const longestParent = 32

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

// stringOrNothing returns the text of a JSON string, and "" for any other value.
func stringOrNothing[JSON ~string | ~[]byte](value JSON) string {
	if len(value) == 0 || value[0] != '"' {
		return ""
	}
	return jstext.Unquote([]byte(value))
}
