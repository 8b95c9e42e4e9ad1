// Package privacy keeps the names of people, clients and projects out of what is meant to be shared.
//
// No rule can tell such a name from another word. So a name stays only if it is made of common
// words, numbers and ids, and any other gives way to a hash: logs/acme-1.jsonl becomes
// logs/private-1b6c0e3a.jsonl. Whoever has the file can find it again, and can also test a guess.
// Hiding what is hidden already changes nothing.
package privacy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/jevbench/jevbench/internal/list"
)

var (
	hidden = regexp.MustCompile(`private-[0-9a-f]{8}`)
	uuid   = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// word is a run of letters, which ends where another starts in camel case.
	word = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+`)
	// nameInText is what lies between the spaces and the punctuation of a command.
	nameInText = regexp.MustCompile(`[^\s/\\=,:'"]+`)
)

// Name returns a file's name, or a hash in its place. Common endings stay, and so does the number of a session after #.
func Name(name string) string {
	if isCommon(name) {
		return name
	}
	if at := strings.LastIndexByte(name, '#'); at > 0 {
		return Name(name[:at]) + "#" + Name(name[at+1:])
	}
	stem := len(name)
	for {
		dot := strings.LastIndexByte(name[:stem], '.')
		if dot <= 0 || !isCommon(name[dot:stem]) {
			break
		}
		stem = dot
	}
	sum := sha256.Sum256([]byte(name[:stem]))
	return fmt.Sprintf("private-%x%s", sum[:4], name[stem:])
}

// Path applies [Name] to each part of a path with forward slashes.
func Path(path string) string {
	return strings.Join(list.Map(strings.Split(path, "/"), Name), "/")
}

// Text applies [Name] to each word of a command or an option's value, and to each part of a path in it.
func Text(text string) string { return nameInText.ReplaceAllStringFunc(text, Name) }

// HasHidden reports whether text has a hash in place of a name.
func HasHidden(text string) bool { return hidden.MatchString(text) }

func isCommon(name string) bool {
	name = uuid.ReplaceAllString(hidden.ReplaceAllString(name, "-"), "-")
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for token := range strings.FieldsFuncSeq(name, isSeparator) {
		if isHexID(token) {
			continue
		}
		for _, letters := range word.FindAllString(token, -1) {
			// One byte is too few for a name: it is a unit or a version's mark.
			if len(letters) > 1 && !commonWords[strings.ToLower(letters)] {
				return false
			}
		}
	}
	return true
}

func isHexID(token string) bool {
	return strings.ContainsAny(token, "0123456789") && strings.Trim(token, "0123456789abcdef") == ""
}

// Find returns the path on this machine that [Path] has hidden. What it cannot find stays as it is.
func Find(path string) string {
	if !HasHidden(path) {
		return path
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	folder := Find(filepath.Dir(path))
	name := filepath.Base(path)
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed has no match.
	for _, entry := range entries {
		if Name(entry.Name()) == name {
			return filepath.Join(folder, entry.Name())
		}
	}
	return filepath.Join(folder, name)
}
