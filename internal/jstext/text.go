// Package jstext gives Go strings the behaviour of JavaScript's, which the
// compaction plugins are written in: lengths and cuts in UTF-16 units, its
// whitespace, and the exact output of JSON.stringify.
//
// A cut can leave half of a surrogate pair. Strings hold such a half as WTF-8:
// the three bytes that UTF-8 would give the code point if it allowed it.
package jstext

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const highBits = 0x8080808080808080

// word returns the first eight bytes of s as one number.
func word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// unitsAt is the number of UTF-16 units in the character that b starts, or 0 if b continues one.
func unitsAt(b byte) int {
	switch {
	case b&0xC0 == 0x80:
		return 0
	case b >= 0xF0:
		return 2
	}
	return 1
}

// Len returns the length of s in UTF-16 units.
func Len(s string) int {
	n := 0
	for ; len(s) >= 32; s = s[32:] {
		n += 32
		if (word(s)|word(s[8:])|word(s[16:])|word(s[24:]))&highBits != 0 {
			n -= surplus(word(s)) + surplus(word(s[8:])) + surplus(word(s[16:])) + surplus(word(s[24:]))
		}
	}
	for i := range len(s) {
		n += unitsAt(s[i])
	}
	return n
}

// surplus is eight less the sum of unitsAt over the bytes of w.
func surplus(w uint64) int {
	continuing := w &^ (w << 1)
	astral := w & (w << 1) & (w << 2) & (w << 3)
	return bits.OnesCount64(continuing&highBits) - bits.OnesCount64(astral&highBits)
}

// First returns the first n units of s.
func First(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for i := 0; i < len(s); i++ {
		for n >= 8 && i+8 < len(s) && word(s[i:])&highBits == 0 {
			n -= 8
			i += 8
		}
		units := unitsAt(s[i])
		if units == 2 && n == 1 {
			high, _ := halves(s[i:])
			return s[:i] + high
		}
		if units > n {
			return s[:i]
		}
		n -= units
	}
	return s
}

// Last returns the last n units of s.
func Last(s string, n int) string {
	end := len(s)
	for i := len(s) - 1; i >= 0 && n > 0; i-- {
		units := unitsAt(s[i])
		if units == 2 && n == 1 {
			_, low := halves(s[i:])
			return low + s[end:]
		}
		if units > 0 {
			n -= units
			end = i
		}
	}
	return s[end:]
}

// halves splits the astral character that s starts with.
func halves(s string) (high, low string) {
	r, _ := utf8.DecodeRuneInString(s)
	r1, r2 := utf16.EncodeRune(r)
	return string(appendUnit(nil, r1)), string(appendUnit(nil, r2))
}

// appendUnit appends r as WTF-8.
func appendUnit(dst []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(dst, r)
	}
	return append(dst, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

// DecodeRune is [utf8.DecodeRuneInString], except that it also decodes a lone surrogate.
func DecodeRune(s string) (r rune, size int) {
	if len(s) >= 3 && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80 {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// IsSpace reports whether JavaScript takes r for whitespace. Unlike
// [unicode.IsSpace] it includes U+FEFF and excludes U+0085.
func IsSpace(r rune) bool {
	switch r {
	case '\t', '\n', '\v', '\f', '\r', ' ', 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF:
		return true
	}
	return 0x2000 <= r && r <= 0x200A
}

// IsBlank reports whether s is empty or all whitespace.
func IsBlank(s string) bool { return strings.TrimLeftFunc(s, IsSpace) == "" }
