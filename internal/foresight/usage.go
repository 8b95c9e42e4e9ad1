// Package foresight is a strategy that needs no key and sends nothing. A small model
// estimates which names and lines of old tool calls the agent will write again, and
// the blocks of lines that hold most of those for their size stay, verbatim and in place.
package foresight

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// Usage says how a past has used each of its items: the names and lines in [fact.Index.Items].
// Its times count the past's calls from 1, and 0 means never.
type Usage struct {
	// AtRisk lists the items that only candidates hold, so that pruning can lose them.
	AtRisk []int32

	past  *strategy.Past
	texts *fact.Index
	calls []call
	items []item
	files map[string]*file
	// now counts the past's calls, and turn its prompts. turnStart is the time of the last prompt.
	now, turn, turnStart int32
}

// A call is a candidate with its texts.
type call struct {
	*strategy.Candidate
	input, result []field
	at, turn      int32
	// file is nil unless the call reads or edits one.
	file *file
}

// A field is a message's text, a result, or one string of an input. Only the last has a value.
type field struct {
	*fact.Text
	value jstext.StringValue
}

// A file is the history of one path.
type file struct {
	lastRead, lastEdit, reads, edits int32
	// name is the item that is its base name, or -1.
	name int32
}

type item struct {
	// replaced is set if the item was last seen in the text that an edit replaces.
	inFloor, declared, replaced        bool
	inInputs, inResults, inCalls       int32
	first, last, lastWritten, lastSaid int32
	// The rest place its newest occurrence in a candidate.
	call    *call
	inInput bool
	text    *fact.Text
	line    int
}

// NewUsage reads a past.
func NewUsage(past *strategy.Past) *Usage {
	u := &Usage{past: past, texts: past.Texts, files: map[string]*file{}}
	candidates := past.Candidates()
	u.calls = make([]call, len(candidates))
	byID := make(map[string]*call, len(candidates))
	for i := range candidates {
		u.calls[i].Candidate = &candidates[i]
		byID[candidates[i].Use.ID] = &u.calls[i]
	}
	pieces := slices.Collect(transcript.Pieces(past.Messages))
	fields := list.Map(pieces, u.fieldsOf)
	u.items = make([]item, len(u.texts.Items))
	for i, piece := range pieces {
		u.addPiece(piece, fields[i], byID[piece.ID])
	}
	for name, f := range u.files {
		f.name = u.texts.Item(path.Base(name))
	}
	for n := range u.items {
		if it := &u.items[n]; it.text != nil && !it.inFloor {
			u.AtRisk = append(u.AtRisk, int32(n))
		}
	}
	return u
}

// fieldsOf returns the texts of a piece, whose items the index then knows.
func (u *Usage) fieldsOf(piece transcript.Piece) []field {
	if piece.Part != transcript.Input {
		return []field{{Text: u.texts.WithMentions(piece.Text)}}
	}
	return list.Map(u.texts.Values(piece.Text), func(value jstext.StringValue) field {
		return field{u.texts.WithMentions(value.Text), value}
	})
}

// addPiece takes in the next piece of the past. c is the candidate that it belongs to, or nil.
func (u *Usage) addPiece(piece transcript.Piece, fields []field, c *call) {
	m := &u.past.Messages[piece.Message]
	switch {
	case piece.Part == transcript.Input:
		u.now++
		f := u.addFileUse(m, piece.ID)
		if c == nil {
			break
		}
		c.at = u.now
		c.turn = u.turn
		c.file = f
		if piece.Text == c.Use.Input {
			c.input = fields
		}
	case piece.Part == transcript.Prose && m.Role == transcript.User && m.Origin == transcript.Author:
		u.turn++
		u.turnStart = u.now
	case c != nil && piece.Text == c.Result.Text:
		c.result = fields
	}
	for _, f := range fields {
		u.addMentions(f, piece.Part, c)
	}
}

// addFileUse counts a read or an edit, and returns its file. It returns nil for any other use.
func (u *Usage) addFileUse(m *transcript.Message, id string) *file {
	i := slices.IndexFunc(m.Uses, func(use transcript.ToolUse) bool { return use.ID == id && use.Path() != "" })
	if i < 0 {
		return nil
	}
	name := m.Uses[i].Path()
	f := cmp.Or(u.files[name], &file{})
	u.files[name] = f
	if m.Uses[i].Kind == transcript.Edit {
		f.lastEdit = u.now
		f.edits++
	} else {
		f.lastRead = u.now
		f.reads++
	}
	return f
}

func (u *Usage) addMentions(f field, part transcript.Part, c *call) {
	now := u.now + 1
	replaced := strings.HasPrefix(f.value.Key, "old")
	for line := range f.Len() {
		for _, m := range f.Mentions(line, line+1) {
			it := &u.items[m.Item]
			if it.first == 0 {
				it.first = now
			}
			if it.last != now {
				it.last = now
				it.inCalls++
			}
			it.declared = it.declared || m.Declares
			it.replaced = replaced
			switch part {
			case transcript.Prose:
				it.lastSaid = now
			case transcript.Input:
				it.lastWritten = now
				it.inInputs++
			case transcript.Output:
				it.inResults++
			}
			if c == nil {
				it.inFloor = true
				continue
			}
			it.call = c
			it.inInput = part == transcript.Input
			it.text = f.Text
			it.line = line
		}
	}
}

// IsLine reports whether an item is a line, and not a name.
func (u *Usage) IsLine(n int32) bool { return u.texts.Items[n].Kind == fact.Line }

// Chances holds the chance that each item is needed.
type Chances []float32

// Certain returns the chances that are 1 for these names and normalised lines, and 0 for every other.
func (u *Usage) Certain(needed []string) Chances {
	chances := make(Chances, len(u.items))
	for _, text := range needed {
		if n := u.texts.Item(text); n >= 0 && int(n) < len(chances) {
			chances[n] = 1
		}
	}
	return chances
}
