package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/recall"
	"github.com/jevbench/jevbench/risk"
	"github.com/jevbench/jevbench/strategy"
)

// IsSaved reports whether dir holds a saved run, and not merely a file of the same name as its manifest.
func IsSaved(dir string) bool {
	_, manifestErr := os.Stat(filepath.Join(dir, manifestFile))
	_, recordsErr := os.Stat(filepath.Join(dir, recordsFile))
	return manifestErr == nil && recordsErr == nil
}

// Load reads a saved run. Its timings may have been deleted; all else must be whole.
func Load(dir string) (*Run, error) {
	run := &Run{}
	if err := run.loadManifest(dir); err != nil {
		return nil, err
	}
	transcripts, cases, traits := map[string]*Transcript{}, map[string]*Case{}, &traitsPool{}
	err := readLines(filepath.Join(dir, transcriptsFile), func(t *Transcript) error {
		run.Transcripts, transcripts[t.ID] = append(run.Transcripts, t), t
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = readLines(filepath.Join(dir, casesFile), func(c *Case) error {
		t := transcripts[c.Transcript]
		if t == nil {
			return fmt.Errorf("transcript %s is not in %s", c.Transcript, transcriptsFile)
		}
		if slices.ContainsFunc(c.Facts, func(f *recall.Traits) bool { return !slices.Contains(recall.Sources, orZero(f).Source) }) {
			return errors.New("a fact has no known source")
		}
		traits.share(c.Facts)
		t.Cases, cases[c.ID] = append(t.Cases, c), c
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := run.loadRecords(dir, cases); err != nil {
		return nil, err
	}
	run.markSharedNames()
	t, c, r := run.count()
	if want := run.Manifest.Intake; t != want.Transcripts || c != want.Cases || r != want.Records {
		return nil, fmt.Errorf("%s is incomplete: it has %d transcripts, %d cases and %d records, and its manifest says %d, %d and %d",
			dir, t, c, r, want.Transcripts, want.Cases, want.Records)
	}
	return run, nil
}

func (r *Run) loadManifest(dir string) error {
	path := filepath.Join(dir, manifestFile)
	data, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("%s is not a saved run, which `run --out` makes: %w", dir, err)
	}
	var version struct {
		Format int `json:"format_version"`
	}
	if err = json.Unmarshal(data, &version); err == nil && version.Format != FormatVersion {
		err = fmt.Errorf("format version %d is unknown; this jevbench reads version %d", version.Format, FormatVersion)
	}
	if err == nil {
		err = cmp.Or(json.Unmarshal(data, &r.Manifest), r.Manifest.checkArms())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, textfile.Describe(err))
	}
	return nil
}

// A desk keeps the records of one case unpacked, since the lines about a case come together.
type desk struct {
	cases   map[string]*Case
	places  map[string]int
	open    *Case
	records []*Record
}

// slot returns where the record of a case and an arm belongs, until the next call.
func (d *desk) slot(caseID, arm string) (**Record, error) {
	c := d.cases[caseID]
	place, known := d.places[arm]
	switch {
	case c == nil:
		return nil, fmt.Errorf("case %s is not in %s", caseID, casesFile)
	case !known:
		return nil, fmt.Errorf("arm %q is not in %s", arm, manifestFile)
	case c != d.open:
		d.putAway()
		d.open, d.records = c, make([]*Record, len(d.places))
		for arm, place := range d.places {
			d.records[place] = c.Record(arm)
		}
	}
	return &d.records[place], nil
}

func (d *desk) putAway() {
	if d.open != nil {
		d.open.records = pack(d.places, d.records)
	}
}

func (r *Run) loadRecords(dir string, cases map[string]*Case) error {
	d := &desk{cases: cases, places: placesOf(r.Manifest.Arms)}
	defer d.putAway()
	err := readLines(filepath.Join(dir, recordsFile), func(line *recordLine) error {
		slot, err := d.slot(line.Case, line.Arm)
		if err != nil {
			return err
		} else if *slot != nil {
			return errors.New("the record is repeated")
		}
		if err = line.check(len(d.open.Facts)); err == nil {
			*slot = &line.Record
		}
		return err
	})
	if err != nil {
		return err
	}
	err = readLines(filepath.Join(dir, timingsFile), func(line *timingLine) error {
		slot, err := d.slot(line.Case, line.Arm)
		if err != nil || *slot == nil {
			return fmt.Errorf("it times a record that is not in %s", recordsFile)
		}
		(*slot).Timing = strategy.Timing{Local: time.Duration(line.LocalNs), Asker: (*time.Duration)(line.AskerNs)}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// check returns what is wrong with a record of a case that has so many facts.
func (r *Record) check(facts int) error {
	switch {
	case r.Outcome == "":
		return errors.New("the record has no outcome")
	case r.Outcome.HasOutput() && len(r.Grades) != facts:
		return fmt.Errorf("%d grades for %d facts", len(r.Grades), facts)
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

// readLines decodes each line of a file and gives it to visit. The first fault ends it.
func readLines[T any](path string, visit func(*T) error) error {
	return textfile.EachLine(path, func(line []byte) error {
		value := new(T)
		if err := json.Unmarshal(line, value, storeOptions); err != nil {
			return err
		}
		return visit(value)
	})
}
