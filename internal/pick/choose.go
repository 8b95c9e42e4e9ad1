package pick

import (
	"container/heap"
	"iter"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/passage"
)

// Terms say what to choose by.
type Terms struct {
	// Worth has that of each item of the index. Choose changes it.
	Worth []float32
	// Tokens is the most that Size may come to. Size measures a choice exactly.
	Tokens int
	Size   func(*Choice) int
	// Required lists the groups whose headers come first, in that order. They may take up to RequiredTokens.
	Required       []int
	RequiredTokens int
	// Usable reports whether a passage may be kept. It is asked only about those that would be.
	Usable func(passage.Passage) bool
	// FillsUp is set if tokens that are left over go to the last blocks, whatever their worth.
	FillsUp bool
}

// A Choice is the blocks that are kept.
type Choice struct {
	layout *Layout
	terms  Terms
	// spare is about how many tokens are left.
	spare        float32
	kept, barred []bool
	// order lists the kept blocks as they were chosen. A header comes before its blocks.
	order  []int
	offers queue
	// sums counts the calls of worth. summed has the last of them that met each item, so that an item counts once in each.
	sums   int32
	summed []int32
}

// Choose takes the block of most worth for its cost, again and again, until the size is reached. A layout can be chosen from once.
func (l *Layout) Choose(terms Terms) *Choice {
	c := &Choice{
		layout: l, terms: terms, kept: make([]bool, len(l.blocks)), barred: make([]bool, len(l.blocks)), summed: make([]int32, len(terms.Worth)),
	}
	c.spare = float32(terms.RequiredTokens)
	for _, group := range terms.Required {
		c.take(l.headers[group])
	}
	for i := range l.blocks {
		if worth := c.worth(i); worth > 0 {
			c.offers = append(c.offers, offer{i, worth})
		}
	}
	heap.Init(&c.offers)

	// Costs are estimates. So the first round spends most of the size, and the last a little more than an exact count leaves.
	for _, share := range []float32{0.9, 1.1} {
		c.spare = share * float32(terms.Tokens-terms.Size(c))
		c.fill(share > 1)
	}
	c.trim()
	return c
}

// Groups yields the number of each group that is kept, with its kept passages, in the order of the layout.
func (c *Choice) Groups() iter.Seq2[int, []passage.Passage] {
	return func(yield func(int, []passage.Passage) bool) {
		for group := range c.layout.headers {
			start, end := c.layout.span(group)
			if !c.kept[start] {
				continue
			}
			var kept []passage.Passage
			for i := start + 1; i < end; i++ {
				if c.kept[i] {
					kept = append(kept, c.layout.blocks[i].Passage)
				}
			}
			if !yield(group, kept) {
				return
			}
		}
	}
}

// cost returns the tokens that keeping a block adds, with the gaps that it opens or closes, and its parents if they are not kept yet.
func (c *Choice) cost(i int) float32 {
	blocks := c.layout.blocks
	b := &blocks[i]
	if b.Text == nil {
		return b.tokens
	}
	tokens := b.tokens + gapTokens
	if b.Start == 0 || c.kept[i-1] && blocks[i-1].Text == b.Text {
		tokens -= gapTokens
	}
	if b.End == b.Text.Len() || i+1 < len(blocks) && c.kept[i+1] && blocks[i+1].Text == b.Text {
		tokens -= gapTokens
	}
	if !c.kept[b.parent] {
		tokens += c.cost(b.parent)
	}
	return tokens
}

// worth returns what a block adds for each token of its cost. It is 0 if the block cannot be added.
func (c *Choice) worth(i int) float32 {
	if c.kept[i] || c.barred[i] {
		return 0
	}
	c.sums++
	b := &c.layout.blocks[i]
	gain := c.addItems(b.prior, b.mentions)
	if gain == 0 {
		return 0
	}
	for parent := b.parent; parent >= 0 && !c.kept[parent]; parent = c.layout.blocks[parent].parent {
		gain = c.addItems(gain, c.layout.blocks[parent].mentions)
	}
	return gain / max(c.cost(i), 1)
}

func (c *Choice) addItems(gain float32, mentions []fact.Mention) float32 {
	for _, m := range mentions {
		if c.summed[m.Item] != c.sums {
			c.summed[m.Item] = c.sums
			gain += c.terms.Worth[m.Item]
		}
	}
	return gain
}

// take keeps a block with its parents, if it fits and is usable.
func (c *Choice) take(i int) bool {
	b := &c.layout.blocks[i]
	if c.kept[i] || c.cost(i) > c.spare || !c.isUsable(i) {
		return false
	}
	if b.parent >= 0 && !c.kept[b.parent] && !c.isUsable(b.parent) {
		b.parent = c.layout.headers[b.group] // It has to do without its heading.
	}
	c.spare -= c.cost(i)
	c.keep(i)
	return true
}

func (c *Choice) isUsable(i int) bool {
	b := &c.layout.blocks[i]
	c.barred[i] = c.barred[i] || b.Text != nil && !c.terms.Usable(b.Passage)
	return !c.barred[i]
}

func (c *Choice) keep(i int) {
	if i < 0 || c.kept[i] {
		return
	}
	c.keep(c.layout.blocks[i].parent)
	c.kept[i] = true
	c.order = append(c.order, i)
	for _, m := range c.layout.blocks[i].mentions {
		c.terms.Worth[m.Item] = 0
	}
}

// fill takes the best offers until the spare tokens are spent. An offer is checked when it comes up, since its worth
// falls as other blocks are kept. Only the last round passes over an offer that does not fit.
func (c *Choice) fill(isLast bool) {
	const smallestBlock = 8
	for len(c.offers) > 0 && c.spare > smallestBlock {
		i := c.offers[0].block
		if c.cost(i) <= c.spare {
			c.layout.blocks[i].count()
		}
		worth := c.worth(i)
		switch {
		case 0 < worth && worth < c.offers[0].worth:
			c.offers[0].worth = worth
			heap.Fix(&c.offers, 0)
		case worth == 0:
			heap.Pop(&c.offers)
		case c.cost(i) > c.spare && c.cost(i) < float32(c.terms.Tokens)/8 && !isLast:
			return
		default:
			heap.Pop(&c.offers)
			c.takeAndOffer(i)
		}
	}
	for i := len(c.kept) - 1; i >= 0 && c.terms.FillsUp && c.spare > smallestBlock; i-- {
		if c.layout.blocks[i].Text != nil {
			c.take(i)
		}
	}
}

// takeAndOffer takes a block, and offers again those that it makes cheaper: its neighbours or, with a new parent, all that are under that.
func (c *Choice) takeAndOffer(i int) {
	start, end := c.layout.span(c.layout.blocks[i].group)
	if parent := c.layout.blocks[i].parent; parent >= 0 && c.kept[parent] {
		start, end = max(i-1, start), min(i+2, end)
	} else if c.kept[start] && parent >= 0 {
		start, end = parent, c.layout.endOfChildren(parent)
	}
	if !c.take(i) {
		return
	}
	for j := start; j < end; j++ {
		if c.cost(j) <= 0 {
			c.take(j) // It is no longer than the marker for it.
		} else if worth := c.worth(j); worth > 0 {
			heap.Push(&c.offers, offer{j, worth})
		}
	}
}

// trim gives up the blocks that were chosen last until the exact size fits.
func (c *Choice) trim() {
	for len(c.order) > 0 {
		excess := float32(c.terms.Size(c) - c.terms.Tokens)
		if excess <= 0 {
			return
		}
		for excess > 0 && len(c.order) > 0 {
			last := c.order[len(c.order)-1]
			c.order = c.order[:len(c.order)-1]
			c.kept[last] = false
			excess -= c.layout.blocks[last].tokens + 1
		}
	}
}
