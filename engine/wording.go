package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/jev"
)

// Wording holds every fixed string that the engine sends or writes. Wording
// moves Jev's scores, so results hold only for the wording that produced them.
type Wording struct {
	// In a string, {name} marks a value. standard has the keys and placeholders that a file may use.
	strings, standard map[string]string
}

// NewWording returns the wording with these strings, each under its path in a wording file.
func NewWording(strings map[string]string) *Wording { return &Wording{strings, strings} }

// defaultWording has the meaning, placeholders and formats of the plugin's.
var defaultWording = NewWording(map[string]string{
	"model": jev.DefaultModel,
	"context": "An AI programmer has run out of room, so its transcript must shrink. `history` lists all that has " +
		"happened, in order; a brief `result` line stands in for what each tool returned, and lengthy messages can be " +
		"shortened. Every question concerns a single tool call, or all of its output, and whether that has to remain " +
		"word for word. Anything else is erased for good, though the programmer is free to repeat a command or open a file again.",
	"questions.call.instructions": "Keep tool call {id} ({tool}) in the transcript: the fact that it was made, and " +
		"the input it was given, bear on the steps that the programmer takes from here",
	"questions.result.instructions": "Keep everything that tool call {id} ({tool}, {chars} chars) returned, word for " +
		"word: the programmer has further use for it, and running that tool once more is no substitute",

	"ellipsis":   "…",
	"abridged":   "{head}\n[… {omitted} chars omitted …]\n{tail}",
	"collapsed":  "[… {chars} chars omitted …]",
	"resultNote": "{status}, {chars} chars (omitted)",
	"oneLine":    "{id} {tool} {input} → {status} {chars}ch",

	"truncationNote": "[compaction cut the last {cut} chars from this output{errorTag}; run the tool again to see them]",
	"errorTag":       " (error)",
	"marker.note": "[compaction deleted {count} tool call{s} made at this point; what is described above was " +
		"carried out with tools, and was not simply claimed]",

	"errors.tooLarge":      "the history does not fit Jev's state: about {tokens} tokens at its shortest, against a limit of {limit}",
	"errors.noRoom":        "no question fits beside the state, which takes about {tokens} of a request's {limit} tokens",
	"errors.invalidAnswer": "the reply has no usable answer to {question}",
})

// Fill substitutes name, value pairs in one pass, so a value is never rescanned.
func (w *Wording) Fill(key string, pairs ...string) string {
	rest := w.strings[key]
	var text strings.Builder
	text.Grow(len(rest) + 32)
	for {
		before, next, found := strings.Cut(rest, "{")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		value := "{"
		for i := 0; i < len(pairs); i += 2 {
			if after, ok := strings.CutPrefix(next, pairs[i]); ok && strings.HasPrefix(after, "}") {
				value = pairs[i+1]
				next = after[1:]
				break
			}
		}
		text.WriteString(value)
		rest = next
	}
}

// Hash identifies the wording, in hex.
func (w *Wording) Hash() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", w.strings))
	return hex.EncodeToString(sum[:8])
}

// unusedWording matches what a wording file may hold that the engine has no use
// for: its provenance, and the strings of the plugin's HTTP client and of other proposals.
var unusedWording = regexp.MustCompile(`^(marker\.)?(source|commit|licence|author|placeholders|inherits|fileItem)$|questions\.\w+\.type$|` +
	`^errors\.(httpStatus|malformed|noAnswers|noKey)$|^(sameMessageMarker|tombstone)\.`)

var placeholder = regexp.MustCompile(`\{[A-Za-z]+\}`)

// With returns w with the strings of a wording file in place of its own.
func (w *Wording) With(file []byte) (*Wording, error) {
	var object jstext.JSON
	if err := json.Unmarshal(file, &object, jstext.Lenient); err != nil {
		return nil, err
	}
	given := map[string]string{}
	if err := w.flatten("", string(object), given); err != nil {
		return nil, err
	}
	if len(given) == 0 {
		return nil, errors.New("the file holds no wording")
	}
	all := maps.Clone(w.strings)
	maps.Copy(all, given)
	return &Wording{all, w.standard}, nil
}

// flatten checks the strings of a JSON object and stores them by their paths.
func (w *Wording) flatten(prefix, object string, into map[string]string) error {
	for _, member := range jstext.Members(object) {
		key := prefix + member.Key
		standard, known := w.standard[key]
		switch kind := jsontext.Value(member.Value).Kind(); {
		case unusedWording.MatchString(key):
		case known && kind != '"':
			return fmt.Errorf("%s must be a string", key)
		case kind == '{':
			if err := w.flatten(key+".", member.Value, into); err != nil {
				return err
			}
		case !known:
			return suggest.Unknown("wording key", key, slices.Sorted(maps.Keys(w.standard)))
		default:
			text := jstext.Unquote([]byte(member.Value))
			allowed := placeholder.FindAllString(standard, -1)
			for _, name := range placeholder.FindAllString(text, -1) {
				if len(allowed) > 0 && !slices.Contains(allowed, name) {
					return fmt.Errorf("%s: %w", key, suggest.Unknown("placeholder", name, allowed))
				}
			}
			into[key] = text
		}
	}
	return nil
}
