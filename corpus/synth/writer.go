package synth

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var alphabets = map[string]string{
	"hex":    "0123456789abcdef",
	"tag":    "bcdfghjkmnpqrstvwxz23456789",
	"base62": base62,
	"base64": base62 + "+/",
}

const base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// A writer fills in the templates of some phrase books.
type writer struct {
	chooser
	rules map[string]*rule
	// taken holds everything that the unique filter has returned.
	taken map[string]bool
	// out is a stack of the texts being written, the innermost last.
	out []byte
}

// A rule is a choice of templates, or else a function, or else a fixed value.
type rule struct {
	choices []template
	next    int
	compute func() string
	value   string
}

func newWriter(c chooser, books ...string) *writer {
	w := &writer{chooser: c, rules: map[string]*rule{}, taken: map[string]bool{}}
	for _, book := range books {
		for name, choices := range phraseBooks()[book] {
			w.rules[name] = &rule{choices: slices.Clone(choices)}
		}
	}
	return w
}

// set makes «name» stand for value.
func (w *writer) set(name, value string) { w.rules[name] = &rule{value: value} }

func (w *writer) setNumber(name string, n int) { w.set(name, strconv.Itoa(n)) }

// define makes «name» call compute each time that it is used.
func (w *writer) define(name string, compute func() string) { w.rules[name] = &rule{compute: compute} }

// text returns a fresh text for «name».
func (w *writer) text(name string) string {
	start := len(w.out)
	w.write(name)
	return w.pop(start)
}

func (w *writer) pop(start int) string {
	text := string(w.out[start:])
	w.out = w.out[:start]
	return text
}

func (w *writer) write(name string) {
	switch r := w.rules[name]; {
	case r == nil:
		panic("synth: no phrase named " + name)
	case len(r.choices) > 0:
		t := r.choose(w.chooser)
		for i := range t {
			w.fill(&t[i])
		}
	case r.compute != nil:
		text := r.compute()
		w.out = append(w.out, text...)
	default:
		w.out = append(w.out, r.value...)
	}
}

// choose avoids the half of a long list that was used last, so that a paragraph
// does not repeat a sentence. Those choices lie just behind next, in a ring.
func (r *rule) choose(c chooser) template {
	n := len(r.choices)
	if n < 4 {
		return pick(c, r.choices)
	}
	i := r.next
	j := (i + c.IntN(n-n/2)) % n
	r.choices[i], r.choices[j] = r.choices[j], r.choices[i]
	r.next = (i + 1) % n
	return r.choices[i]
}

func (w *writer) fill(s *slot) {
	w.out = append(w.out, s.before...)
	start := len(w.out)
	switch {
	case s.name != "":
		for range w.times(s) {
			w.write(s.name)
		}
		if s.filter != "" {
			text := w.filter(s.filter, w.pop(start))
			w.out = append(w.out, text...)
		}
	case s.filter != "":
		w.out = append(w.out, w.chars(alphabets[s.filter], w.times(s))...)
	case s.most > 0:
		w.out = strconv.AppendInt(w.out, int64(w.times(s)), 10)
	}
	if s.bind != "" {
		w.set(s.bind, string(w.out[start:]))
	}
}

// times draws from the slot's range, and is 1 if it has none.
func (w *writer) times(s *slot) int {
	switch {
	case s.most == 0:
		return 1
	case s.heavyTailed:
		return w.heavyTailed(s.least, s.most)
	}
	return w.between(s.least, s.most)
}

// filter changes a text. Those that change case take snake_case.
func (w *writer) filter(name, text string) string {
	switch name {
	case "camel":
		return camelCase(text)
	case "pascal":
		return camelCase("_" + text)
	case "kebab":
		return strings.ReplaceAll(text, "_", "-")
	case "upper":
		return strings.ToUpper(text)
	case "trim":
		return strings.TrimSpace(text)
	case "unique":
		// Growing, where drawing again could go on for ever in a long session.
		for w.taken[text] {
			text += strconv.Itoa(w.between(2, 9))
		}
		w.taken[text] = true
		return text
	}
	panic("synth: no filter named " + name)
}

// camelCase drops the underscores of an ASCII name and capitalises what follows them.
func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words {
		if i > 0 && word != "" && word[0] < utf8.RuneSelf {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
