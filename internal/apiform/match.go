package apiform

import (
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// An identity is what a block is known by: the id of its call, or else its role and its text.
type identity struct {
	part     transcript.Part
	role     transcript.Role
	idOrText string
}

func (b *block) identity() identity {
	switch {
	case len(b.Uses) > 0:
		return identity{part: transcript.Input, idOrText: b.Uses[0].ID}
	case len(b.Results) > 0:
		return identity{part: transcript.Output, idOrText: b.Results[0].ID}
	}
	return identity{transcript.Prose, b.Role, b.Text}
}

// match gives each block the source and the rank of the block that it was in the past. A new block has no source, and takes
// the rank of the one before it. match reports whether the blocks are still in the order in which they were written.
func match(blocks []block, past []turn) (inOrder bool) {
	var written []block
	for _, t := range past {
		written = append(append(written, t.said...), t.results...)
	}
	places := map[identity][]int{}
	for place := range written {
		id := written[place].identity()
		places[id] = append(places[id], place)
	}

	inOrder = true
	next, rank := 0, -1
	for i := range blocks {
		b := &blocks[i]
		b.source = -1
		if found := places[b.identity()]; len(found) > 0 {
			at, _ := slices.BinarySearch(found, next)
			place := found[min(at, len(found)-1)]
			inOrder = inOrder && place >= next
			next = place + 1
			b.inherit(&written[place])
			rank = written[place].rank
		}
		b.rank = rank
	}
	return inOrder
}

// inherit takes from a block of the past what a form does not carry.
func (b *block) inherit(original *block) {
	b.source = original.source
	if len(b.Uses) > 0 {
		b.Uses[0].Kind = original.Uses[0].Kind
	}
	if len(b.Results) > 0 && b.Results[0].Status == transcript.Unstated {
		b.Results[0].Status = original.Results[0].Status
	}
}

// join makes one message of the blocks in a row that have the same source.
func join(blocks []block, past []transcript.Message) []transcript.Message {
	messages := []transcript.Message{}
	for i, b := range blocks {
		switch {
		case b.source < 0:
			messages = append(messages, b.Message)
		case i == 0 || blocks[i-1].source != b.source || b.Text != "":
			m := past[b.source]
			m.Text = b.Text
			m.Uses = b.Uses
			m.Results = b.Results
			messages = append(messages, m)
		default:
			m := &messages[len(messages)-1]
			m.Uses = append(m.Uses, b.Uses...)
			m.Results = append(m.Results, b.Results...)
		}
	}
	return messages
}
