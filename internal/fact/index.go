package fact

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// An Index splits texts into lines and names for the quiz, the audit and the strategies. It does each step when that is
// first asked for, and once for each distinct text, so the cases of a stretch should share one.
// The zero value is ready for use. It is not safe for concurrent use, and nothing that it returns may be changed.
type Index struct {
	// Items lists the distinct names and lines that [Index.WithMentions] has met, in that order.
	Items []Item

	// itemNumbers is keyed by a hash of the text, which leaves the garbage collector nothing to follow.
	itemNumbers map[uint64]int32
	texts       map[string]*Text
	values      map[string][]jstext.StringValue
	citations   map[string][]string
}

// An Item is a name, or a normalised line, that could become a fact.
type Item struct {
	Kind Kind
	// Len is in bytes.
	Len int
}

// A Mention is one occurrence of an item.
type Mention struct {
	// Item is an index into [Index.Items].
	Item int32
	// Declares is set for a name that its line declares, and for that line.
	Declares bool
}

// A Text is a string that is split into lines.
type Text struct {
	Whole string

	// lines are normalised.
	lines []string
	// starts has the offset in Whole of each line, and then the length of Whole.
	starts []int32
	// mentionStarts does the same for mentions. It is nil until they are asked for.
	mentionStarts []int32
	mentions      []Mention
}

// remember returns what known has for key. If it has nothing yet, work supplies the value.
func remember[K comparable, V any](known *map[K]V, key K, work func(K) V) V {
	if *known == nil {
		*known = map[K]V{}
	}
	value, found := (*known)[key]
	if !found {
		value = work(key)
		(*known)[key] = value
	}
	return value
}

// Values returns the string values of a tool's JSON input.
func (x *Index) Values(input string) []jstext.StringValue {
	return remember(&x.values, input, func(input string) []jstext.StringValue { return slices.Collect(jstext.Strings(input)) })
}

// Citations returns the file names, hashes and long numbers in text. A claim can be checked by these.
func (x *Index) Citations(text string) []string { return remember(&x.citations, text, citations) }

func (x *Index) text(text string) *Text { return remember(&x.texts, text, split) }

func split(whole string) *Text {
	count := strings.Count(whole, "\n") + 1
	t := &Text{Whole: whole, lines: make([]string, 0, count), starts: make([]int32, 1, count+1)}
	end := 0
	for raw := range strings.Lines(whole) {
		end += len(raw)
		t.starts = append(t.starts, int32(end))
		t.lines = append(t.lines, Normalise(raw))
	}
	return t
}

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lines) }

// Lines returns the lines from start up to end, which is excluded, as they stand in the text.
func (t *Text) Lines(start, end int) string { return t.Whole[t.starts[start]:t.starts[end]] }

// Line returns line i in the form in which it is matched.
func (t *Text) Line(i int) string { return t.lines[i] }

// Mentions returns, in order, those in the same lines as [Text.Lines]. The text must come from [Index.WithMentions].
func (t *Text) Mentions(start, end int) []Mention {
	return t.mentions[t.mentionStarts[start]:t.mentionStarts[end]]
}

// WithMentions splits a text into lines and finds the items in them.
func (x *Index) WithMentions(text string) *Text {
	t := x.text(text)
	if t.mentionStarts != nil {
		return t
	}
	t.mentionStarts = make([]int32, 1, len(t.starts))
	for _, line := range t.lines {
		t.mentions = x.appendMentions(t.mentions, line)
		t.mentionStarts = append(t.mentionStarts, int32(len(t.mentions)))
	}
	return t
}

// appendMentions adds the names in a normalised line, and then its [Content] if that could be a fact.
func (x *Index) appendMentions(mentions []Mention, line string) []Mention {
	declaresAny := false
	for i, name := range appendNames(nil, line) {
		declared := false
		// A declaration names its subject first or, after a receiver, second.
		if name.Kind == Identifier && i < 2 {
			before, after, _ := strings.Cut(line, name.Text)
			declared = before != "" && declares(before, after)
		}
		mentions = append(mentions, Mention{x.addItem(name.Kind, name.Text), declared})
		declaresAny = declaresAny || declared
	}
	if content := Content(line); isLine(content) {
		mentions = append(mentions, Mention{x.addItem(Line, content), declaresAny})
	}
	return mentions
}

func (x *Index) addItem(kind Kind, text string) int32 {
	return remember(&x.itemNumbers, maphash.String(seed, text), func(uint64) int32 {
		x.Items = append(x.Items, Item{kind, len(text)})
		return int32(len(x.Items) - 1)
	})
}

// Item returns the index into Items of a name or a normalised line, or -1 if it is not there.
func (x *Index) Item(text string) int32 {
	if n, found := x.itemNumbers[maphash.String(seed, text)]; found {
		return n
	}
	return -1
}
