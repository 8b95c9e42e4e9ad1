// Package spec reads a strategy or a model as the user writes it: NAME[:key=value,...].
package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
)

// A Spec is a name with its options.
type Spec struct {
	// Text is what the user wrote.
	Text    string
	Name    string
	Options []Option
	// Err says what is wrong with the options. It is reported when the strategy is built, since an unknown name comes first.
	Err error
}

// An Option is one key=value.
type Option struct{ Key, Value string }

// nextOption finds a comma that starts an option, so that a value may hold other commas.
var nextOption = regexp.MustCompile(`,\s*[A-Za-z][\w-]*\s*=`)

// Parse reads a strategy.
func Parse(text string) Spec {
	name, rest, _ := strings.Cut(text, ":")
	s := Spec{Text: text, Name: strings.TrimSpace(name)}
	rest = strings.TrimSpace(rest)
	for rest != "" {
		pair := rest
		rest = ""
		if at := nextOption.FindStringIndex(pair); at != nil {
			rest = pair[at[0]+1:]
			pair = pair[:at[0]]
		}
		key, value, hasValue := strings.Cut(pair, "=")
		if !hasValue {
			s.Err = fmt.Errorf("option %q needs a value, as in key=value", pair)
			break
		}
		s.Options = append(s.Options, Option{strings.TrimSpace(key), strings.TrimSpace(value)})
	}
	return s
}

// ParseAll reads several strategies.
func ParseAll(texts []string) []Spec { return list.Map(texts, Parse) }

// ParseModel reads the value of --reader or --fallback: a model's name, or the options that the summary strategy takes.
func ParseModel(text string) Spec {
	if !strings.Contains(text, "=") {
		text = "model=" + text
	}
	return Parse(ModelSummary + ":" + text)
}

// String writes the spec without spaces around its parts.
func (s Spec) String() string {
	if len(s.Options) == 0 {
		return s.Name
	}
	pairs := list.Map(s.Options, func(o Option) string { return o.Key + "=" + o.Value })
	return s.Name + ":" + strings.Join(pairs, ",")
}

// Has reports whether the spec gives an option.
func (s Spec) Has(key string) bool {
	return slices.ContainsFunc(s.Options, func(o Option) bool { return o.Key == key })
}

// Value returns the last that the spec gives for an option, or "".
func (s Spec) Value(key string) string {
	value := ""
	for _, o := range s.Options {
		if o.Key == key {
			value = o.Value
		}
	}
	return value
}

// Split takes one option out of the spec, however often it is given.
func (s Spec) Split(key string) (taken, rest Spec) {
	taken = Spec{Name: s.Name, Options: list.Filter(s.Options, func(o Option) bool { return o.Key == key })}
	rest = Spec{Name: s.Name, Options: list.Filter(s.Options, func(o Option) bool { return o.Key != key })}
	return taken, rest
}
