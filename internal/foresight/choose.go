package foresight

import (
	"container/heap"
	"slices"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/strategy"
)

// A Plan is the blocks of a past with the chances of its items. Every budget can share it.
type Plan struct {
	*Usage
	chances Chances
	blocks  []block
	// frames has the index in blocks of each call's frame, which its other blocks follow, and then the number of blocks.
	frames []int
}

// Plan divides the past into blocks.
func (u *Usage) Plan(chances Chances) *Plan {
	p := &Plan{Usage: u, chances: chances, frames: []int{0}}
	for i := range u.calls {
		p.addBlocks(i)
		p.frames = append(p.frames, len(p.blocks))
	}
	return p
}

// Strategy returns the strategy that spends a budget by the plan. It can compact only the plan's own past.
func (p *Plan) Strategy(budget strategy.Budget) strategy.Strategy {
	const overfill = 1.03 // The sizes of blocks are estimates, and trimming is exact.
	return strategy.Choosing(budget, func(selection *strategy.Selection) {
		c := &choice{Plan: p, missing: slices.Clone(p.chances), kept: make([]bool, len(p.blocks)), summed: make([]int32, len(p.chances))}
		c.fill(float32(selection.Spare()) * overfill)
		c.trim(selection.Spare())
		for _, i := range c.order {
			if b := &p.blocks[i]; b.text == nil {
				input, result := p.write(b.call, c.kept)
				selection.KeepAs(b.call, input, result)
			}
		}
		selection.KeepNewest()
	})
}

// A choice is the blocks that are kept for one budget.
type choice struct {
	*Plan
	// missing has the chance of each item that no kept block has, and 0 for the others.
	missing Chances
	kept    []bool
	// order lists the kept blocks as they were chosen. A call's frame comes before its other blocks.
	order []int
	// sums counts the calls of worth. summed has the last of them that met each item, so that an item counts once in each.
	sums   int32
	summed []int32
}

func (c *choice) frameOf(i int) int { return c.frames[c.blocks[i].call] }

// cost returns the tokens that keeping a block adds, with the gaps that it opens or closes, and its frame if that is not kept yet.
func (c *choice) cost(i int) float32 {
	b := &c.blocks[i]
	if b.text == nil {
		return b.tokens
	}
	tokens := b.tokens + gapTokens
	if b.start == 0 || c.kept[i-1] {
		tokens -= gapTokens
	}
	if b.end == b.text.Len() || c.kept[i+1] {
		tokens -= gapTokens
	}
	if frame := c.frameOf(i); !c.kept[frame] {
		tokens += c.blocks[frame].tokens
	}
	return max(tokens, 1)
}

// worth returns how many needed items a block is expected to add for each token of its cost.
func (c *choice) worth(i int) float32 {
	c.sums++
	gain := c.addMissing(c.blocks[i].prior, c.blocks[i].mentions)
	if frame := c.frameOf(i); gain > 0 && !c.kept[frame] {
		gain = c.addMissing(gain, c.blocks[frame].mentions)
	}
	return gain / max(c.cost(i), 1)
}

func (c *choice) addMissing(gain float32, mentions []fact.Mention) float32 {
	for _, m := range mentions {
		if c.summed[m.Item] != c.sums {
			c.summed[m.Item] = c.sums
			gain += c.missing[m.Item]
		}
	}
	return gain
}

func (c *choice) keep(i int) {
	c.kept[i] = true
	c.order = append(c.order, i)
	for _, m := range c.blocks[i].mentions {
		c.missing[m.Item] = 0
	}
}

// fill keeps the block of most worth until the spare tokens are spent. An offer is checked
// when it comes up, since its worth falls as other blocks are kept.
func (c *choice) fill(spare float32) {
	const smallestBlock = 8
	var offers queue
	makeOffers := func(start, end int) {
		for i := start; i < end; i++ {
			if worth := c.worth(i); worth > 0 && !c.kept[i] {
				heap.Push(&offers, offer{i, worth})
			}
		}
	}
	makeOffers(0, len(c.blocks))
	for len(offers) > 0 && spare > smallestBlock {
		i := offers[0].block
		worth := c.worth(i)
		if worth < offers[0].worth && worth > 0 && !c.kept[i] {
			offers[0].worth = worth
			heap.Fix(&offers, 0)
			continue
		}
		heap.Pop(&offers)
		if worth == 0 || c.kept[i] || c.cost(i) > spare {
			continue
		}
		spare -= c.cost(i)
		// Keeping a block makes its neighbours cheaper, and keeping a frame does so for the whole call. Those are offered again.
		start, end := c.frameOf(i), c.frames[c.blocks[i].call+1]
		if c.kept[start] {
			start, end = max(i-1, start), min(i+2, end)
		} else if i != start {
			c.keep(start)
		}
		c.keep(i)
		makeOffers(start, end)
	}
}

// trim gives up the blocks that were chosen last until the exact size fits.
func (c *choice) trim(spare int) {
	for len(c.order) > 0 {
		excess := -spare
		for call := range c.calls {
			excess += c.size(call)
		}
		if excess <= 0 {
			return
		}
		for over := float32(excess); over > 0 && len(c.order) > 0; {
			last := c.order[len(c.order)-1]
			c.order = c.order[:len(c.order)-1]
			c.kept[last] = false
			over -= c.blocks[last].tokens + 1
		}
	}
}

// size returns the exact tokens of what is kept of a call.
func (c *choice) size(call int) int {
	if !c.kept[c.frames[call]] {
		return 0
	}
	input, result := c.write(call, c.kept)
	whole := &c.calls[call]
	return min(c.past.Meter.Text(input).Tokens, whole.InputTokens) + min(c.past.Meter.Text(result).Tokens, whole.ResultTokens)
}

type offer struct {
	block int
	worth float32
}

// A queue is a heap with the best offer first, and of equals the newest.
type queue []offer

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(x any)    { *q = append(*q, x.(offer)) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.worth > b.worth || a.worth == b.worth && a.block > b.block
}

// Pop returns nothing, since the caller has read the offer already.
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
