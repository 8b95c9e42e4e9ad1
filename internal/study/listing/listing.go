// Package listing describes the files of a corpus, without measuring them.
package listing

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/textfile"
)

// An Entry describes one file.
type Entry struct {
	Path string `json:"path"`
	// Format is nil for a file that could not be read.
	Format *string `json:"format"`
	// Sessions counts the file's transcripts. The other figures are their sums.
	Sessions    int            `json:"sessions"`
	Messages    int            `json:"messages"`
	ToolCalls   int            `json:"tool_calls"`
	Compactions int            `json:"compactions"`
	BadLines    int            `json:"malformed_lines"`
	LeftOut     map[string]int `json:"left_out"`
	// Skipped says why a run would pass the file over, or is empty.
	Skipped string `json:"skipped,omitzero"`

	Warnings []error `json:"-"`
}

// Describe reads a source.
func Describe(source corpus.Source) Entry {
	entry := Entry{Path: source.Path}
	file, err := source.Read()
	if err == nil {
		entry.Format = new(file.Format)
		entry.BadLines = file.BadLines
		entry.LeftOut = file.LeftOut
		entry.Warnings = file.Warnings()
		for _, session := range source.SessionsOf(file) {
			entry.add(session)
		}
		err = file.Usable()
	}
	if line, located := errors.AsType[*textfile.LineError](err); located {
		entry.Skipped = fmt.Sprintf("line %d: %v", line.Line, line.Err)
	} else if err != nil {
		entry.Skipped = strings.TrimPrefix(err.Error(), source.Path+": ")
	}
	return entry
}

func (e *Entry) add(session corpus.Session) {
	if session.HasMessages() {
		e.Sessions++
	}
	e.ToolCalls += session.ToolCalls()
	e.Compactions += session.Compactions()
	e.Warnings = append(e.Warnings, session.Warnings(nil)...)
	for _, stretch := range session.Stretches {
		e.Messages += len(stretch.Messages)
	}
}
