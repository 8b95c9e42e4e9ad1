package child

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// setting matches --flag=value and NAME=value.
	setting = regexp.MustCompile(`^([\w.-]+)=(.+)$`)
	// extension starts with a letter, so that a name such as gpt-4.1 has none.
	extension = regexp.MustCompile(`\.[A-Za-z][A-Za-z0-9]*$`)
	// pathFlag matches a flag whose name says that it takes a path.
	pathFlag    = regexp.MustCompile(`^(-f|--?[\w-]*(file|path|dir|config))$`)
	interpreter = regexp.MustCompile(`^(sh|bash|dash|ksh|zsh|fish|node|python[\d.]*|ruby|perl|php|lua)(\.exe)?$`)
)

// withAbsolutePaths rewrites the paths in a command, which are relative to the folder here, so that it works in any folder.
// A word that merely has the name of a file, such as a subcommand or a model, is left alone.
func withAbsolutePaths(here string, words []string) []string {
	moved := slices.Clone(words)
	if hasSlash(words[0]) {
		moved[0] = absolute(here, words[0])
	}
	for i := 1; i < len(words); i++ {
		flag := words[i-1]
		value := words[i]
		if match := setting.FindStringSubmatch(value); match != nil && !exists(absolute(here, value)) {
			flag, value = match[1], match[2]
		}
		path := absolute(here, value)
		isPath := looksLikePath(value, path) || pathFlag.MatchString(flag) && exists(path) || expectsScript(words[:i]) && isFile(path)
		if isPath && value != "" && value != "-" {
			moved[i] = strings.TrimSuffix(words[i], value) + path
		}
	}
	return moved
}

// looksLikePath reports whether the spelling of a word shows it to be a path. path is where it would lead.
func looksLikePath(word, path string) bool {
	slashed := filepath.ToSlash(word)
	switch {
	case !hasSlash(word):
		return extension.MatchString(word) && isFile(path)
	case exists(path):
		return true
	case strings.ContainsAny(word, " \t\n"):
		return false // It is a prompt, or a line for a shell.
	case strings.HasPrefix(slashed, "./"), strings.HasPrefix(slashed, "../"):
		return true
	}
	return extension.MatchString(word) && exists(filepath.Dir(path))
}

// expectsScript reports whether words end with an interpreter and its flags, so that the next word is its script.
func expectsScript(words []string) bool {
	for _, word := range slices.Backward(words) {
		if word == "-c" || word == "-m" {
			return false
		}
		if !strings.HasPrefix(word, "-") {
			return interpreter.MatchString(filepath.Base(word))
		}
	}
	return false
}

// absolute does not clean the path, since that would change where .. leads from a linked folder.
func absolute(here, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return here + string(filepath.Separator) + strings.TrimPrefix(path, "./")
}

func hasSlash(word string) bool { return strings.Contains(filepath.ToSlash(word), "/") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
