// Package redact masks secrets in text that is about to be shown or sent.
//
// A [Finder] searches whole texts, and scan.go lists the searches. It knows a secret by its shape (shapes.go), by a name, a flag
// or a phrase that introduces it (walk.go), or by its position in a URL, a table or a well-known file. What introduces
// a value decides how much it must look like a secret (evidence.go). A [Redactor] then masks those values in any excerpt.
package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Mask stands in for a secret.
const Mask = "[secret]"

// partLength is how many bytes in a row of a secret are masked wherever they occur.
const partLength = 8

// A Redactor masks a set of secrets, also where a text has only a part of one.
type Redactor struct {
	// Secrets are in the order of the texts, and each value occurs once. The number of a secret is its index.
	Secrets []Occurrence

	values map[string]bool
	// parts maps each part of a secret, or the whole of a short secret, to the secret's number.
	parts map[string]int
	// The lengths and the first bytes of the parts save most look-ups.
	lengths    []int
	firstBytes [256]bool
}

// An Occurrence is a secret with the first text in which it was recognised.
type Occurrence struct {
	Secret
	// Text counts from 0. It is -1 for a secret that was known beforehand, or from elsewhere in the transcript.
	Text int
}

func (r *Redactor) add(secret Secret, text int) {
	if secret.Value == "" || r.values[secret.Value] {
		return
	}
	r.values[secret.Value] = true
	for _, spelling := range secret.spellings() {
		length := min(len(spelling), partLength)
		if !slices.Contains(r.lengths, length) {
			r.lengths = append(r.lengths, length)
		}
		for i := range len(spelling) - length + 1 {
			part := spelling[i : i+length]
			// The lines of a private key are masked one by one, so the text keeps its line breaks.
			if _, isKnown := r.parts[part]; !isKnown && !strings.Contains(part, "\n") {
				r.parts[part] = len(r.Secrets)
				r.firstBytes[part[0]] = true
			}
		}
	}
	r.Secrets = append(r.Secrets, Occurrence{secret, text})
}

// Mask returns text with every secret masked. If found is not nil, the numbers of the secrets in text are added to it.
func (r *Redactor) Mask(text string, found map[int]bool) string {
	var masked strings.Builder
	done := 0
	for _, at := range r.spans(text, found) {
		masked.WriteString(text[done:at.start])
		masked.WriteString(Mask)
		done = at.end
	}
	return masked.String() + text[done:]
}

// MaskedBytes returns how many bytes of text [Redactor.Mask] would replace, and adds to found as it does.
func (r *Redactor) MaskedBytes(text string, found map[int]bool) int {
	n := 0
	for _, at := range r.spans(text, found) {
		n += at.end - at.start
	}
	return n
}

// spans returns the parts of text to mask, in order. They hold whole characters, and no two touch.
func (r *Redactor) spans(text string, found map[int]bool) (spans []span) {
	if len(r.parts) == 0 {
		return nil
	}
	for i := range len(text) {
		if !r.firstBytes[text[i]] {
			continue
		}
		for _, length := range r.lengths {
			part := head(text[i:], length)
			number, isSecret := r.parts[part]
			if !isSecret || r.isWordAlone(text, i, part) {
				continue
			}
			if found != nil {
				found[number] = true
			}
			at := wholeCharacters(text, span{i, i + len(part)})
			if last := len(spans) - 1; last >= 0 && at.start <= spans[last].end {
				spans[last].end = max(spans[last].end, at.end)
			} else {
				spans = append(spans, at)
			}
		}
	}
	return spans
}

// isWordAlone reports whether a part at an offset of text is a common word, with nothing more of a secret around it.
// Without this, a secret such as "password123" would mask that word everywhere.
func (r *Redactor) isWordAlone(text string, offset int, part string) bool {
	if !strings.EqualFold(part, "password") && !strings.EqualFold(part, "postgres") {
		return false
	}
	_, continues := r.parts[head(text[offset+1:], partLength)]
	return !continues && r.Secrets[r.parts[part]].Value != part
}

// wholeCharacters widens a span that starts or ends inside a character.
func wholeCharacters(text string, at span) span {
	for range utf8.UTFMax - 1 {
		if at.start > 0 && !utf8.RuneStart(text[at.start]) {
			at.start--
		}
		if at.end < len(text) && !utf8.RuneStart(text[at.end]) {
			at.end++
		}
	}
	return at
}
