package foresight

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

const (
	// blockLines is how many lines stay or go together. Fewer would score higher, and read as scraps.
	blockLines = 4
	// shortValue is the length up to which a string of an input, such as a path, stays with its call.
	shortValue = 160
	gap        = "[…]\n"
	// gapTokens and removedTokens are about what the markers cost.
	gapTokens     = 3
	removedTokens = 4
)

// A block is some lines of a call. A call's first block is its frame instead: the short strings of
// its input, and the markers. No other block of a call can stay without its frame.
type block struct {
	call int
	// text is nil for a frame. Otherwise the block is its lines from start up to end.
	text       *fact.Text
	start, end int
	mentions   []fact.Mention
	tokens     float32
	prior      float32
}

func (f *field) isShort() bool {
	return len(f.Whole) <= shortValue || strings.HasSuffix(strings.ToLower(f.value.Key), "path")
}

// addBlocks divides candidate i into blocks. It takes the tokens of a piece to be spread evenly over its bytes.
func (p *Plan) addBlocks(i int) {
	c := &p.calls[i]
	at := len(p.blocks)
	p.blocks = append(p.blocks, block{})
	frame := block{call: i, tokens: float32(c.InputTokens + removedTokens)}
	for _, f := range c.input {
		if f.isShort() {
			frame.mentions = append(frame.mentions, f.Mentions(0, f.Len())...)
			continue
		}
		tokens := float32(c.InputTokens*(f.value.End-f.value.Start)) / float32(len(c.Use.Input))
		frame.tokens += gapTokens - tokens
		p.divide(i, f.Text, tokens)
	}
	p.blocks[at] = frame
	for _, f := range c.result {
		first := len(p.blocks)
		p.divide(i, f.Text, float32(c.ResultTokens))
		for j := first; j < len(p.blocks); j++ {
			p.blocks[j].prior = p.prior(c, &p.blocks[j])
		}
	}
}

func (p *Plan) divide(call int, text *fact.Text, tokens float32) {
	for start := 0; start < text.Len(); start += blockLines {
		end := min(start+blockLines, text.Len())
		share := float32(tokens*float32(len(text.Lines(start, end)))) / float32(len(text.Whole))
		p.blocks = append(p.blocks, block{call: call, text: text, start: start, end: end, mentions: text.Mentions(start, end), tokens: share})
	}
}

// write returns the input and result of candidate i with only the blocks that are kept.
func (p *Plan) write(i int, kept []bool) (input, result string) {
	c := &p.calls[i]
	next := p.frames[i] + 1
	// excerpt takes the blocks of the call's next text, and reports whether any of them is kept.
	excerpt := func(text *fact.Text) (lines string, anyKept bool) {
		var out strings.Builder
		for start := 0; start < text.Len(); start += blockLines {
			if kept[next] {
				out.WriteString(text.Lines(start, p.blocks[next].end))
				anyKept = true
			} else if start == 0 || kept[next-1] {
				out.WriteString(gap)
			}
			next++
		}
		if anyKept && kept[next-1] {
			return out.String(), true
		}
		return strings.TrimSuffix(out.String(), "\n"), anyKept
	}
	fields := c.input
	input = jstext.Replace(c.Use.Input, p.texts.Values(c.Use.Input), func(value string) string {
		if !fields[0].isShort() {
			value, _ = excerpt(fields[0].Text)
		}
		fields = fields[1:]
		return value
	})
	if len(c.result) == 0 {
		return input, c.Result.Text
	}
	if result, anyKept := excerpt(c.result[0].Text); anyKept {
		return input, result
	}
	return input, strategy.ResultRemoved
}

// The model learns only from what an agent writes again. The priors give a worth, in the unit
// of a chance, to what an agent may merely need to know and could not guess.
const (
	// valuePrior is for a block with one or two hashes or long numbers. A block with more is a listing.
	valuePrior = 0.05
	// troublePrior is for a block that reports trouble, unless it is the text of a file.
	troublePrior = 0.02
	// endingPrior is for the last block of a command that failed.
	endingPrior = 0.05
)

var troubleWords = []string{"rror", "ERROR", "FAIL", "failed", "panic", "fatal", "warning", "Exception", "rejected", "denied"}

// prior returns the worth of a block of a call's result, beyond its names and lines.
func (u *Usage) prior(c *call, b *block) float32 {
	values := 0
	for _, m := range b.mentions {
		if kind := u.texts.Items[m.Item].Kind; (kind == fact.Hash || kind == fact.Number) && !u.items[m.Item].inFloor {
			values++
		}
	}
	worth := valuePrior * flag(values == 1 || values == 2)
	if c.Use.Kind == transcript.Shell || c.Use.Kind == transcript.Other {
		lines := b.text.Lines(b.start, b.end)
		reportsTrouble := slices.ContainsFunc(troubleWords, func(word string) bool { return strings.Contains(lines, word) })
		endsFailure := b.end == b.text.Len() && c.Result.Status == transcript.Failed
		worth += troublePrior*flag(reportsTrouble) + endingPrior*flag(endsFailure)
	}
	return worth
}
