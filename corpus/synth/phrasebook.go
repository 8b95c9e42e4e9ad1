package synth

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// All wording lives in phrase books. A book is a list of rules, and a rule is a
// choice of templates: either "@name one | another", or "@name" followed by one
// template a line. Lines that start with ";" are comments. In a template, \n and
// \t are a line break and a tab, and these slots are filled in:
//
//	«name»        a rule, or a value that the generator or an earlier slot set
//	«x=name»      the same, and from now on the value of «x»
//	«name*2-5»    name, two to five times over
//	«name~2-90»   name, a heavy-tailed number of times
//	«10-99»       a number
//	«hex:7»       random characters; see alphabets
//	«camel:name»  name passed through a filter; see writer.filter
//
//go:embed phrases/*.txt
var phraseFiles embed.FS

// A phraseBook holds the templates of each rule.
type phraseBook map[string][]template

// A template is a run of slots, each with the literal text that precedes it.
type template []slot

// A slot with neither a name nor a range is only literal text.
type slot struct {
	before       string
	bind         string
	filter, name string
	least, most  int
	heavyTailed  bool
}

// phraseBooks are the parsed books, by file name without its extension.
var phraseBooks = sync.OnceValue(func() map[string]phraseBook {
	books := map[string]phraseBook{}
	for _, entry := range must(phraseFiles.ReadDir("phrases")) {
		text := must(phraseFiles.ReadFile("phrases/" + entry.Name()))
		books[strings.TrimSuffix(entry.Name(), ".txt")] = parseBook(string(text))
	}
	return books
})

func parseBook(text string) phraseBook {
	book := phraseBook{}
	var name string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if line == "" || line[0] == ';' {
			continue
		}
		choices := []string{line}
		if line[0] == '@' {
			name, line, _ = strings.Cut(line[1:], " ")
			if line == "" {
				continue
			}
			choices = strings.Split(line, " | ")
		}
		for _, choice := range choices {
			book[name] = append(book[name], parseTemplate(choice))
		}
	}
	return book
}

var escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

func parseTemplate(text string) template {
	var t template
	for part := range strings.SplitSeq(escapes.Replace(text), "»") {
		before, inside, _ := strings.Cut(part, "«")
		s := parseSlot(inside)
		s.before = before
		t = append(t, s)
	}
	return t
}

func parseSlot(text string) slot {
	var s slot
	if bind, rest, ok := strings.Cut(text, "="); ok {
		s.bind, text = bind, rest
	}
	if filter, rest, ok := strings.Cut(text, ":"); ok {
		s.filter, text = filter, rest
	}
	if i := strings.IndexAny(text, "*~"); i >= 0 {
		s.name = text[:i]
		s.heavyTailed = text[i] == '~'
		text = text[i+1:]
	} else if text == "" || text[0] > '9' {
		s.name = text
		return s
	}
	least, most, isRange := strings.Cut(text, "-")
	if !isRange {
		most = least
	}
	s.least, s.most = must(strconv.Atoi(least)), must(strconv.Atoi(most))
	return s
}

// must is for steps that only a mistake in this package can make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("synth: %w", err))
	}
	return value
}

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
