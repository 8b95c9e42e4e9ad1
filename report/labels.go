package report

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/jev"
)

// These are the lengths past which a strategy's options, and the name of a recording, move from the tables to a legend.
const maxSpec, maxRecording = 20, 16

// fewRows is the most arms that are all shown in every table. Past that, those
// with a budget appear only in the frontier.
const fewRows = 12

// A legend numbers the strategies and recordings whose names are too long for a table.
type legend []string

// add gives an arm's strategy and its recording a number, if they need one.
func (l *legend) add(label *bench.Label) {
	number := func(name string, longest int) {
		if len(name) > longest && !slices.Contains(*l, name) {
			*l = append(*l, name)
		}
	}
	number(label.Spec, maxSpec)
	number(recording(label), maxRecording)
}

// recording names the asker of an arm whose answers are replayed, and is empty for any other.
func recording(label *bench.Label) string {
	if label.Asker == nil || label.Evidence == nil || *label.Evidence != jev.Replayed {
		return ""
	}
	return *label.Asker
}

// family names an arm without its budget.
func (l legend) family(label *bench.Label) string {
	name := label.Spec
	if i := slices.Index(l, label.Spec); i >= 0 {
		name = fmt.Sprintf("%s (%d)", label.Strategy, i+1)
	}
	if label.Copy > 0 {
		name += fmt.Sprint(" #", label.Copy+1)
	}
	return name
}

func (l legend) name(label *bench.Label) string {
	if label.Budget == nil {
		return l.family(label)
	}
	return l.family(label) + " " + bench.Percent(*label.Budget)
}

// full names an arm with its answers.
func (l legend) full(label *bench.Label) string {
	if label.Asker == nil {
		return l.name(label)
	}
	return l.name(label) + ", " + l.answers(label)
}

// where returns the rows that pass a test.
func where(rows []bench.Row, keep func(*bench.Row) bool) []bench.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row bench.Row) bool { return !keep(&row) })
}

// mainRows returns the rows of the tables that have one line for each arm.
func mainRows(s *bench.Summary) []bench.Row {
	shipped := where(s.Rows, func(row *bench.Row) bool { return row.Budget == nil && row.SizeOf == "" })
	if len(s.Rows) <= fewRows || len(shipped) == 0 {
		return s.Rows
	}
	return shipped
}

// leadRows returns the rows that get the most room: every main row if there are few arms, and else the pruners.
func leadRows(s *bench.Summary) []bench.Row {
	rows := mainRows(s)
	if pruners := where(rows, func(row *bench.Row) bool { return row.Role == bench.Pruner }); len(s.Rows) > fewRows && len(pruners) > 0 {
		return pruners
	}
	return rows
}

func (l legend) notes() []string {
	notes := make([]string, len(l))
	for i, spec := range l {
		notes[i] = fmt.Sprintf("(%d) %s", i+1, spec)
	}
	return notes
}

// answers says where an arm's answers came from.
func (l legend) answers(label *bench.Label) string {
	switch name := recording(label); {
	case label.Evidence == nil:
		return none
	case *label.Evidence == jev.Stubbed:
		return *label.Asker
	case slices.Contains(l, name):
		return fmt.Sprintf("replay (%d)", slices.Index(l, name)+1)
	case name != "":
		return name
	}
	return string(*label.Evidence)
}

// armTable returns a section that has a line for each of rows. header and cells
// give the columns that follow the strategy and its answers.
func (l legend) armTable(title string, rows []bench.Row, header []string, cells func(*bench.Row) []string) section {
	s := section{title: title, header: append([]string{"strategy", "answers"}, header...), labels: 2}
	for i := range rows {
		s.rows = append(s.rows, append([]string{l.name(&rows[i].Label), l.answers(&rows[i].Label)}, cells(&rows[i])...))
	}
	return s
}
