package logformat

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
)

// Four fifths of a log are display copies and bookkeeping. Finding where such a
// value ends is five times as fast as decoding it, so a record is skimmed first
// and the decoder gets only the members that we read.

// A shape lists the members of an object that we read. A member that is itself
// read as a plain struct, or a list of them, has a shape of its own; any other is read whole.
type shape []member

type member struct {
	name  string
	shape shape
}

// shapeOf returns the shape that decoding into a type reads, or nil if that is all of a value.
func shapeOf(t reflect.Type) (s shape) {
	switch kind := t.Kind(); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.UnmarshalerFrom]()):
		return nil
	case kind == reflect.Pointer || kind == reflect.Slice:
		return shapeOf(t.Elem())
	case kind != reflect.Struct:
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			s = append(s, member{name, shapeOf(field.Type)})
		}
	}
	return s
}

func (s shape) find(name []byte) *member {
	for i := range s {
		if s[i].name == string(name) {
			return &s[i]
		}
	}
	return nil
}

// skim appends to dst the object, or list of objects, that text starts with, less the members
// that s does not have. It returns that with the value's length in text, or a length of 0 if it is not such a value, whole.
func (s shape) skim(dst, text []byte) (skimmed []byte, length int) {
	if s == nil || len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return dst, 0
	}
	skimmed = dst
	skimmed = append(skimmed, text[0])
	closing := text[0] + '}' - '{' // The square brackets are as far apart.
	for at := skipSpace(text, 1); at < len(text); {
		if closing == '}' {
			skimmed, length = s.skimMember(skimmed, text[at:])
		} else if text[at] != '{' {
			break
		} else if skimmed, length = s.skim(skimmed, text[at:]); length > 0 {
			skimmed = append(skimmed, ',')
		}
		end := skipSpace(text, at+length)
		if length == 0 || end == len(text) || text[end] != ',' && text[end] != closing {
			break
		}
		if at = skipSpace(text, end+1); text[end] == closing {
			return append(bytes.TrimSuffix(skimmed, []byte(",")), closing), end + 1
		}
	}
	return dst, 0
}

// skimMember is skim for a name and its value. What it appends ends in a comma.
func (s shape) skimMember(dst, text []byte) (skimmed []byte, length int) {
	if text[0] != '"' {
		return dst, 0
	}
	nameEnd := stringEnd(text, 0)
	if nameEnd == len(text) || text[nameEnd] != ':' {
		return dst, 0
	}
	name, value := text[1:nameEnd-1], skipSpace(text, nameEnd+1)
	wanted := s.find(name)
	if wanted != nil && wanted.shape != nil {
		if inner, n := wanted.shape.skim(append(dst, text[:value]...), text[value:]); n > 0 {
			return append(inner, ','), value + n
		}
	}
	end := valueEnd(text, value)
	// An escaped name costs little, and is for the decoder to judge.
	if wanted != nil || bytes.IndexByte(name, '\\') >= 0 || !isSkippable(text[value:end]) {
		dst = append(append(dst, text[:end]...), ',')
	}
	return dst, end
}

func skipSpace(text []byte, at int) int {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

func isSkippable(value []byte) bool {
	switch string(value) {
	case "":
		return false
	case "null", "true", "false":
		return true
	}
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	return value[0] == '"' || value[0] == '{' || value[0] == '[' || len(bytes.TrimLeftFunc(value, isDigit)) == 0
}

// valueEnd returns the index of the comma or bracket after the value at text[at], or len(text).
func valueEnd(text []byte, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			if at = stringEnd(text, at) - 1; depth == 0 {
				return at + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return at + 1 + depth
			}
		case ',':
			if depth == 0 {
				return at
			}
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
		before := at - 1
		for text[before] == '\\' {
			before--
		}
		if (at-before)%2 == 1 {
			return at + 1
		}
	}
}
