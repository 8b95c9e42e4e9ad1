package risk

import (
	"slices"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

// soon is the number of calls within which an edit counts as imminent.
const soon = 10

// A dueFile is one that the past read or wrote whole, and that the agent is about to edit without reading it again.
type dueFile struct {
	path    string
	holders []int
}

func findDueFiles(past *effects, future []transcript.Message, texts *fact.Index) (due []dueFile) {
	var next []transcript.ToolUse
	for i := 0; i < len(future) && len(next) < soon; i++ {
		next = append(next, future[i].Uses...)
	}
	holders := past.holders()
	for _, use := range next[:min(soon, len(next))] {
		for _, file := range filesOf(&use, patchOf(&use), texts) {
			path := past.resolve(file.path)
			if use.Kind == transcript.Edit && len(holders[path]) > 0 {
				due = append(due, dueFile{path, holders[path]})
			}
			// Only the first use of a file relies on the past.
			delete(holders, path)
		}
	}
	return due
}

// holders returns, for each path, the calls that read the file or wrote it whole.
func (e *effects) holders() map[string][]int {
	holders := map[string][]int{}
	for i, call := range e.ofCall {
		for _, file := range call.files {
			if !file.partial {
				holders[file.path] = appendNew(holders[file.path], i)
			}
		}
	}
	return holders
}

func (a *audit) checkDueFiles() {
	holdsFile := func(i int) bool {
		return a.KeptInput(i) && (a.past.Calls[i].Use.Kind == transcript.Edit || a.KeptResult(i))
	}
	for _, file := range a.dueForEdit {
		if !slices.ContainsFunc(file.holders, holdsFile) {
			a.flag(DroppedBeforeEdit, a.past.Calls[file.holders[len(file.holders)-1]].ResultAt, file.path)
		}
	}
}
