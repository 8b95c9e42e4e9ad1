package corpus

import (
	"fmt"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/textfile"
)

// An UnknownType is a type of record that its format's reader does not know, and that may have changed what the model saw.
type UnknownType struct {
	Format, Type string
	// Path and Line locate the first of the Records.
	Path          string
	Line, Records int
}

// Unknown lists the file's unknown types of record.
func (f *File) Unknown() (types []UnknownType) {
	for _, u := range f.log.Unknown {
		types = append(types, UnknownType{Format: f.Format, Type: u.Type, Path: f.log.Name, Line: u.Line, Records: f.LeftOut[logformat.UnknownPrefix+u.Type]})
	}
	return types
}

// UnknownWarnings returns one warning for each distinct type, at the first place that has it.
func UnknownWarnings(types []UnknownType) (warnings []error) {
	for _, same := range list.Groups(types, func(u UnknownType) [2]string { return [2]string{u.Format, u.Type} }) {
		u := same[0]
		for _, other := range same[1:] {
			u.Records += other.Records
		}
		err := fmt.Errorf("passed over %s of the unknown type %q, which may have changed what the model saw; a newer jevbench may know it",
			prose.Plural(u.Records, "record"), u.Type)
		warnings = append(warnings, &textfile.LineError{File: u.Path, Line: u.Line, Err: err})
	}
	return warnings
}
