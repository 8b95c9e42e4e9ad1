package foresight

import (
	"math"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

// Features describe one item with numbers from about 0 to 1.
type Features [32]float32

// scale is about a tenth of log2(1+n). It is exact arithmetic, so every processor agrees.
func scale(n int32) float32 {
	return float32(math.Float32bits(float32(max(n, 0)+1))-127<<23) / (10 << 23)
}

func flag(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// recency is 1 for now, and falls to 0 for long ago or never.
func (s *Survey) recency(then int32) float32 {
	if then == 0 {
		return 0
	}
	return max(1-scale(s.now+1-then), 0.05)
}

// heat is how lately anyone wrote an item, in prose or in an input.
func (s *Survey) heat(n int32) float32 {
	if n < 0 {
		return 0
	}
	return s.recency(max(s.items[n].lastWritten, s.items[n].lastSaid))
}

// heatAround is the most heat of any other item within reach of an item's line.
func (s *Survey) heatAround(n int32, reach int) (heat float32) {
	it, latest := &s.items[n], int32(0)
	_, mentions := it.text.span(max(int(it.line)-reach, 0), min(int(it.line)+reach+1, len(it.text.lines)))
	// A line of minified code can have thousands.
	for _, m := range mentions[:min(len(mentions), 40)] {
		if other := &s.items[m.item]; m.item != n {
			latest = max(latest, other.lastWritten, other.lastSaid)
		}
	}
	return s.recency(latest)
}

// Features returns those of an item that is at risk.
func (s *Survey) Features(n int32) Features {
	it, kind := &s.items[n], s.memo.kinds[n]
	c, l, f := &s.calls[it.call], it.text.lines[it.line], file{name: -1}
	if c.file != nil {
		f = *c.file
	}
	features := Features{
		scale(s.memo.lengths[n]), scale(it.inInputs) * 3, scale(it.inResults) * 3, scale(it.inCalls) * 3,
		s.recency(it.first), s.recency(it.last), s.recency(it.lastWritten), scale(s.turn-c.turn) * 3, scale(s.now - s.turnStart),
		flag(it.inInput), flag(it.replaced), flag(c.Result.Status == transcript.Failed),
		flag(c.Use.Kind == transcript.Read), flag(c.Use.Kind == transcript.Search), flag(c.Use.Kind == transcript.Edit), flag(c.Use.Kind == transcript.Shell),
		scale(int32(len(it.text.lines))), scale(it.line), scale(int32(len(it.text.lines)) - it.line - 1),
		s.recency(f.lastRead), s.recency(f.lastEdit), scale(f.reads) * 3, scale(f.edits) * 3, s.heat(f.name),
		flag(f.lastRead > c.at), flag(f.lastEdit > c.at), s.heatAround(n, 0), s.heatAround(n, 4),
	}
	own := [4]float32{flag(kind == fact.File), flag(kind == fact.Identifier), flag(kind == fact.Hash), flag(it.declared)}
	if kind == fact.Line {
		_, mentions := it.text.span(int(it.line), int(it.line)+1)
		own = [4]float32{flag(l.isComment), scale(int32(l.indent)) * 2, scale(int32(len(mentions))) * 3, flag(it.declared)}
	}
	copy(features[len(features)-len(own):], own[:])
	return features
}
