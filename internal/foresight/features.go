package foresight

import (
	"cmp"
	"math"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/transcript"
)

// Features describe one item with numbers from about 0 to 1.
type Features [40]float32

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

// Features returns those of an item that the past has. Weights of version 1 know the first 32.
func (u *Usage) Features(n int32) Features {
	it := &u.items[n]
	var kind transcript.ToolKind
	var at, turn int32
	var failed bool
	f := file{name: -1}
	if c := it.text.Call; c != nil {
		kind = c.Use.Kind
		at = int32(c.At)
		turn = u.turnOf[c.At-1]
		failed = c.Result.Status == transcript.Failed
		f = *cmp.Or(u.files[it.text.File], &f)
	}
	isInput := it.text.Call != nil && it.text.Role != passage.Result
	ofKind := u.featuresOfKind(n)
	return Features{
		// How much the item was used, and when.
		scale(u.Past.Texts.Items[n].Len), scale(it.inInputs) * 3, scale(it.inResults) * 3, scale(it.inCalls) * 3,
		u.recency(it.first), u.recency(it.last), u.recency(it.lastWritten), scale(u.turn-turn) * 3, scale(u.now - u.turnStart),
		// The newest call that has it, and its place there.
		flag(isInput), flag(it.replaced), flag(failed),
		flag(kind == transcript.Read), flag(kind == transcript.Search), flag(kind == transcript.Edit), flag(kind == transcript.Shell),
		scale(it.text.Len()), scale(it.line), scale(it.text.Len() - it.line - 1),
		// The file of that call.
		u.recency(f.lastRead), u.recency(f.lastEdit), scale(f.reads) * 3, scale(f.edits) * 3, u.recency(u.lastUse(f.name)),
		flag(f.lastRead > at), flag(f.lastEdit > at),
		// Its neighbours, and what it is.
		u.recency(u.lastUseNear(n, 0)), u.recency(u.lastUseNear(n, 4)),
		ofKind[0], ofKind[1], ofKind[2], flag(it.declared),
		// What was said about it.
		u.recency(it.lastSaid), u.recency(it.lastNarrated), scale(it.inNarration) * 3, u.recency(it.lastPrompted),
		flag(it.inSummary), flag(at == 0), flag(turn == u.turn), flag(u.Past.Messages[len(u.Past.Messages)-1].HasText()),
	}
}

// featuresOfKind returns the features that mean one thing for a name and another for a line.
func (u *Usage) featuresOfKind(n int32) [3]float32 {
	if kind := u.Past.Texts.Items[n].Kind; kind != fact.Line {
		return [3]float32{flag(kind == fact.File), flag(kind == fact.Identifier), flag(kind == fact.Hash)}
	}
	it := &u.items[n]
	line := fact.WithoutLineNumber(it.text.Lines(it.line, it.line+1))
	trimmed := strings.TrimLeft(line, " \t")
	isComment := trimmed[0] == '/' || trimmed[0] == '#' || trimmed[0] == '*'
	indent := min(len(line)-len(trimmed), 32)
	return [3]float32{flag(isComment), scale(indent) * 2, scale(len(it.text.Mentions(it.line, it.line+1))) * 3}
}
