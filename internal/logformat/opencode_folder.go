package logformat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsOpenCodeDatabaseName reports whether a file is named as OpenCode names its database:
// opencode.db, or opencode-CHANNEL.db for a build that is not a release.
func IsOpenCodeDatabaseName(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "opencode") && strings.HasSuffix(name, ".db")
}

// openCodeOwnFiles are the other things in OpenCode's data folder. Some hold keys, and some a copy of a whole project.
var openCodeOwnFiles = []string{
	"auth.json", "mcp-auth.json", "artifacts", "bin", "log", "plans", "repos", "shell", "snapshot", "storage", "tool-output", "worktree",
}

// IsOpenCodeOwnFile reports whether path is a file or folder that OpenCode keeps beside its database.
func IsOpenCodeOwnFile(path string) bool {
	path = filepath.Clean(path)
	if !slices.Contains(openCodeOwnFiles, filepath.Base(path)) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // A folder that cannot be listed is not known to be OpenCode's.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return IsOpenCodeDatabaseName(entry.Name()) })
}
