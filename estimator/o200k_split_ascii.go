package estimator

import (
	"math/bits"
	"unicode/utf8"
)

// windowLen is the number of bytes that are split at once, with a bit for each.
const windowLen = 64

// asciiPieceEnds is a shortcut past [pieceLen] that splits the start of s without
// a branch for each character. Bit i of the result is set if a piece ends at
// offset i. It stops at the first piece that it cannot be sure of, so the result
// may be 0: it knows only ASCII, sees only a window, and skips contractions.
func asciiPieceEnds(s string) uint64 {
	if len(s) < windowLen || (s[0]|s[1]|s[2]|s[3]) >= utf8.RuneSelf {
		return 0
	}
	w := readWindow(s)
	letter := w.upper | w.lower
	unsure := ^(letter | w.number | w.newline | w.blank | w.symbol) | w.apostrophe&(letter<<1)
	sure := unsure&-unsure - 1

	// Newlines and slashes stay with the punctuation before them.
	tail := restOfRuns(w.newline|w.slash, w.newline&(w.symbol<<1))
	symbol := w.symbol &^ tail
	space := w.newline&^tail | w.blank

	// Below, a bit marks the start of a piece, which is the end of the one before.
	// One space may lead punctuation, and one blank or lone symbol a word.
	punctuation := firstOfRuns(symbol) &^ (w.space << 1)
	words := firstOfRuns(letter)&^((w.blank|punctuation)<<1) | w.upper&(w.lower<<1)

	// Whitespace breaks after its last newline, and before a blank that ends it.
	lastBlank := w.blank &^ (space >> 1)
	trailingBlanks := bits.Reverse64(restOfRuns(bits.Reverse64(w.blank), bits.Reverse64(lastBlank)))
	spaces := firstOfRuns(space) | firstOfRuns(trailingBlanks) | lastBlank

	var numbers uint64
	afterFullGroup := w.number & (w.number << 1) & (w.number << 2)
	for groups := firstOfRuns(w.number); groups != 0; groups = groups << maxDigits & afterFullGroup {
		numbers |= groups
	}

	// How whitespace breaks depends on what ends it, so it must end in sight.
	settled := uint64(1)<<bits.Len64(sure&^space) - 1
	return (punctuation | words | spaces | numbers) & settled &^ 1
}

// firstOfRuns keeps the lowest bit of each run of set bits.
func firstOfRuns(runs uint64) uint64 {
	return runs &^ (runs << 1)
}

// restOfRuns keeps the bits of each run from its first seed upwards. Seeds must lie in runs.
func restOfRuns(runs, seeds uint64) uint64 {
	return runs&^(runs+seeds) | seeds
}

// A window tells which of 64 bytes are of each sort, the first in the lowest bit.
type window struct {
	upper, lower, number, newline, blank, symbol uint64
	space, slash, apostrophe                     uint64
}

// The sorts of byte that a window is made from. Each has a byte of a word to
// itself, so that the bits of eight characters can be gathered at once.
const (
	sortUpper = iota
	sortLower
	sortNumber
	sortNewline
	sortBlank
	sortSymbol
	sortJoiner // a space or a slash
	sortApostrophe
)

var byteSorts = func() (sorts [256]uint64) {
	for b, kind := range basicKinds[:utf8.RuneSelf] {
		for sort, is := range [...]bool{
			sortUpper:      kind == kindUpper,
			sortLower:      kind == kindLower,
			sortNumber:     kind == kindNumber,
			sortNewline:    kind == kindNewline,
			sortBlank:      kind == kindBlank,
			sortSymbol:     kind == kindSymbol,
			sortJoiner:     b == ' ' || b == '/',
			sortApostrophe: b == '\'',
		} {
			if is {
				sorts[b] |= 1 << (8 * sort)
			}
		}
	}
	return sorts
}()

func readWindow(s string) window {
	// Row i has a byte for each sort, about characters 8i to 8i+7.
	var rows [8]uint64
	for i := range rows {
		rows[i] = sortsOfFour(s[4:8])<<4 + sortsOfFour(s)
		s = s[8:]
	}
	transpose(&rows)
	return window{
		upper:      rows[sortUpper],
		lower:      rows[sortLower],
		number:     rows[sortNumber],
		newline:    rows[sortNewline],
		blank:      rows[sortBlank],
		symbol:     rows[sortSymbol],
		space:      rows[sortJoiner] & rows[sortBlank],
		slash:      rows[sortJoiner] & rows[sortSymbol],
		apostrophe: rows[sortApostrophe],
	}
}

// sortsOfFour gathers the sorts of the first four bytes of s.
func sortsOfFour(s string) uint64 {
	return ((byteSorts[s[3]]*2+byteSorts[s[2]])*2+byteSorts[s[1]])*2 + byteSorts[s[0]]
}

// transpose mirrors a square of bytes in its diagonal, by swapping ever larger blocks.
func transpose(rows *[8]uint64) {
	const bytes, pairs, halves = 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF
	r0, r1 := swapBlocks(rows[0], rows[1], 8, bytes)
	r2, r3 := swapBlocks(rows[2], rows[3], 8, bytes)
	r4, r5 := swapBlocks(rows[4], rows[5], 8, bytes)
	r6, r7 := swapBlocks(rows[6], rows[7], 8, bytes)
	r0, r2 = swapBlocks(r0, r2, 16, pairs)
	r1, r3 = swapBlocks(r1, r3, 16, pairs)
	r4, r6 = swapBlocks(r4, r6, 16, pairs)
	r5, r7 = swapBlocks(r5, r7, 16, pairs)
	rows[0], rows[4] = swapBlocks(r0, r4, 32, halves)
	rows[1], rows[5] = swapBlocks(r1, r5, 32, halves)
	rows[2], rows[6] = swapBlocks(r2, r6, 32, halves)
	rows[3], rows[7] = swapBlocks(r3, r7, 32, halves)
}

// swapBlocks exchanges the bits of b under mask with those of a that lie width higher.
func swapBlocks(a, b uint64, width uint, mask uint64) (uint64, uint64) {
	differ := (a>>width ^ b) & mask
	return a ^ differ<<width, b ^ differ
}
