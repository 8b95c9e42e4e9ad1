package listing

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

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
