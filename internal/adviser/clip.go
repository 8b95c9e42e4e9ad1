package adviser

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const byteOrderMark, replacement = "\ufeff", "\ufffd"

// wellFormed is what JavaScript's encoder makes of a text: a lone surrogate becomes U+FFFD, which is as long.
func wellFormed(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ReplaceAll(string([]rune(s)), replacement+replacement+replacement, replacement)
}

// clip keeps the start of a text that has over limit bytes. It adds no marker.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	head := wellFormed(s)
	head = head[:min(max(limit-3, 0), len(head))]
	whole := strings.ToValidUTF8(head, "")
	if whole == head {
		whole = strings.TrimSuffix(whole, replacement)
	}
	return strings.TrimPrefix(whole, byteOrderMark)
}

// clipMiddle keeps both ends of a text that has over limit bytes.
func (a *Adviser) clipMiddle(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	s = wellFormed(s)
	marker := func(omitted int) string { return a.Wording.Fill("middleMarker", "omitted", strconv.Itoa(omitted)) }
	omitted := len(s)
	room := 0
	// The marker's length depends on the number in it.
	for range 5 {
		room = limit - len(marker(omitted))
		if room <= 0 {
			return clip(s, limit)
		}
		omitted = len(s) - room
	}
	if omitted < 0 {
		return s
	}
	head, tail := s[:(room+1)/2], s[len(s)-room/2:]
	kept := strings.ToValidUTF8(head+marker(omitted)+tail, "")
	return strings.ReplaceAll(strings.TrimPrefix(kept, byteOrderMark), replacement, "")
}
