package foresight

import (
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/strategy"
)

const (
	// blockLines stay or go together. Fewer would score higher, and read as scraps.
	blockLines = 4
	// shortValue is the length up to which a string of an input, such as a path, stays with its call.
	shortValue = 160
	gap        = "[…]\n"
	// gapTokens and removedTokens are about what the markers cost.
	gapTokens, removedTokens = 3, 4
)

// A block is some lines of a call or, with no text, the call itself: its input's short strings, and markers.
type block struct {
	call int32
	text *text
	// from and to bound its lines.
	from, to int32
	tokens   float32
	prior    float32
}

// A layout divides the candidates into blocks.
type layout struct {
	blocks []block
	// starts has the index of each call's own block, which its others follow, and then the number of blocks.
	starts []int32
}

func isShort(t *text) bool { return len(t.text) <= shortValue || t.isPath }

// layOut takes the tokens of a piece to be spread evenly over its bytes.
func (s *Survey) layOut() *layout {
	l := &layout{}
	for i := range s.calls {
		c, own := &s.calls[i], len(l.blocks)
		l.starts, l.blocks = append(l.starts, int32(own)), append(l.blocks, block{call: int32(i), tokens: float32(c.InputTokens + removedTokens)})
		for v := range c.input.texts {
			if t, value := &c.input.texts[v], c.input.values[v]; !isShort(t) {
				tokens := float32(c.InputTokens*(value.End-value.Start)) / float32(len(c.Use.Input))
				l.blocks[own].tokens += gapTokens - tokens
				l.divide(i, t, tokens)
			}
		}
		for v := range c.result.texts {
			first := len(l.blocks)
			l.divide(i, &c.result.texts[v], float32(c.ResultTokens))
			for j := first; j < len(l.blocks); j++ {
				l.blocks[j].prior = s.prior(c, &l.blocks[j])
			}
		}
	}
	l.starts = append(l.starts, int32(len(l.blocks)))
	return l
}

func (l *layout) divide(call int, t *text, tokens float32) {
	for from := 0; from < len(t.lines); from += blockLines {
		to := min(from+blockLines, len(t.lines))
		lines, _ := t.span(from, to)
		l.blocks = append(l.blocks, block{int32(call), t, int32(from), int32(to), float32(tokens*float32(len(lines))) / float32(len(t.text)), 0})
	}
}

// eachMention visits those of a block.
func (s *Survey) eachMention(b *block, visit func(item int32)) {
	if b.text != nil {
		_, mentions := b.text.span(int(b.from), int(b.to))
		for _, m := range mentions {
			visit(m.item)
		}
		return
	}
	for v := range s.calls[b.call].input.texts {
		if t := &s.calls[b.call].input.texts[v]; isShort(t) {
			for _, m := range t.mentions {
				visit(m.item)
			}
		}
	}
}

// write returns a call's input and result with only the blocks that are kept.
func (s *Survey) write(l *layout, index int32, kept []bool) (input, result string) {
	c, next := &s.calls[index], l.starts[index]+1
	excerpt := func(t *text) (text string, some bool) {
		var out strings.Builder
		for inGap := false; next < l.starts[index+1] && l.blocks[next].text == t; next++ {
			if b := &l.blocks[next]; kept[next] {
				lines, _ := t.span(int(b.from), int(b.to))
				out.WriteString(lines)
				inGap, some = false, true
			} else if !inGap {
				out.WriteString(gap)
				inGap = true
			}
		}
		if some && kept[next-1] {
			return out.String(), true
		}
		return strings.TrimSuffix(out.String(), "\n"), some
	}
	v := -1
	input = jstext.Replace(c.Use.Input, c.input.values, func(value string) string {
		if v++; !isShort(&c.input.texts[v]) {
			value, _ = excerpt(&c.input.texts[v])
		}
		return value
	})
	if len(c.result.texts) == 0 {
		return input, c.Result.Text
	}
	if result, some := excerpt(&c.result.texts[0]); some {
		return input, result
	}
	return input, strategy.ResultRemoved
}
