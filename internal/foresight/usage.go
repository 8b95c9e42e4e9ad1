// Package foresight is a strategy that needs no key and sends nothing. A small model estimates which names and
// lines of a past the agent will write again, and the passages that hold most of those for their size stay, verbatim.
package foresight

import (
	"cmp"
	"path"
	"slices"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// Usage says how a past has used each of its items: the names and lines in [fact.Index.Items].
// Its times count the past's calls from 1, and 0 means never.
type Usage struct {
	// Present lists the items that the past has.
	Present []int32
	History *passage.History
	Past    *strategy.Past

	items []item
	files map[string]*file
	// now counts the past's calls, and turn its prompts. turnStart is the time of the last prompt.
	now, turn, turnStart int32
	// turnOf has the turn of each call of History.
	turnOf []int32
}

// A file is the history of one path.
type file struct {
	lastRead, lastEdit, reads, edits int32
	// name is the item that is its base name, or -1.
	name int32
}

type item struct {
	// replaced is set if the item was last seen in the text that an edit replaces.
	declared, replaced, inSummary             bool
	inInputs, inResults, inCalls, inNarration int32
	first, last, lastWritten                  int32
	// lastSaid is for any prose, and the two after it for the agent's and the user's.
	lastSaid, lastNarrated, lastPrompted int32
	// text and line place its newest occurrence in a call or, if no call has it, in prose.
	text *passage.Text
	line int
}

// NewUsage reads a past.
func NewUsage(past *strategy.Past) *Usage {
	u := &Usage{Past: past, History: passage.Read(past.Calls, past.Texts), files: map[string]*file{}, turnOf: make([]int32, len(past.Calls))}
	pieces := slices.Collect(transcript.Pieces(past.Messages))
	texts := list.Map(pieces, u.textsOf)
	u.items = make([]item, len(past.Texts.Items))
	for i, piece := range pieces {
		m := &past.Messages[piece.Message]
		if piece.Part == transcript.Input {
			u.addUse(u.History.ByID(piece.ID))
		} else if piece.Part == transcript.Prose && isTyped(m) {
			u.turn++
			u.turnStart = u.now
		}
		for _, text := range texts[i] {
			u.addMentions(text, m)
		}
	}
	for name, f := range u.files {
		f.name = past.Texts.Item(path.Base(name))
	}
	for n := range u.items {
		if u.items[n].text != nil {
			u.Present = append(u.Present, int32(n))
		}
	}
	return u
}

func isTyped(m *transcript.Message) bool {
	return m.Role == transcript.User && m.Origin == transcript.Author
}

// textsOf returns the texts of a piece, whose items the index then knows. Half of a call has none.
func (u *Usage) textsOf(piece transcript.Piece) []*passage.Text {
	if piece.Part == transcript.Prose {
		return []*passage.Text{passage.ProseOf(piece.Text, u.Past.Texts)}
	}
	c := u.History.ByID(piece.ID)
	switch {
	case c == nil:
		return nil
	case piece.Part == transcript.Input:
		return c.Fields
	}
	return []*passage.Text{c.Output}
}

// addUse counts a call, which may be nil, and the files that it reads or edits.
func (u *Usage) addUse(c *passage.Call) {
	u.now++
	if c == nil {
		return
	}
	u.turnOf[c.At-1] = u.turn
	for _, name := range c.Paths() {
		f := cmp.Or(u.files[name], &file{})
		u.files[name] = f
		if c.Edited {
			f.lastEdit = u.now
			f.edits++
		} else {
			f.lastRead = u.now
			f.reads++
		}
	}
}

func (u *Usage) addMentions(text *passage.Text, m *transcript.Message) {
	now := u.now + 1
	for line := range text.Len() {
		for _, mention := range text.Mentions(line, line+1) {
			it := &u.items[mention.Item]
			if it.first == 0 {
				it.first = now
			}
			if it.last != now {
				it.last = now
				it.inCalls++
			}
			it.declared = it.declared || mention.Declares
			it.replaced = text.Role == passage.Old
			it.count(text.Role, m, now)
			if text.Call != nil || it.text == nil || it.text.Call == nil {
				it.text = text
				it.line = line
			}
		}
	}
}

// count notes one occurrence, in a text of message m.
func (it *item) count(role passage.Role, m *transcript.Message, now int32) {
	switch {
	case role == passage.Result:
		it.inResults++
		return
	case role != passage.Prose:
		it.lastWritten = now
		it.inInputs++
		return
	case m.Origin == transcript.Summary:
		it.inSummary = true
	case isTyped(m):
		it.lastPrompted = now
	case m.Origin == transcript.Author:
		it.lastNarrated = now
		it.inNarration++
	}
	it.lastSaid = now
}

// IsLine reports whether an item is a line, and not a name.
func (u *Usage) IsLine(n int32) bool { return u.Past.Texts.Items[n].Kind == fact.Line }

// A Forecast says what each item of a past is worth, by the chance that it is needed. Every size of output can share it.
type Forecast struct {
	*Usage
	Worth []float32
}

// Certain returns the forecast in which just these names and normalised lines are needed.
func (u *Usage) Certain(needed []string) *Forecast {
	worth := make([]float32, len(u.items))
	for _, text := range needed {
		if n := u.Past.Texts.Item(text); n >= 0 && int(n) < len(worth) {
			worth[n] = 1
		}
	}
	return &Forecast{u, worth}
}
