package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
)

// A packedLine is a line of the records or of the timings, with what it adds to a packed record.
type packedLine struct {
	caseID, arm string
	packed      []byte
	// grades is their number, or -1 if the record needs none.
	grades int
}

func packRecordLine(text []byte) (packedLine, error) {
	line, err := decodeLine[recordLine](text)
	if err = cmp.Or(err, line.check()); err != nil {
		return packedLine{}, err
	} else if !line.Outcome.HasOutput() {
		return packedLine{line.Case, line.Arm, line.packed(), -1}, nil
	}
	return packedLine{line.Case, line.Arm, line.packed(), len(line.Grades)}, nil
}

func packTimingLine(text []byte) (packedLine, error) {
	line, err := decodeLine[timingLine](text)
	packer := &codec{out: make([]byte, 0, 16)}
	packer.timing(&strategy.Timing{Local: time.Duration(line.LocalNs), Asker: (*time.Duration)(line.AskerNs)})
	return packedLine{caseID: line.Case, arm: line.Arm, packed: packer.out}, err
}

func (r *Run) loadRecords(dir string, cases map[string]*Case) error {
	d := &desk{cases: cases, places: placesOf(r.Manifest.Arms)}
	defer d.putAway()
	err := textfile.DecodeLines(storedPath(dir, recordsFile), packRecordLine, func(line packedLine) error {
		switch slot, err := d.slot(line.caseID, line.arm); {
		case err != nil:
			return err
		case len(*slot) > 0:
			return errors.New("the record is repeated")
		case line.grades >= 0 && line.grades != d.open.Facts.Len():
			return fmt.Errorf("%d grades for %d facts", line.grades, d.open.Facts.Len())
		default:
			*slot = line.packed
			return nil
		}
	})
	if err != nil {
		return err
	}
	err = textfile.DecodeLines(storedPath(dir, timingsFile), packTimingLine, func(line packedLine) error {
		slot, err := d.slot(line.caseID, line.arm)
		if err != nil || len(*slot) == 0 {
			return fmt.Errorf("it times a record that is not in %s", recordsFile)
		}
		var isFirst bool
		if *slot, isFirst = withTiming(*slot, line.packed); !isFirst {
			return errors.New("the timing is repeated")
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// check returns what is wrong with a record.
func (r *Record) check() error {
	switch {
	case r.Outcome == "":
		return errors.New("the record has no outcome")
	case r.Readings != "" && len(r.Readings) != len(r.Grades):
		return fmt.Errorf("%d readings for %d grades", len(r.Readings), len(r.Grades))
	case strings.Trim(string(r.Grades), gradeLetters) != "" || strings.Trim(string(r.Readings), readingLetters) != "":
		return errors.New("a grade or a reading is of no known kind")
	}
	for name := range r.Risks {
		if !slices.ContainsFunc(risk.Flags, func(flag *risk.Flag) bool { return flag.Name == name }) {
			return fmt.Errorf("the flag %q is unknown; use a newer jevbench", name)
		}
	}
	return nil
}

// A desk keeps the records of one case apart, since the lines about a case come together.
type desk struct {
	cases   map[string]*Case
	places  map[string]int
	open    *Case
	records [][]byte
}

// slot returns where the packed record of a case and an arm belongs, until the next call.
func (d *desk) slot(caseID, arm string) (*[]byte, error) {
	c := d.cases[caseID]
	place, known := d.places[arm]
	switch {
	case c == nil:
		return nil, fmt.Errorf("case %s is not in %s", caseID, casesFile)
	case !known:
		return nil, fmt.Errorf("arm %q is not in %s", arm, manifestFile)
	case c != d.open:
		d.putAway()
		d.open, d.records = c, make([][]byte, len(d.places))
		for arm, place := range d.places {
			d.records[place] = []byte(c.records.of(arm))
		}
	}
	return &d.records[place], nil
}

func (d *desk) putAway() {
	if d.open != nil {
		d.open.records = joinRecords(d.places, d.records)
	}
}
