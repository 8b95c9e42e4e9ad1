package foresight

import (
	"container/heap"
	"context"
	"slices"

	"github.com/jevbench/jevbench/strategy"
)

// Strategy returns the strategy that keeps what the model expects to be needed.
func Strategy(model *Model, budget strategy.Budget) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		s := NewSurvey(past, &Memo{})
		return s.Plan(model.Chances(s)).Strategy(budget).Compact(ctx, past)
	})
}

// A Plan is a surveyed past with its chances, ready for any budget.
type Plan struct {
	*Survey
	*layout
	chances Chances
	// offers has the worth of each block while nothing is kept.
	offers queue
}

// Plan divides the past into blocks.
func (s *Survey) Plan(chances Chances) *Plan {
	p := &Plan{Survey: s, layout: s.layOut(), chances: chances}
	c := p.newChoice()
	for i := range p.blocks {
		if worth := c.worth(int32(i)); worth > 0 {
			p.offers = append(p.offers, offer{int32(i), worth})
		}
	}
	heap.Init(&p.offers)
	return p
}

// Strategy is for the plan's own past only.
func (p *Plan) Strategy(budget strategy.Budget) strategy.Strategy {
	return strategy.Choosing(budget, func(selection *strategy.Selection) {
		c := p.newChoice()
		c.fill(float32(selection.Spare()) * 1.03)
		c.trim(selection.Spare())
		for _, b := range c.order {
			if p.blocks[b].text == nil {
				input, result := p.write(p.layout, p.blocks[b].call, c.kept)
				selection.KeepAs(int(p.blocks[b].call), input, result)
			}
		}
		selection.KeepNewest()
	})
}

// A choice takes blocks by the number of new needed items that they are expected to have for each token.
type choice struct {
	*Plan
	// left is the chance of each item that no kept block has.
	left Chances
	kept []bool
	// order lists the kept blocks. A call's own comes before its others.
	order []int32
	// seen says in which count an item was last met.
	seen  []int32
	count int32
}

func (p *Plan) newChoice() *choice {
	return &choice{Plan: p, left: slices.Clone(p.chances), kept: make([]bool, len(p.blocks)), seen: make([]int32, len(p.chances))}
}

func (c *choice) own(i int32) int32 { return c.starts[c.blocks[i].call] }

// cost includes the call's own block if that is not kept yet, and the gap that a block opens or closes.
func (c *choice) cost(i int32) float32 {
	b := &c.blocks[i]
	if b.text == nil {
		return b.tokens
	}
	tokens := b.tokens + gapTokens
	if b.from == 0 || c.kept[i-1] {
		tokens -= gapTokens
	}
	if int(b.to) == len(b.text.lines) || c.kept[i+1] {
		tokens -= gapTokens
	}
	if !c.kept[c.own(i)] {
		tokens += c.blocks[c.own(i)].tokens
	}
	return max(tokens, 1)
}

func (c *choice) worth(i int32) float32 {
	gain := c.blocks[i].prior
	c.count++
	add := func(item int32) {
		if c.seen[item] != c.count {
			c.seen[item], gain = c.count, gain+c.left[item]
		}
	}
	if c.eachMention(&c.blocks[i], add); gain > 0 && !c.kept[c.own(i)] {
		c.eachMention(&c.blocks[c.own(i)], add)
	}
	return gain / max(c.cost(i), 1)
}

func (c *choice) keep(i int32) {
	c.kept[i], c.order = true, append(c.order, i)
	c.eachMention(&c.blocks[i], func(item int32) { c.left[item] = 0 })
}

// fill is greedy. An offer's worth is checked when it comes up, and it is made again wherever a block gets cheaper.
func (c *choice) fill(spare float32) {
	offers := slices.Clone(c.offers)
	renew := func(from, to int32) {
		for i := from; i < to; i++ {
			if worth := c.worth(i); worth > 0 && !c.kept[i] {
				heap.Push(&offers, offer{i, worth})
			}
		}
	}
	const leastBlock = 8
	for len(offers) > 0 && spare > leastBlock {
		best := offers[0]
		i, own := best.block, c.own(best.block)
		if worth := c.worth(i); worth < best.worth && worth > 0 && !c.kept[i] {
			offers[0].worth = worth
			heap.Fix(&offers, 0)
			continue
		} else if offers.dropFirst(); worth == 0 || c.kept[i] || c.cost(i) > spare {
			continue
		}
		spare -= c.cost(i)
		from, to := max(i-1, own), min(i+2, c.starts[c.blocks[i].call+1])
		if !c.kept[own] {
			from, to = own, c.starts[c.blocks[i].call+1]
			c.keep(own)
		}
		if i != own {
			c.keep(i)
		}
		renew(from, to)
	}
}

// trim gives up the last blocks until the exact size fits.
func (c *choice) trim(spare int) {
	sizes := make([]int, len(c.calls))
	stale := slices.Clone(c.order)
	for excess := -spare; ; {
		for _, i := range stale {
			if call := c.blocks[i].call; c.blocks[i].text == nil {
				excess, sizes[call] = excess-sizes[call], 0
				if c.kept[i] {
					input, result := c.write(c.layout, call, c.kept)
					sizes[call] = min(c.past.Meter.Text(input).Tokens, c.calls[call].InputTokens) + min(c.past.Meter.Text(result).Tokens, c.calls[call].ResultTokens)
				}
				excess += sizes[call]
			}
		}
		if stale = stale[:0]; excess <= 0 || len(c.order) == 0 {
			return
		}
		for over := float32(excess); over > 0 && len(c.order) > 0; {
			i := c.order[len(c.order)-1]
			c.kept[i], c.order, stale = false, c.order[:len(c.order)-1], append(stale, c.own(i))
			over -= c.blocks[i].tokens + 1
		}
		slices.Sort(stale)
		stale = slices.Compact(stale)
	}
}

type offer struct {
	block int32
	worth float32
}

// A queue is a heap with the best offer first, and of equals the newest.
type queue []offer

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(x any)    { *q = append(*q, x.(offer)) }
func (q *queue) dropFirst()    { heap.Pop(q) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.worth > b.worth || a.worth == b.worth && a.block > b.block
}

// Pop returns nothing, which spares an allocation.
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
