package foresight

import (
	"math"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

// Features describe one item with numbers from about 0 to 1.
type Features [32]float32

// scale is about a tenth of log2(1+n). It is exact arithmetic, so every processor agrees.
func scale[N int | int32](n N) float32 {
	return float32(math.Float32bits(float32(max(n, 0)+1))-127<<23) / (10 << 23)
}

func flag(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// recency is 1 for now, and falls to 0.05 for long ago. It is 0 for never.
func (u *Usage) recency(then int32) float32 {
	if then == 0 {
		return 0
	}
	return max(1-scale(u.now+1-then), 0.05)
}

// lastUse returns when anyone last wrote an item, in prose or in an input. n may be -1, for no item.
func (u *Usage) lastUse(n int32) int32 {
	if n < 0 {
		return 0
	}
	return max(u.items[n].lastWritten, u.items[n].lastSaid)
}

// lastUseNear returns the latest use of any other item within reach lines of an item.
func (u *Usage) lastUseNear(n int32, reach int) (latest int32) {
	const mostMentions = 40 // A line of minified code can have thousands.
	it := &u.items[n]
	mentions := it.text.Mentions(max(it.line-reach, 0), min(it.line+reach+1, it.text.Len()))
	for _, m := range mentions[:min(len(mentions), mostMentions)] {
		if m.Item != n {
			latest = max(latest, u.lastUse(m.Item))
		}
	}
	return latest
}

// Features returns those of an item that is at risk.
func (u *Usage) Features(n int32) Features {
	it := &u.items[n]
	c := it.call
	f := file{name: -1}
	if c.file != nil {
		f = *c.file
	}
	ofKind := u.featuresOfKind(n)
	return Features{
		// How much the item was used, and when.
		scale(u.texts.Items[n].Len), scale(it.inInputs) * 3, scale(it.inResults) * 3, scale(it.inCalls) * 3,
		u.recency(it.first), u.recency(it.last), u.recency(it.lastWritten), scale(u.turn-c.turn) * 3, scale(u.now - u.turnStart),
		// The newest call that has it, and its place there.
		flag(it.inInput), flag(it.replaced), flag(c.Result.Status == transcript.Failed),
		flag(c.Use.Kind == transcript.Read), flag(c.Use.Kind == transcript.Search),
		flag(c.Use.Kind == transcript.Edit), flag(c.Use.Kind == transcript.Shell),
		scale(it.text.Len()), scale(it.line), scale(it.text.Len() - it.line - 1),
		// The file of that call.
		u.recency(f.lastRead), u.recency(f.lastEdit), scale(f.reads) * 3, scale(f.edits) * 3, u.recency(u.lastUse(f.name)),
		flag(f.lastRead > c.at), flag(f.lastEdit > c.at),
		// Its neighbours, and what it is.
		u.recency(u.lastUseNear(n, 0)), u.recency(u.lastUseNear(n, 4)),
		ofKind[0], ofKind[1], ofKind[2], flag(it.declared),
	}
}

// featuresOfKind returns the features that mean one thing for a name and another for a line.
func (u *Usage) featuresOfKind(n int32) [3]float32 {
	if kind := u.texts.Items[n].Kind; kind != fact.Line {
		return [3]float32{flag(kind == fact.File), flag(kind == fact.Identifier), flag(kind == fact.Hash)}
	}
	it := &u.items[n]
	line := fact.WithoutLineNumber(it.text.Lines(it.line, it.line+1))
	trimmed := strings.TrimLeft(line, " \t")
	isComment := trimmed[0] == '/' || trimmed[0] == '#' || trimmed[0] == '*'
	indent := min(len(line)-len(trimmed), 32)
	return [3]float32{flag(isComment), scale(indent) * 2, scale(len(it.text.Mentions(it.line, it.line+1))) * 3}
}
