// Package redact masks secrets in text that is about to be shown or sent.
//
// A [Finder] searches whole texts. It knows a secret by its shape (shapes.go) or by what introduces it: a name, a
// flag or a phrase (walk.go), or its position in a URL, a table or a well-known file. What introduces a value
// decides how much it must look like a secret (evidence.go). A [Redactor] then masks those values in any excerpt.
package redact

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/parallel"
)

// Mask stands in for a secret.
const Mask = "[secret]"

// fragment is the length, in bytes, from which a part of a secret is masked.
const fragment = 8

// A Redactor masks some secrets, and what a cut has left of any.
type Redactor struct {
	// Secrets are in the order of the texts, and each value occurs once. The number of a secret is its index.
	Secrets []Occurrence

	// parts has each fragment of a secret, and the whole of a shorter one, with the secret's number.
	parts map[string]int
	// lengths are those that parts have.
	lengths []int
	// starts has a bit for the first two bytes of each part. It saves most look-ups.
	starts [256][4]uint64
}

// An Occurrence is a secret with the first text in which it was recognised.
type Occurrence struct {
	Secret
	// Text counts from 0. It is -1 for a secret that was known beforehand, or from elsewhere in the transcript.
	Text int
}

// For returns the redactor for excerpts of texts. It finds secrets in the whole
// texts, where nothing has cut them or taken away what gives them away.
func (f *Finder) For(texts iter.Seq[string]) *Redactor {
	all := slices.Collect(texts)
	found := make([][]Secret, len(all))
	parallel.Each(len(all), func(i int) { found[i] = f.find(all[i]) })
	r := &Redactor{parts: map[string]int{}}
	seen := map[string]bool{"": true}
	add := func(secret Secret, text int) {
		if !seen[secret.Value] {
			seen[secret.Value] = true
			r.add(Occurrence{secret, text})
		}
	}
	for i, secrets := range found {
		for _, secret := range secrets {
			add(secret, i)
		}
	}
	for _, value := range f.Known {
		add(Secret{Value: value, Kind: key}, -1)
	}
	return r
}

func (r *Redactor) add(secret Occurrence) {
	number := len(r.Secrets)
	r.Secrets = append(r.Secrets, secret)
	for _, spelling := range secret.spellings() {
		length := min(len(spelling), fragment)
		if !slices.Contains(r.lengths, length) {
			r.lengths = append(r.lengths, length)
		}
		for i := 0; i+length <= len(spelling); i++ {
			// The lines of a private key are masked one by one, so the text keeps its line breaks.
			if part := spelling[i : i+length]; !strings.Contains(part, "\n") {
				r.addPart(part, number)
			}
		}
	}
}

func (r *Redactor) addPart(part string, number int) {
	if _, known := r.parts[part]; known {
		return
	}
	r.parts[part] = number
	if len(part) == 1 {
		r.starts[part[0]] = [4]uint64{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	} else {
		r.starts[part[0]][part[1]/64] |= 1 << (part[1] % 64)
	}
}

// Mask returns text with every secret masked, and adds the numbers of those that it had to found, which may be nil.
func (r *Redactor) Mask(text string, found map[int]bool) string {
	var masked strings.Builder
	done := 0
	for _, at := range r.spans(text, found) {
		masked.WriteString(text[done:at.start])
		masked.WriteString(Mask)
		done = at.end
	}
	if done == 0 {
		return text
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
	for i := 0; i < len(text) && len(r.parts) > 0; i++ {
		next := byteAt(text, i+1)
		if r.starts[text[i]][next/64]&(1<<(next%64)) == 0 {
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
func (r *Redactor) isWordAlone(text string, at int, part string) bool {
	if !strings.EqualFold(part, "password") && !strings.EqualFold(part, "postgres") {
		return false
	}
	_, continues := r.parts[head(text[at+1:], fragment)]
	return !continues && r.Secrets[r.parts[part]].Value != part
}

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
