package logformat

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

// jsonText is any of the types in which we hold JSON.
type jsonText interface{ ~string | ~[]byte }

// unmarshal accepts all that the hosts' own JSON.parse does.
func unmarshal[JSON jsonText](text JSON, into any) error {
	return json.Unmarshal([]byte(text), into, jstext.Lenient)
}

// fields are the names of an object's members, each with its value if that is a string.
// The members of an object directly inside it have names such as "message.role".
type fields map[string]string

func (f fields) has(names ...string) bool {
	for _, name := range names {
		if _, found := f[name]; !found {
			return false
		}
	}
	return true
}

// fieldsOf reads the object that text starts with, as far as that can be read.
func fieldsOf[JSON jsonText](text JSON) fields {
	found := fields{}
	found.add(jsontext.NewDecoder(bytes.NewBuffer([]byte(text)), jstext.Lenient), "")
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

// stringOrNothing returns the text of a JSON string, and "" for any other value.
func stringOrNothing[JSON jsonText](value JSON) string {
	if len(value) == 0 || value[0] != '"' {
		return ""
	}
	return jstext.Unquote([]byte(value))
}

// unquoted returns the text of a JSON string, and any other value as it is written.
func unquoted(value jstext.JSON) string {
	if strings.HasPrefix(string(value), `"`) {
		return jstext.Unquote([]byte(value))
	}
	return string(value)
}

// skipBlank returns the index of the first byte from at on that is not white space.
func skipBlank(text []byte, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t' || text[at] == '\r' || text[at] == '\n') {
		at++
	}
	return at
}

// valueEnd returns the index after the value at text[at], or len(text). It does not check the syntax.
func valueEnd(text []byte, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return at
			}
			depth--
		case ',':
			if depth == 0 {
				return at
			}
		default:
			continue
		}
		if depth == 0 {
			return at + 1
		}
	}
	return len(text)
}

// stringEnd returns the index after the string that opens at text[at], or len(text).
func stringEnd(text []byte, at int) int {
	for {
		quote := bytes.IndexByte(text[at+1:], '"')
		if quote < 0 {
			return len(text)
		}
		at += 1 + quote
		if !isEscaped(text, at) {
			return at + 1
		}
	}
}

// isEscaped reports whether an odd number of backslashes comes before text[at].
func isEscaped(text []byte, at int) bool {
	start := at
	for start > 0 && text[start-1] == '\\' {
		start--
	}
	return (at-start)%2 == 1
}
