package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/logformat"
)

// Listing shows the files of a corpus.
func Listing(w io.Writer, format Format, entries []corpus.Entry) error {
	return write(w, format, entries, listingSections, func(entries []corpus.Entry) [][]string {
		out := [][]string{{"path", "format", "messages", "tool_calls", "compactions", "malformed_lines", "skipped", "sessions"}}
		for _, e := range entries {
			out = append(out, []string{
				csvText(e.Path), orZero(e.Format), strconv.Itoa(e.Messages), strconv.Itoa(e.ToolCalls),
				strconv.Itoa(e.Compactions), strconv.Itoa(e.BadLines), csvText(e.Skipped), strconv.Itoa(e.Sessions),
			})
		}
		return out
	})
}

func listingSections(entries []corpus.Entry) []section {
	read := section{header: []string{"path", "format", "messages", "tool\ncalls", "compactions", "malformed\nlines"}, labels: 2}
	skipped := section{title: "Skipped"}
	leftOut := map[string]int{}
	for _, e := range entries {
		if e.Skipped != "" {
			skipped.notes = append(skipped.notes, e.Path+": "+e.Skipped)
			continue
		}
		path := e.Path
		if e.Sessions > 1 {
			path += " (" + plural(e.Sessions, "session") + ")"
		}
		read.rows = append(read.rows, []string{path, *e.Format, count(e.Messages), count(e.ToolCalls), count(e.Compactions), count(e.BadLines)})
		for kind, n := range e.LeftOut {
			leftOut[kind] += n
		}
	}
	var parts, unknown []string
	for _, kind := range slices.Sorted(maps.Keys(leftOut)) {
		if recordType, isUnknown := strings.CutPrefix(kind, logformat.UnknownPrefix); isUnknown {
			unknown = append(unknown, fmt.Sprintf("%s: %s", recordType, count(leftOut[kind])))
		} else {
			parts = append(parts, fmt.Sprintf("%s: %s", kind, count(leftOut[kind])))
		}
	}
	if len(parts) > 0 {
		read.notes = []string{"In these files but not in their transcripts: " + strings.Join(parts, "; ") + "."}
	}
	if len(unknown) > 0 {
		read.notes = append(read.notes, "Unknown types of record, also left out: "+strings.Join(unknown, "; ")+".")
	}
	return slices.DeleteFunc([]section{read, skipped}, section.isEmpty)
}
