// Package legend gives arms the short names that they have in tables.
package legend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// These are the lengths past which a strategy's options, and the name of a recording, move from the tables to a legend.
const maxSpec, maxRecording = 20, 16

// A Legend numbers the strategies and recordings whose names are too long for a table.
type Legend []string

// Add gives an arm's strategy and its recording a number, if they need one.
func (l *Legend) Add(label record.Label) {
	number := func(name string, longest int) {
		if len(name) > longest && !slices.Contains(*l, name) {
			*l = append(*l, name)
		}
	}
	// A size alone is worth its room, since it is what tells the rows apart.
	if slices.ContainsFunc(spec.Parse(label.Spec).Options, func(o spec.Option) bool { return o.Key != "tokens" && o.Key != "like" }) {
		number(label.Spec, maxSpec)
	}
	number(recording(label), maxRecording)
}

// recording names the asker of an arm whose answers are replayed, and is empty for any other.
func recording(label record.Label) string {
	if label.Asker == nil || optional.Value(label.Evidence) != jev.Replayed {
		return ""
	}
	return *label.Asker
}

// Family names an arm without its budget.
func (l Legend) Family(label record.Label) string {
	name := label.Spec
	if i := slices.Index(l, label.Spec); i >= 0 {
		name = fmt.Sprintf("%s (%d)", label.Strategy, i+1)
	}
	if label.Copy > 0 {
		name += fmt.Sprint(" #", label.Copy+1)
	}
	return name
}

// Name names an arm with its budget.
func (l Legend) Name(label record.Label) string {
	if label.IsMatched() {
		leader, _, _ := strings.Cut(label.SizeOf, " ")
		return l.Family(label) + " sized as " + leader
	}
	if label.Budget == nil {
		return l.Family(label)
	}
	return l.Family(label) + " " + spec.Percent(*label.Budget)
}

// Full names an arm with its answers.
func (l Legend) Full(label record.Label) string {
	if label.Asker == nil {
		return l.Name(label)
	}
	return l.Name(label) + ", " + l.Answers(label)
}

// Notes say what each number stands for.
func (l Legend) Notes() []string {
	notes := make([]string, len(l))
	for i, name := range l {
		notes[i] = fmt.Sprintf("(%d) %s", i+1, name)
	}
	return notes
}

// Answers says where an arm's answers came from.
func (l Legend) Answers(label record.Label) string {
	switch name := recording(label); {
	case label.Evidence == nil:
		return table.None
	case *label.Evidence == jev.Stubbed:
		return *label.Asker
	case slices.Contains(l, name):
		return fmt.Sprintf("replay (%d)", slices.Index(l, name)+1)
	case name != "":
		return name
	}
	return string(*label.Evidence)
}

// FloorNotes say why some arms have no at-risk recall. Each of changes names an arm and its cases.
func FloorNotes(changes []string) []string {
	if len(changes) == 0 {
		return nil
	}
	return []string{"At-risk recall is not given where prose or a pinned call was changed: " + strings.Join(changes, "; ") + "."}
}
