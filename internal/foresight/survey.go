// Package foresight is a strategy that needs no key and sends nothing. A small model
// estimates which names and lines of old tool calls the agent will write again, and
// the blocks of lines that hold most of those for their size stay, verbatim and in place.
package foresight

import (
	"hash/maphash"
	"path"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// A Survey is what a past says about each of its names and lines.
type Survey struct {
	memo  *Memo
	past  *strategy.Past
	calls []call
	// items is indexed by the memo's numbers. AtRisk lists those that only candidates hold.
	items  []item
	AtRisk []int32
	// now counts the past's calls, and turn its prompts. turnStart is now at the last prompt.
	now, turn, turnStart int32
}

// A call is a candidate with its text.
type call struct {
	*strategy.Candidate
	input, result *piece
	at, turn      int32
	file          *file
}

// A file is the history of one path. Times count calls, from 1; 0 is never.
type file struct {
	lastRead, lastEdit, reads, edits int32
	// name is its item, or -1.
	name int32
}

type item struct {
	inFloor, declared, replaced        bool
	inInputs, inResults, inCalls       int32
	first, last, lastWritten, lastSaid int32
	// The rest place its newest occurrence in a candidate.
	call    int32
	inInput bool
	text    *text
	line    int32
}

// NewSurvey reads a past.
func NewSurvey(past *strategy.Past, memo *Memo) *Survey {
	s, candidates := &Survey{memo: memo, past: past}, past.Candidates()
	s.calls = make([]call, len(candidates))
	index, files := make(map[string]int32, len(candidates)), map[string]*file{}
	for i := range candidates {
		index[candidates[i].Use.ID] = int32(i) + 1
		s.calls[i] = call{Candidate: &candidates[i], input: &piece{}, result: &piece{}}
	}
	var pieces []*piece
	for from := range transcript.Pieces(past.Messages) {
		pieces = append(pieces, memo.read(from))
	}
	s.items = make([]item, len(memo.kinds))
	for from := range transcript.Pieces(past.Messages) {
		p, m, candidate := pieces[0], &past.Messages[from.Message], index[from.ID]-1
		pieces = pieces[1:]
		switch {
		case from.Part == transcript.Input:
			s.now++
			f := s.touch(files, m, from.ID)
			if candidate >= 0 {
				c := &s.calls[candidate]
				if c.at, c.turn, c.file = s.now, s.turn, f; from.Text == c.Use.Input {
					c.input = p
				}
			}
		case from.Part == transcript.Prose && m.Role == transcript.User && m.Origin == transcript.Author:
			s.turn, s.turnStart = s.turn+1, s.now
		case candidate >= 0 && from.Text == s.calls[candidate].Result.Text:
			s.calls[candidate].result = p
		}
		for i := range p.texts {
			s.note(&p.texts[i], from.Part, candidate)
		}
	}
	for n := range s.items {
		if it := &s.items[n]; it.text != nil && !it.inFloor {
			s.AtRisk = append(s.AtRisk, int32(n))
		}
	}
	return s
}

// touch returns the file that a use reads or edits, or nil.
func (s *Survey) touch(files map[string]*file, m *transcript.Message, id string) *file {
	for i := range m.Uses {
		use := &m.Uses[i]
		name := use.Path()
		if use.ID != id || name == "" {
			continue
		}
		if files[name] == nil {
			files[name] = &file{name: s.Number(path.Base(name))}
		}
		f := files[name]
		if use.Kind == transcript.Edit {
			f.lastEdit, f.edits = s.now, f.edits+1
		} else {
			f.lastRead, f.reads = s.now, f.reads+1
		}
		return f
	}
	return nil
}

func (s *Survey) note(t *text, part transcript.Part, candidate int32) {
	now, start := s.now+1, int32(0)
	for number, l := range t.lines {
		for _, m := range t.mentions[start:l.mentionsEnd] {
			it := &s.items[m.item]
			if it.first == 0 {
				it.first = now
			}
			if it.declared = it.declared || m.declares; it.last != now {
				it.inCalls, it.last = it.inCalls+1, now
			}
			switch it.replaced = t.isOld; part {
			case transcript.Prose:
				it.lastSaid = now
			case transcript.Input:
				it.inInputs, it.lastWritten = it.inInputs+1, now
			case transcript.Output:
				it.inResults++
			}
			if it.inFloor = it.inFloor || candidate < 0; candidate >= 0 {
				it.call, it.inInput, it.text, it.line = candidate, part == transcript.Input, t, int32(number)
			}
		}
		start = l.mentionsEnd
	}
}

// Number returns the number of a name or a normalised line, or -1 if the past does not have it.
func (s *Survey) Number(text string) int32 {
	if n, known := s.memo.numbers[maphash.String(seed, text)]; known && int(n) < len(s.items) {
		return n
	}
	return -1
}

// IsLine reports whether an item is a line, and not a name.
func (s *Survey) IsLine(n int32) bool { return s.memo.kinds[n] == fact.Line }

// Chances holds, by number, the chance that each item is needed.
type Chances []float32

// NoChances returns chances that are all 0.
func (s *Survey) NoChances() Chances { return make(Chances, len(s.items)) }
