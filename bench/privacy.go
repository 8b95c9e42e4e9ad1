package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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

// privateOpening starts what stands for a value that no label may show.
const privateOpening = "(private "

// privateMark is too short a hash to confirm a guess at a secret.
func privateMark(text string) string { return privateOpening + remote.ShortHash(text)[:4] + ")" }

// withoutPrivateText replaces a value that has a private path, a URL or a secret.
func withoutPrivateText(text string) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(` =,:'"`, r) }
	words := strings.FieldsFunc(text, isSeparator)
	// Looking for secrets is slow to start, and a value of one word is a number or a name.
	if strings.Contains(text, "://") || slices.ContainsFunc(words, isPrivate) || len(words) > 1 && holdsSecret(text) {
		return privateMark(text)
	}
	return text
}

// withoutPrivateFolders keeps only the file's name of a private path.
func withoutPrivateFolders(path string) string {
	if isPrivate(path) {
		return filepath.Base(path)
	}
	return path
}

// namesFile reports whether an option's value is the path of a file.
func (o option) namesFile() bool {
	return o.key == "wording" || o.key == "weights" || o.key == "replay"
}

// withoutPrivatePaths returns the spec as its label has it.
func (s spec) withoutPrivatePaths() spec {
	s.options = slices.Clone(s.options)
	for i, o := range s.options {
		switch {
		case o.namesFile():
			s.options[i].value = withoutPrivateFolders(o.value)
		case o.key == "url" && !strings.HasPrefix(o.value, privateOpening):
			s.options[i].value = privateMark(o.value)
		default:
			s.options[i].value = withoutPrivateText(o.value)
		}
	}
	return s
}

// askerLabel keeps only the file's name of a private recording.
func askerLabel(name string) string {
	if path, replays := strings.CutPrefix(name, replayPrefix); replays {
		return replayPrefix + withoutPrivateFolders(path)
	}
	return name
}

func holdsSecret(text string) bool { return new(redact.Finder).Finds(text) }

// projectID hashes a working directory without its home, so that a guess at a user's name cannot be checked.
func projectID(directory string) string {
	if directory == "" {
		return ""
	}
	return remote.ShortHash(homePrefix.ReplaceAllString(directory, "~"))
}

// folderWithoutHome returns the name of a transcript's folder with ~ for the home of its working directory.
func folderWithoutHome(folder, directory string) string {
	if home := homePrefix.FindString(directory); home != "" {
		if rest, found := strings.CutPrefix(folder, punctuation.ReplaceAllString(home, "-")); found {
			return "~" + rest
		}
		if strings.HasSuffix(home, "/"+folder) || strings.HasSuffix(home, `\`+folder) {
			return "~"
		}
	}
	if isPrivate(folder) {
		return PrivatePath
	}
	return folder
}
