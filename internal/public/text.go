package public

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/redact"
)

// markStart begins what stands for a value that not even a label may show.
const markStart = "(private "

// mark stands for such a value. Its hash is too short to confirm a guess at a secret.
func mark(text string) string { return markStart + digest.Short(text)[:4] + ")" }

// Text hides the names in a command or another value.
func Text(text string) string { return privacy.Text(withoutPrivateText(text)) }

// IsHidden reports whether a saved value lacks a part of what the user gave.
func IsHidden(text string) bool { return privacy.HasHidden(text) || strings.HasPrefix(text, markStart) }

// HoldsSecret reports whether a secret can be recognised in text.
func HoldsSecret(text string) bool { return new(redact.Finder).Finds(text) }

// withoutPrivateText replaces a value that has a private path, a URL or a secret.
func withoutPrivateText(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` =,:'"`, r) })
	// Looking for secrets is slow to start, and a value of one word is a number or a name.
	if strings.Contains(text, "://") || slices.ContainsFunc(words, IsPrivate) || len(words) > 1 && HoldsSecret(text) {
		return mark(text)
	}
	return text
}
