package estimator

import (
	"encoding/binary"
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

const (
	maxCachedLen = 15
	cacheBits    = 16
)

// A pieceCounter counts the tokens in pieces, and remembers recent answers for short ones. It is not safe for concurrent use.
type pieceCounter struct {
	merger merger
	cache  [1 << cacheBits]cacheEntry
}

// A cacheEntry holds a piece in two words, padded with zeros. Its last byte has
// the piece's length in the low half, and its tokens in the high half.
type cacheEntry struct{ low, high uint64 }

const lenShift, tokensShift, maxCachedTokens = 56, 60, 15

// pieces returns the tokens in the first pieces of s. Bit i of ends is set if a piece ends at offset i.
func (c *pieceCounter) pieces(s string, ends uint64) (tokens int) {
	for start := 0; ends != 0; ends &= ends - 1 {
		end := bits.TrailingZeros64(ends)
		rest, size := s[start:], end-start
		start = end
		if size > maxCachedLen || len(rest) <= maxCachedLen {
			tokens += c.merger.count(rest[:size])
			continue
		}
		key := keyOf(rest, size)
		// Two large odd factors spread the keys over the cache.
		entry := &c.cache[(key.low*0x9E3779B97F4A7C15+key.high*0xD6E8FEB86659FD93)>>(64-cacheBits)]
		if entry.low == key.low && entry.high%(1<<tokensShift) == key.high {
			tokens += int(entry.high >> tokensShift)
			continue
		}
		count := c.merger.count(rest[:size])
		tokens += count
		// Only invalid bytes, which grow when they are replaced, could make more.
		if count <= maxCachedTokens {
			*entry = cacheEntry{key.low, key.high | uint64(count)<<tokensShift}
		}
	}
	return tokens
}

// keyOf returns the entry of the piece s[:size], without its tokens. It reads whole words, so s must have 16 bytes.
func keyOf(s string, size int) cacheEntry {
	low := binary.LittleEndian.Uint64([]byte(s[:8]))
	high := binary.LittleEndian.Uint64([]byte(s[8:16]))
	return cacheEntry{low & keyMasks[size].low, high&keyMasks[size].high | uint64(size)<<lenShift}
}

// keyMasks[n] selects the first n bytes of two words.
var keyMasks = func() (masks [maxCachedLen + 1]cacheEntry) {
	for n := range masks {
		masks[n] = cacheEntry{low: 1<<(8*n) - 1, high: 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()
