package privacy

import (
	"os"
	"path/filepath"
)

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
