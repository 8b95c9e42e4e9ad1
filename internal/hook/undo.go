package hook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
)

// An undoRecord has what an exact removal must know and the changed file does not show.
// It is saved beside that file, unless it is zero, as it is for most settings files.
type undoRecord struct {
	CreatedFile bool `json:"created_file,omitzero"`
	// CreatedFolders counts upwards from the file's own folder.
	CreatedFolders int         `json:"created_folders,omitzero"`
	Filled         *emptyValue `json:"filled,omitzero"`
}

// An emptyValue is a part of the settings that had nothing in it before the hook.
type emptyValue struct {
	// Depth is 0 for a blank file, 1 for its object, 2 for "hooks" and 3 for "SessionStart".
	Depth int    `json:"depth"`
	Text  string `json:"text"`
}

func undoPath(file string) string { return filepath.Join(filepath.Dir(file), "jevbench-undo.json") }

// readUndoRecord returns the zero record if there is none that can be read. The hook can be removed without one.
func readUndoRecord(file string) undoRecord {
	var record undoRecord
	data, err := os.ReadFile(undoPath(file))
	if err != nil || json.Unmarshal(data, &record) != nil {
		return undoRecord{}
	}
	return record
}

func (r undoRecord) save(file string) error {
	if r == (undoRecord{}) {
		return deleteUndoRecord(file)
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(undoPath(file), data, 0o600)
}

func deleteUndoRecord(file string) error {
	if err := os.Remove(undoPath(file)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
