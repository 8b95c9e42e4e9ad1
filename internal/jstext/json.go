package jstext

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient makes a decoder accept, and an encoder write, all that JSON.parse accepts.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A String is text whose lone surrogates survive decoding and encoding.
type String string

// UnmarshalJSONFrom reads a string, or null as the empty string.
func (s *String) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	switch {
	case err != nil:
		return err
	case raw.Kind() == '"':
		*s = String(Unquote(raw))
	case raw.Kind() != 'n':
		return errors.New("want a string")
	}
	return nil
}

// MarshalJSON needs an encoder that is [Lenient] and preserves raw strings.
func (s String) MarshalJSON() ([]byte, error) { return AppendQuote(nil, string(s)), nil }

// JSON is what JSON.stringify writes for a parsed value: compact, with numbers
// and escapes in one form, integer keys first and no key repeated.
type JSON string

// UnmarshalJSONFrom reads any value.
func (j *JSON) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	text, err := stringify(dec)
	*j = JSON(text)
	return err
}

// MarshalJSON returns j itself.
func (j JSON) MarshalJSON() ([]byte, error) { return []byte(j), nil }

// MaxDepth is how deeply a [JSON] may be nested, counting what lies around it.
const MaxDepth = 200

// stringify reads the next value, and returns it as [JSON].
func stringify(dec *jsontext.Decoder) (string, error) {
	if dec.StackDepth() > MaxDepth {
		return "", fmt.Errorf("the JSON is nested over the limit of %d levels", MaxDepth)
	}
	switch dec.PeekKind() {
	case '{':
		members, err := readMembers(dec)
		return Object(members...), err
	case '[':
		var elements []string
		err := readContainer(dec, ']', func() error {
			element, err := stringify(dec)
			elements = append(elements, element)
			return err
		})
		return "[" + strings.Join(elements, ",") + "]", err
	}
	raw, err := dec.ReadValue()
	switch {
	case err != nil:
		return "", err
	case raw.Kind() == '0':
		// The syntax is already checked, and an overflow gives an infinity.
		x, _ := strconv.ParseFloat(string(raw), 64)
		return Number(x), nil
	case raw.Kind() == '"' && (hasOptionalEscape(raw) || !utf8.Valid(raw)):
		return Quote(Unquote(raw)), nil
	}
	return string(raw), nil
}

// hasOptionalEscape reports whether a JSON string may have an escape that JSON.stringify would not write.
func hasOptionalEscape(raw []byte) bool {
	return bytes.Contains(raw, []byte(`\u`)) || bytes.Contains(raw, []byte(`\/`))
}

// readContainer reads an object or array, calling element until end is next.
func readContainer(dec *jsontext.Decoder, end jsontext.Kind, element func() error) error {
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for dec.PeekKind() != end {
		if err := element(); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}

// A Member is one key of an object with its value as [JSON].
type Member struct{ Key, Value string }

// readMembers reads an object. A key that is repeated keeps its first place and its last value.
func readMembers(dec *jsontext.Decoder) ([]Member, error) {
	members := make([]Member, 0, 4)
	position := map[string]int{}
	err := readContainer(dec, '}', func() error {
		raw, err := dec.ReadValue()
		if err != nil {
			return err
		}
		key := Unquote(raw)
		at, seen := position[key]
		if !seen {
			at = len(members)
			position[key] = at
			members = append(members, Member{Key: key})
		}
		members[at].Value, err = stringify(dec)
		return err
	})
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(arrayIndex(a.Key), arrayIndex(b.Key)) })
	return members, err
}

// arrayIndex returns the number that key spells if JavaScript would order it as
// an array index, and otherwise a number above all of those.
func arrayIndex(key string) uint64 {
	if key == "0" || key != "" && '1' <= key[0] && key[0] <= '9' {
		if n, err := strconv.ParseUint(key, 10, 32); err == nil {
			return n
		}
	}
	return math.MaxUint32
}

// Members returns the members of a JSON object in JavaScript's order, or nil for anything else.
func Members(object string) []Member {
	dec := jsontext.NewDecoder(bytes.NewBufferString(object), Lenient)
	if dec.PeekKind() != '{' {
		return nil
	}
	members, err := readMembers(dec)
	if err != nil {
		return nil
	}
	return members
}

// Object returns the JSON object that has the given members.
func Object(members ...Member) string {
	size := 2
	for _, m := range members {
		size += len(m.Key) + len(m.Value) + len(`"":,`)
	}
	var object strings.Builder
	object.Grow(size)
	object.WriteByte('{')
	for i, m := range members {
		if i > 0 {
			object.WriteByte(',')
		}
		object.Write(AppendQuote(make([]byte, 0, 32), m.Key))
		object.WriteByte(':')
		object.WriteString(m.Value)
	}
	object.WriteByte('}')
	return object.String()
}

// Number prints x as JSON.stringify does.
func Number(x float64) string {
	switch {
	case math.IsInf(x, 0) || math.IsNaN(x):
		return "null"
	case x == 0:
		return "0"
	}
	return jsontext.Float(x).String()
}

// A StringValue is a string inside a JSON text.
type StringValue struct {
	// Key is the last key before it.
	Key, Text string
	// Start and End bound it in the JSON text, quotes included.
	Start, End int
}

// Strings yields every string value in a JSON text, at any depth. It stops at the first fault of syntax.
func Strings(text string) iter.Seq[StringValue] {
	return func(yield func(StringValue) bool) {
		dec := jsontext.NewDecoder(bytes.NewBufferString(text), Lenient)
		key := ""
		for {
			if dec.PeekKind() != '"' {
				if _, err := dec.ReadToken(); err != nil || dec.StackDepth() == 0 {
					return
				}
				continue
			}
			raw, err := dec.ReadValue()
			if err != nil {
				return
			}
			end := int(dec.InputOffset())
			if kind, length := dec.StackIndex(dec.StackDepth()); kind == '{' && length%2 == 1 {
				key = Unquote(raw)
			} else if !yield(StringValue{key, Unquote(raw), end - len(raw), end}) {
				return
			}
		}
	}
}

// Replace returns a JSON text with each of its values, which must be in order, passed through change.
func Replace(text string, values []StringValue, change func(string) string) string {
	var changed []byte
	done := 0
	for _, value := range values {
		if replacement := change(value.Text); replacement != value.Text {
			changed = append(changed, text[done:value.Start]...)
			changed = AppendQuote(changed, replacement)
			done = value.End
		}
	}
	if done == 0 {
		return text
	}
	return string(changed) + text[done:]
}

// LoneSurrogates counts the halves of surrogate pairs in a string.
func LoneSurrogates(s string) int {
	n := 0
	for {
		at := strings.IndexByte(s, 0xED)
		if at < 0 {
			return n
		}
		s = s[at+1:]
		if s != "" && s[0] >= 0xA0 {
			n++
		}
	}
}

// EscapedSurrogates counts the halves of surrogate pairs in the strings of a [JSON] text.
func EscapedSurrogates(text string) int {
	n := 0
	for at := 0; ; {
		// The backslash is left out of the search, since JSON has so many.
		found := strings.Index(text[at:], "ud")
		if found < 0 {
			return n
		}
		before := text[:at+found]
		at += found + 2
		if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 1 {
			n++
		}
	}
}
