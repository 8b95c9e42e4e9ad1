package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
)

// PrivatePath stands in a saved run for a path that is absolute or names a home directory.
const PrivatePath = "(private path)"

var (
	// homeInPath matches a home directory, also as Claude Code spells one in the name of a project's folder.
	homeInPath = regexp.MustCompile(`(?i)(^|[/\\-])(home|users)[/\\-]`)
	// homePrefix matches the home directory that a working directory starts with.
	homePrefix = regexp.MustCompile(`(?i)^(.*?[/\\](home|users)[/\\][^/\\]+|/root\b)`)
	// punctuation is what Claude Code turns into hyphens to name a project's folder.
	punctuation = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// isPrivate reports whether a path could give away the name of a home directory.
func isPrivate(path string) bool {
	if home, err := os.UserHomeDir(); err == nil && slices.Contains(strings.Split(filepath.ToSlash(path), "/"), filepath.Base(home)) {
		return true
	}
	return filepath.IsAbs(path) || homeInPath.MatchString(path)
}

func publicPath(path string) string {
	if isPrivate(path) {
		return PrivatePath
	}
	return path
}

// withoutPrivatePaths keeps only the file's name of a private wording or recording, and a hash of any other
// private value: a URL, a path, or a command that holds a secret.
func (s spec) withoutPrivatePaths() spec {
	s.options = slices.Clone(s.options)
	for i, o := range s.options {
		if (o.key == "wording" || o.key == "weights" || o.key == "replay") && isPrivate(o.value) {
			s.options[i].value = filepath.Base(o.value)
		} else if isPrivate(o.value) || o.key == "url" || o.key == "cmd" && holdsSecret(o.value) {
			s.options[i].value = "(private " + remote.ShortHash(o.value)[:4] + ")"
		}
	}
	return s
}

func holdsSecret(text string) bool { return new(redact.Finder).Finds(text) }

// projectID hashes a working directory without its home, so that a guess at a user's name cannot be checked.
func projectID(directory string) string {
	if directory == "" {
		return ""
	}
	return remote.ShortHash(homePrefix.ReplaceAllString(directory, "~"))
}

// publicFolder returns the name of a transcript's folder with ~ for the home of its working directory.
func publicFolder(folder, directory string) string {
	if home := homePrefix.FindString(directory); home != "" {
		if rest, found := strings.CutPrefix(folder, punctuation.ReplaceAllString(home, "-")); found {
			return "~" + rest
		}
		if strings.HasSuffix(home, "/"+folder) || strings.HasSuffix(home, `\`+folder) {
			return "~"
		}
	}
	return publicPath(folder)
}

// PublicCommand returns a command line in which no private path, URL or secret shows.
func PublicCommand(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.Contains(word, "://") || slices.ContainsFunc(strings.FieldsFunc(word, isSeparator), isPrivate) || holdsSecret(word) {
			words[i] = PrivatePath
		}
	}
	return shellescape.QuoteCommand(words)
}

func isSeparator(r rune) bool { return strings.ContainsRune(" =,", r) || r == ':' }
