// Package listing describes the files of a corpus, without measuring them.
package listing

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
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

// Show writes the entries.
func Show(w io.Writer, format table.Format, entries []Entry) error {
	return table.Write(w, format, entries, sections, records)
}

func sections(entries []Entry) []table.Section {
	read := table.Section{Header: []string{"path", "format", "messages", "tool\ncalls", "compactions", "malformed\nlines"}, Labels: 2}
	var skipped table.Section
	leftOut := map[string]int{}
	for _, e := range entries {
		if e.Skipped != "" {
			skipped.Title = "Skipped"
			skipped.Notes = append(skipped.Notes, e.Path+": "+e.Skipped)
			continue
		}
		path := e.Path
		if e.Sessions > 1 {
			path += " (" + prose.Plural(e.Sessions, "session") + ")"
		}
		read.AddRow(path, *e.Format, prose.Count(e.Messages), prose.Count(e.ToolCalls), prose.Count(e.Compactions), prose.Count(e.BadLines))
		for kind, n := range e.LeftOut {
			leftOut[kind] += n
		}
	}
	var known, unknown []string
	for _, kind := range slices.Sorted(maps.Keys(leftOut)) {
		count := ": " + prose.Count(leftOut[kind])
		if recordType, isUnknown := strings.CutPrefix(kind, logformat.UnknownPrefix); isUnknown {
			unknown = append(unknown, recordType+count)
		} else {
			known = append(known, kind+count)
		}
	}
	if len(known) > 0 {
		read.Notes = []string{"In these files but not in their transcripts: " + strings.Join(known, "; ") + "."}
	}
	if len(unknown) > 0 {
		read.Notes = append(read.Notes, "Unknown types of record, also left out: "+strings.Join(unknown, "; ")+".")
	}
	return []table.Section{read, skipped}
}

func records(entries []Entry) [][]string {
	return table.RecordsOf(entries, "path", "format", "messages", "tool_calls", "compactions", "malformed_lines", "skipped", "sessions")
}
