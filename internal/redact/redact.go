// Package redact masks secrets in text that is about to be shown or sent.
package redact

import (
	"iter"
	"maps"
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
	// fragments has each run of bytes in a secret, with the secret's number.
	fragments map[string]int
	short     map[string]int
}

// For returns the redactor for excerpts of texts. It finds secrets in the whole
// texts, where nothing has cut them or taken away what gives them away.
func (f *Finder) For(texts iter.Seq[string]) *Redactor {
	all := slices.Collect(texts)
	found := make([][]string, len(all))
	parallel.Each(len(all), func(i int) { found[i] = f.find(all[i]) })
	secrets := slices.Concat(append(found, f.Known)...)
	slices.Sort(secrets)
	r := &Redactor{map[string]int{}, map[string]int{}}
	for number, secret := range slices.Compact(secrets) {
		if secret != "" && len(secret) < fragment {
			r.short[secret] = number
		}
		for i := 0; i+fragment <= len(secret); i++ {
			// The frame of a private key is no secret, and its parts are common.
			if part := secret[i : i+fragment]; !strings.Contains(part, "--") && !strings.Contains(part, " ") || len(secret) < 64 {
				r.fragments[part] = number
			}
		}
	}
	return r
}

// Mask returns text with every secret masked, and adds the numbers of those that it had to found, which may be nil.
func (r *Redactor) Mask(text string, found map[int]bool) string {
	note := func(number int) {
		if found != nil {
			found[number] = true
		}
	}
	var masked strings.Builder
	done := 0
	for i := 0; i+fragment <= len(text) && len(r.fragments) > 0; i++ {
		number, secret := r.fragments[text[i:i+fragment]]
		if !secret {
			continue
		}
		note(number)
		if i > done || done == 0 {
			start := i
			for start > done && !utf8.RuneStart(text[start]) {
				start--
			}
			masked.WriteString(text[done:start] + Mask)
		}
		for done = i + fragment; done < len(text) && !utf8.RuneStart(text[done]); {
			done++
		}
	}
	if done > 0 {
		text = masked.String() + text[done:]
	}
	for _, secret := range slices.Sorted(maps.Keys(r.short)) {
		if strings.Contains(text, secret) {
			note(r.short[secret])
			text = strings.ReplaceAll(text, secret, Mask)
		}
	}
	return text
}
