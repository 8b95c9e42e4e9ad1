// Package public gives paths, specs and other values the form that they have in a saved run or
// on a page, where nothing may name a person, a client or a project.
package public

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/redact"
)

// PrivatePath stands for a path that is absolute or names a home directory.
const PrivatePath = "(private path)"

var (
	// homeInPath matches a home directory, also as Claude Code spells one in the name of a project's folder.
	homeInPath = regexp.MustCompile(`(?i)(^|[/\\-])(home|users)[/\\-]`)
	// homePrefix matches the home directory that a working directory starts with.
	homePrefix = regexp.MustCompile(`(?i)^(.*?[/\\](home|users)[/\\][^/\\]+|/root\b)`)
	// punctuation is what Claude Code turns into hyphens to name a project's folder.
	punctuation = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// IsPrivate reports whether a path could give away the name of a home directory.
func IsPrivate(path string) bool {
	home, err := os.UserHomeDir()
	if err == nil && slices.Contains(strings.Split(filepath.ToSlash(path), "/"), filepath.Base(home)) {
		return true
	}
	return filepath.IsAbs(path) || homeInPath.MatchString(path)
}

// Path hides the names in a path, and gives it forward slashes.
func Path(path string) string {
	if path == PrivatePath || IsPrivate(path) {
		return PrivatePath
	}
	return privacy.Path(filepath.ToSlash(path))
}

// Name hides the name of a transcript or of its folder, unless keep is set.
func Name(name string, keep bool) string {
	if keep || name == PrivatePath {
		return name
	}
	return privacy.Name(name)
}

// withoutPrivateFolders keeps only the file's name of a private path.
func withoutPrivateFolders(path string) string {
	if IsPrivate(path) {
		return filepath.Base(path)
	}
	return path
}

// Project hashes a working directory. It leaves out the home directory, so that a guess at a user's name cannot be checked.
func Project(directory string) string {
	if directory == "" {
		return ""
	}
	return digest.Short(homePrefix.ReplaceAllString(directory, "~"))
}

// FolderWithoutHome puts ~ in the name of a transcript's folder, in place of the home that its working directory lies in.
// For /home/alice/shop, the folder -home-alice-shop becomes ~-shop.
func FolderWithoutHome(folder, directory string) string {
	if home := homePrefix.FindString(directory); home != "" {
		if rest, found := strings.CutPrefix(folder, punctuation.ReplaceAllString(home, "-")); found {
			return "~" + rest
		}
		if strings.HasSuffix(home, "/"+folder) || strings.HasSuffix(home, `\`+folder) {
			return "~"
		}
	}
	if IsPrivate(folder) {
		return PrivatePath
	}
	return folder
}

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
