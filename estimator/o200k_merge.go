package estimator

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/jstext"
)

// A merger counts the tokens in a piece by byte-pair encoding: it starts with a
// part for each byte, and keeps joining the two neighbours that make the token
// of lowest rank, the leftmost on a tie. It reuses its memory between pieces.
type merger struct {
	vocabulary *vocabulary
	text       []byte
	// parts is indexed by offset in text, and is valid where a part starts.
	parts []part
	// joins is a tournament tree. joins[len(text)+i] is for the part at offset i
	// and the one after it, and a parent is the lesser of its children, so finding
	// the next join takes logarithmic time even in a megabyte of one letter.
	joins []join
}

// A part has its own length in bytes and that of the part before it.
type part struct{ size, sizeBefore uint8 }

// A join has the rank of two parts together above the offset of the first, so
// that the least join is the one to make next.
type join uint64

const (
	joinOffsetBits      = 64 - rankBits
	noJoin         join = noRank << joinOffsetBits
)

// count returns the number of tokens in piece, which must not be empty.
func (m *merger) count(piece string) int {
	m.text = appendValid(m.text[:0], piece)
	if m.vocabulary.rank(m.text) != noRank {
		return 1
	}
	m.start()
	tokens := len(m.text)
	for ; m.joins[1] < noJoin; tokens-- {
		m.joinAt(int(m.joins[1] &^ noJoin))
	}
	return tokens
}

// shrink lets go of the memory that an unusually long piece took.
func (m *merger) shrink() {
	const maxKeptLen = 16 << 10
	if cap(m.text) > maxKeptLen {
		*m = merger{vocabulary: m.vocabulary}
	}
}

// start makes a part of each byte.
func (m *merger) start() {
	n := len(m.text)
	m.parts = slices.Grow(m.parts[:0], n)[:n]
	m.joins = slices.Grow(m.joins[:0], 2*n)[:2*n]
	for i := range n {
		m.parts[i] = part{size: 1, sizeBefore: 1}
	}
	for i := range n - 1 {
		m.joins[n+i] = m.joinOf(i, i+2)
	}
	m.joins[2*n-1] = noJoin
	for i := n - 1; i > 0; i-- {
		m.joins[i] = min(m.joins[2*i], m.joins[2*i+1])
	}
}

// joinAt joins the part at offset left with the one after it.
func (m *merger) joinAt(left int) {
	right := left + int(m.parts[left].size)
	end := right + int(m.parts[right].size)
	m.parts[left].size = uint8(end - left)

	withNext := noJoin
	if end < len(m.text) {
		m.parts[end].sizeBefore = uint8(end - left)
		withNext = m.joinOf(left, end+int(m.parts[end].size))
	}
	if left > 0 {
		before := left - int(m.parts[left].sizeBefore)
		m.set(before, m.joinOf(before, end))
	}
	m.set(right, noJoin)
	m.set(left, withNext)
}

// joinOf returns the join that would make text[start:end] one part.
func (m *merger) joinOf(start, end int) join {
	return join(m.vocabulary.rank(m.text[start:end]))<<joinOffsetBits | join(start)
}

// set replaces the join of the part at offset.
func (m *merger) set(offset int, least join) {
	joins := m.joins
	for i := len(m.text) + offset; i > 0; i /= 2 {
		joins[i] = least
		least = min(least, joins[i^1])
	}
}

// appendValid appends s with U+FFFD for each lone surrogate and invalid byte.
func appendValid(dst []byte, s string) []byte {
	if utf8.ValidString(s) {
		return append(dst, s...)
	}
	for s != "" {
		r, size := jstext.DecodeRune(s)
		if utf16.IsSurrogate(r) {
			r = utf8.RuneError
		}
		dst = utf8.AppendRune(dst, r)
		s = s[size:]
	}
	return dst
}
