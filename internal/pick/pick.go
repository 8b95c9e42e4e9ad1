// Package pick chooses, within a size, the blocks of text that are expected to hold the most of what will be needed.
package pick

import (
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/passage"
)

// A block is a passage, which stays or goes as a whole.
type block struct {
	passage.Passage
	prior float32
	// parent is the index of the block without which this one cannot stay. It is -1 for a header.
	parent, group int
	// tokens is what it costs. It is a rough estimate until isCounted is set.
	isCounted bool
	tokens    float32
	mentions  []fact.Mention
}

// count replaces the estimate of a block's tokens. Few blocks come near being kept, so only those are counted.
func (b *block) count() {
	if b.Text != nil && !b.isCounted {
		b.tokens = float32(estimator.O200k(b.String()))
		b.isCounted = true
	}
}

// gapTokens is about what the marker for a gap costs. It is charged even where line numbers show the gap, since scraps are harder to read.
const gapTokens = 3

// A Layout is blocks in groups, such as those of one call or one file. Each group has a header that says what its blocks are,
// and no block can stay without it.
type Layout struct {
	// blocks has each group's header, as a block with no text, and then its other blocks.
	blocks []block
	// headers has the index in blocks of each header.
	headers []int
	// heading is the index of the last heading.
	heading int
}

// NewLayout returns an empty layout with room for the passages of a history.
func NewLayout(h *passage.History) *Layout {
	lines := 0
	for i := range h.Calls {
		lines += h.Calls[i].Stored.Len() + 1
		for _, text := range h.Calls[i].Values {
			lines += text.Len()
		}
	}
	return &Layout{blocks: make([]block, 0, lines)}
}

// AddGroup starts a group, and returns its number. Its header costs some tokens, and mentions some items.
func (l *Layout) AddGroup(tokens float32, mentions []fact.Mention) int {
	group := len(l.headers)
	l.headers = append(l.headers, len(l.blocks))
	l.blocks = append(l.blocks, block{tokens: tokens, parent: -1, group: group, mentions: mentions})
	return group
}

// Add adds a passage to the last group, with any worth that it has beyond its names and lines.
// One under a heading can stay only with the last heading that was added.
func (l *Layout) Add(p passage.Passage, prior float32) {
	b := block{Passage: p, prior: prior, group: len(l.headers) - 1, tokens: p.Tokens(), mentions: p.Text.Mentions(p.Start, p.End)}
	b.parent = l.headers[b.group]
	switch {
	case b.IsHeading:
		l.heading = len(l.blocks)
	case b.UnderHeading && l.blocks[l.heading].Text == b.Text:
		b.parent = l.heading
	}
	l.blocks = append(l.blocks, b)
}

// span returns the indexes of a group's header and of the block after its last.
func (l *Layout) span(group int) (start, end int) {
	if group+1 == len(l.headers) {
		return l.headers[group], len(l.blocks)
	}
	return l.headers[group], l.headers[group+1]
}

// endOfChildren returns the index after the last block that is under a heading.
func (l *Layout) endOfChildren(heading int) int {
	end := heading + 1
	for end < len(l.blocks) && l.blocks[end].parent == heading {
		end++
	}
	return end
}
