package estimator

import (
	"encoding/binary"
	"math/bits"
)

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
