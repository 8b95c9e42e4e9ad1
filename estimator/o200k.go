package estimator

import (
	"math/bits"
	"runtime"
	"sync"
)

// O200k returns the number of tokens in s under OpenAI's o200k_base encoding.
// Text such as <|endoftext|> is ordinary text, and a lone surrogate or an invalid
// byte counts as one U+FFFD. It is safe for concurrent use.
//
// The count equals tiktoken's, except on characters newer than Go's
// [unicode.Version], which are taken for symbols.
func O200k(s string) int {
	c := counters.get()
	defer counters.put(c)
	return c.count(s)
}

// Preload starts to load the vocabulary of [O200k] in the background and returns
// at once. Calling it is optional: it lets a program do other work meanwhile.
func Preload() {
	go o200kVocabulary()
}

// count cuts s into pieces and adds up their tokens.
func (c *pieceCounter) count(s string) (tokens int) {
	for s != "" {
		ends := asciiPieceEnds(s)
		if ends == 0 {
			size := pieceLen(s)
			if size > maxCachedLen {
				tokens += c.merger.count(s[:size])
				s = s[size:]
				continue
			}
			ends = 1 << size
		}
		tokens += c.pieces(s, ends)
		s = s[bits.Len64(ends)-1:]
	}
	return tokens
}

var counters counterPool

// A counterPool keeps an idle counter for each processor. A [sync.Pool] would
// lose them, and all that they have learnt, to garbage collections.
type counterPool struct {
	mu   sync.Mutex
	idle []*pieceCounter
}

func (p *counterPool) get() *pieceCounter {
	vocabulary := o200kVocabulary()
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return &pieceCounter{merger: merger{vocabulary: vocabulary}}
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c
}

func (p *counterPool) put(c *pieceCounter) {
	c.merger.shrink()
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) < runtime.NumCPU() {
		p.idle = append(p.idle, c)
	}
}
