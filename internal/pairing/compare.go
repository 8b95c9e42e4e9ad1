package pairing

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// A Comparison lines a compacted conversation up with its past. It goes by
// content alone, so it holds for a strategy that builds its messages afresh.
type Comparison struct {
	Past   *Index
	Output []transcript.Message
	// Source gives, for each output message, the index of the past message that
	// it came from, or -1 if the strategy added it.
	Source []int
	// After gives, for each of the past's calls, what the output has of it.
	// Use or Result is nil if that half is gone.
	After []transcript.Call

	texts []int // for each past message, the output message that still has its text, or -1
}

// Compare matches the messages of output with those of the past: by call id
// where they have one, and otherwise by text, in order.
func (x *Index) Compare(output []transcript.Message) *Comparison {
	c := &Comparison{Past: x, Output: output, Source: make([]int, len(output)), texts: slices.Repeat([]int{-1}, len(x.Messages))}
	c.matchByID()
	c.matchByText()
	for j, i := range c.Source {
		if i >= 0 && x.Messages[i].HasText() && isMarked(output[j].Text, x.Messages[i].Text) {
			c.texts[i] = j
		}
	}
	return c
}

func (c *Comparison) matchByID() {
	c.After = make([]transcript.Call, len(c.Past.Calls))
	next := 0
	for j := range c.Output {
		m := &c.Output[j]
		var sources []int
		for k := range m.Results {
			if h, after := c.find(m.Results[k].ID); h != nil {
				after.Result, after.ResultAt = &m.Results[k], j
				sources = h.results
			}
		}
		for k := range m.Uses {
			if h, after := c.find(m.Uses[k].ID); h != nil {
				after.Use, after.UseAt = &m.Uses[k], j
				sources = h.uses
			}
		}
		c.Source[j] = -1
		if len(sources) > 0 {
			at, _ := slices.BinarySearch(sources, next)
			c.Source[j] = sources[min(at, len(sources)-1)]
			next = c.Source[j] + 1
		}
	}
	for i, call := range c.Past.Calls {
		h := &c.Past.holders[call.Number]
		c.After[i] = c.After[h.lastCall]
		if len(h.uses) > 1 && c.After[i].Use != nil {
			c.preferOwnUse(i)
		}
	}
}

// find returns the holders of an id in the past, or nil, and the place to note what the output has of its call.
func (c *Comparison) find(id string) (*holders, *transcript.Call) {
	number, known := c.Past.numbers[id]
	if !known {
		return nil, nil
	}
	h := &c.Past.holders[number]
	if h.lastCall < 0 {
		return h, &transcript.Call{}
	}
	return h, &c.After[h.lastCall]
}

// preferOwnUse points a call whose id repeats at the use that it really had, if that is still there.
func (c *Comparison) preferOwnUse(call int) {
	own := c.Past.Calls[call]
	if j := slices.Index(c.Source, own.UseAt); j >= 0 {
		for k := range c.Output[j].Uses {
			if use := &c.Output[j].Uses[k]; use.ID == own.Use.ID && use.Input == own.Use.Input {
				c.After[call].Use, c.After[call].UseAt = use, j
			}
		}
	}
}

// matchByText places the other messages between their neighbours that have ids.
// A message matches the next text of the past even if a note was added to it,
// and a later text only if it equals it.
func (c *Comparison) matchByText() {
	past := c.Past.Messages
	// The next match lies in past[next:limit]. limit is the source of output message limitUntil, the next that has an id.
	next := 0
	limit, limitUntil := 0, -1
	for j := range c.Output {
		if c.Source[j] >= 0 {
			next = max(next, c.Source[j]+1)
			continue
		}
		m := &c.Output[j]
		if j > limitUntil {
			limit, limitUntil = len(past), len(c.Output)
			if k := slices.IndexFunc(c.Source[j:], func(i int) bool { return i >= 0 }); k >= 0 {
				limit, limitUntil = c.Source[j+k], j+k
			}
		}
		for next < limit && !past[next].HasText() {
			next++
		}
		if next < limit && past[next].Role == m.Role && isMarked(m.Text, past[next].Text) {
			c.Source[j] = next
			next++
			continue
		}
		equal := c.Past.byText[m.Text]
		if at, _ := slices.BinarySearch(equal, next); at < len(equal) && equal[at] < limit && past[equal[at]].Role == m.Role {
			c.Source[j] = equal[at]
			next = equal[at] + 1
		}
	}
}

// isMarked reports whether text is original, with at most a note before or after it.
func isMarked(text, original string) bool {
	return strings.HasPrefix(text, original) || strings.HasSuffix(text, original)
}

// Text returns the text that past message i has in the output, a note included,
// and whether it had text that is still there whole.
func (c *Comparison) Text(i int) (text string, kept bool) {
	if j := c.texts[i]; j >= 0 {
		return c.Output[j].Text, true
	}
	return "", false
}

// LostText reports whether past message i had text that was removed or altered.
func (c *Comparison) LostText(i int) bool { return c.texts[i] < 0 && c.Past.Messages[i].HasText() }

// KeptInput reports whether the output has the input of the past's call i unchanged.
func (c *Comparison) KeptInput(i int) bool {
	return c.After[i].Use != nil && c.After[i].Use.Input == c.Past.Calls[i].Use.Input
}

// KeptResult reports whether the output has the result of the past's call i unchanged.
func (c *Comparison) KeptResult(i int) bool {
	return c.After[i].Result != nil && c.After[i].Result.Text == c.Past.Calls[i].Result.Text
}

// KeptWhole reports whether the output has both.
func (c *Comparison) KeptWhole(i int) bool { return c.KeptInput(i) && c.KeptResult(i) }

// KeepsFloor reports whether the output has all the prose and every pinned call of the past, unchanged.
func (c *Comparison) KeepsFloor() bool {
	for i := range c.Past.Messages {
		if c.LostText(i) {
			return false
		}
	}
	for i, call := range c.Past.Calls {
		if call.Pinned && !c.KeptWhole(i) {
			return false
		}
	}
	return true
}

// Summarised reports whether the output has a summary that the past did not.
func (c *Comparison) Summarised() bool {
	for j, i := range c.Source {
		if i < 0 && c.Output[j].Origin == transcript.Summary {
			return true
		}
	}
	return false
}
