package foresight

import (
	"hash/maphash"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A Memo remembers how texts were read, for pasts that share them. The zero
// value is ready for use. It is not safe for concurrent use.
type Memo struct {
	pieces map[string]*piece
	// numbers gives each distinct name and line its index into kinds.
	numbers map[uint64]int32
	kinds   []fact.Kind
	lengths []int32
}

// A piece is a message's text, a result, or the strings of an input.
type piece struct {
	texts []text
	// values are where the texts of an input stand in its JSON.
	values []jstext.StringValue
}

type text struct {
	text  string
	lines []line
	// mentions are in the order of the lines.
	mentions []mention
	// isOld is set for the text that an edit replaces, and isPath for the file that a call works on.
	isOld, isPath bool
}

type line struct {
	// end is where it ends in the text, and mentionsEnd in mentions.
	end, mentionsEnd int32
	indent           uint8
	isComment        bool
}

// A mention is one occurrence of a name, or of a whole line.
type mention struct {
	item     int32
	declares bool
}

var seed = maphash.MakeSeed()

func (m *Memo) number(kind fact.Kind, text string) int32 {
	key := maphash.String(seed, text)
	n, known := m.numbers[key]
	if !known {
		n = int32(len(m.kinds))
		m.numbers[key], m.kinds, m.lengths = n, append(m.kinds, kind), append(m.lengths, int32(len(text)))
	}
	return n
}

func (m *Memo) read(from transcript.Piece) *piece {
	if m.pieces == nil {
		m.pieces, m.numbers = map[string]*piece{}, map[uint64]int32{}
	}
	p := m.pieces[from.Text]
	if p != nil && (p.values != nil) == (from.Part == transcript.Input) {
		return p
	}
	if p = (&piece{}); from.Part != transcript.Input {
		p.texts = []text{m.readText(from.Text)}
	} else {
		p.values = []jstext.StringValue{}
		for value := range jstext.Strings(from.Text) {
			t := m.readText(value.Text)
			t.isOld, t.isPath = strings.HasPrefix(value.Key, "old"), strings.HasSuffix(strings.ToLower(value.Key), "path")
			p.texts, p.values = append(p.texts, t), append(p.values, value)
		}
	}
	m.pieces[from.Text] = p
	return p
}

func (m *Memo) readText(whole string) text {
	t := text{text: whole, lines: make([]line, 0, strings.Count(whole, "\n")+1)}
	var reader fact.LineReader
	end := 0
	for raw := range strings.Lines(whole) {
		body, found := reader.Read(raw)
		for _, c := range found {
			t.mentions = append(t.mentions, mention{m.number(c.Kind, c.Text), c.Declared})
		}
		end += len(raw)
		trimmed := strings.TrimLeft(body, " \t")
		isComment := trimmed != "" && strings.IndexByte("/#*", trimmed[0]) >= 0
		t.lines = append(t.lines, line{int32(end), int32(len(t.mentions)), uint8(min(len(body)-len(trimmed), 32)), isComment})
	}
	return t
}

// span returns the text and the mentions of some lines.
func (t *text) span(from, to int) (string, []mention) {
	if from == to {
		return "", nil
	}
	var before line
	if from > 0 {
		before = t.lines[from-1]
	}
	return t.text[before.end:t.lines[to-1].end], t.mentions[before.mentionsEnd:t.lines[to-1].mentionsEnd]
}
