package estimator

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCachesNeverChangeACount(t *testing.T) {
	// Pieces of every length, alike but for their ends, and enough to evict each other.
	var pieces []string
	for i := range 60_000 {
		stem := strconv.FormatInt(int64(i/3), 36)
		pieces = append(pieces, stem+strings.Repeat("\x00", i%3), strings.Repeat("e", i%16)+stem)
	}
	for i := range 2 * maxCachedLen {
		pieces = append(pieces, strings.Repeat("\x01", i)+strconv.Itoa(i), strings.Repeat("\xff", i+1))
	}
	uncached := merger{vocabulary: o200kVocabulary()}
	cached := &pieceCounter{merger: uncached}
	var wrong []string
	for _, piece := range pieces {
		want := uncached.count(piece)
		for _, after := range []string{"", " and the text after it", ", and then some other text"} {
			if cached.pieces(piece+after, 1<<len(piece)) != want {
				wrong = append(wrong, piece)
			}
		}
	}
	assert.Empty(t, wrong)
}

func TestCountersOutliveCollections(t *testing.T) {
	var pool counterPool
	c := pool.get()
	pool.put(c)
	runtime.GC()
	runtime.GC()
	assert.Same(t, c, pool.get())
}

func TestIdleCountersHoldNoHugePiece(t *testing.T) {
	var pool counterPool
	c := pool.get()
	c.count(strings.Repeat("a", 100_000))
	pool.put(c)
	assert.Zero(t, cap(c.merger.joins))
}

func TestO200kDoesNotAllocate(t *testing.T) {
	text := strings.Join(vectorTexts(t), "\n")
	assert.Zero(t, testing.AllocsPerRun(3, func() { O200k(text) }))
}
