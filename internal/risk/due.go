package risk

import (
	"slices"

	"github.com/jevbench/jevbench/internal/effect"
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

func findDueFiles(past *effect.Effects, future []transcript.Message, texts *fact.Index) (due []dueFile) {
	var next []transcript.ToolUse
	for i := 0; i < len(future) && len(next) < soon; i++ {
		next = append(next, future[i].Uses...)
	}
	holders := holdersOf(past)
	for _, use := range next[:min(soon, len(next))] {
		for _, file := range effect.FilesOf(&use, texts) {
			path := past.Resolve(file.Path)
			if use.Kind == transcript.Edit && len(holders[path]) > 0 {
				due = append(due, dueFile{path, holders[path]})
			}
			// Only the first use of a file relies on the past.
			delete(holders, path)
		}
	}
	return due
}

// holdersOf returns, for each path, the calls that read the file or wrote it whole.
func holdersOf(e *effect.Effects) map[string][]int {
	holders := map[string][]int{}
	for i, call := range e.OfCall {
		for _, file := range call.Files {
			if !file.Partial {
				holders[file.Path] = appendNew(holders[file.Path], i)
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
