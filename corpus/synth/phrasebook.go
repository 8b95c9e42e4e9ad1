package synth

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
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
