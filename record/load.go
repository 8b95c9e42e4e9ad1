package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
)

// Load reads a saved run, or one shard of one. Its timings may have been deleted; all else must be whole.
func Load(dir string) (*Run, error) {
	l := &loader{dir: dir, run: &Run{}, cases: map[string]*Case{}}
	for _, read := range []func() error{l.readManifest, l.readTranscripts, l.readCases, l.readRecords, l.readTimings} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	l.run.markSharedNames()
	if has, want := l.run.recount(), l.run.Manifest.Intake; has != want {
		return nil, fmt.Errorf("%s is incomplete: it has %d transcripts, %d cases and %d records, and its manifest says %d, %d and %d",
			dir, has.Transcripts, has.Cases, has.Records, want.Transcripts, want.Cases, want.Records)
	}
	return l.run, nil
}

type loader struct {
	dir   string
	run   *Run
	cases map[string]*Case
}

// readLines decodes each line of a file and gives it to visit. The first fault ends it.
func readLines[T any](dir, name string, visit func(*T) error) error {
	decode := func(line []byte) (*T, error) {
		value := new(T)
		return value, json.Unmarshal(line, value, jsonOptions)
	}
	return textfile.DecodeLines(storedPath(dir, name), decode, visit)
}

func (l *loader) readManifest() error {
	path := atomicdir.Path(l.dir, manifestFile)
	data, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("%s is not a saved run, which `run --out` makes: %w", l.dir, err)
	}
	l.run.Manifest, err = decodeManifest(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, textfile.Describe(err))
	}
	l.run.Locations, err = location.FromSaved(l.dir, l.run.Manifest.Locations)
	return err
}

func decodeManifest(data []byte) (Manifest, error) {
	m := Manifest{Method: 1}
	// The version is read first, since another version may give the other fields other types.
	var head struct {
		Version int `json:"format_version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return m, err
	}
	if head.Version != formatVersion {
		return m, fmt.Errorf("format version %d is unknown; this jevbench reads version %d", head.Version, formatVersion)
	}
	err := json.Unmarshal(data, &m)
	return m, cmp.Or(err, m.checkArms())
}

func (l *loader) readTranscripts() error {
	return readLines(l.dir, transcriptsFile, func(t *Transcript) error {
		l.run.Transcripts = append(l.run.Transcripts, t)
		return nil
	})
}

func (l *loader) readCases() error {
	transcripts := l.run.ByID()
	err := readLines(l.dir, casesFile, func(c *Case) error {
		t := transcripts[c.Transcript]
		if t == nil {
			return fmt.Errorf("transcript %s is not in %s", c.Transcript, transcriptsFile)
		}
		if slices.ContainsFunc(c.Facts, func(f recall.Traits) bool { return !slices.Contains(recall.Sources, f.Source) }) {
			return errors.New("a fact has no known source")
		}
		c.Records = map[string]*Record{}
		t.Cases = append(t.Cases, c)
		l.cases[c.ID] = c
		return nil
	})
	if err != nil {
		return err
	}
	for _, t := range l.run.Transcripts {
		if len(t.Cases) == 0 {
			return fmt.Errorf("%s is incomplete: %s has no case of transcript %s", l.dir, casesFile, t.ID)
		}
	}
	return nil
}

func (l *loader) readRecords() error {
	arms := list.Map(l.run.Manifest.Arms, Label.Key)
	return readLines(l.dir, recordsFile, func(line *recordLine) error {
		if err := line.check(); err != nil {
			return err
		}
		c := l.cases[line.Case]
		switch {
		case c == nil:
			return fmt.Errorf("case %s is not in %s", line.Case, casesFile)
		case !slices.Contains(arms, line.Arm):
			return fmt.Errorf("arm %q is not in %s", line.Arm, manifestFile)
		case c.Records[line.Arm] != nil:
			return errors.New("the record is repeated")
		case (line.Outcome.HasOutput() || line.Grades != "") && len(line.Grades) != len(c.Facts):
			return fmt.Errorf("%d grades for %d facts", len(line.Grades), len(c.Facts))
		}
		c.Records[line.Arm] = &line.Record
		return nil
	})
}

// The letters that grades and readings may have.
const (
	gradeLetters   = string(recall.Kept) + string(recall.Recoverable) + string(recall.Lost)
	readingLetters = string(recall.Right) + string(recall.Wrong) + string(recall.Abstained) + string(recall.NotAsked)
)

// check returns what is wrong with a record that was read.
func (r *Record) check() error {
	switch {
	case r.Outcome == "":
		return errors.New("the record has no outcome")
	case r.Readings != "" && len(r.Readings) != len(r.Grades):
		return fmt.Errorf("%d readings for %d grades", len(r.Readings), len(r.Grades))
	case strings.Trim(string(r.Grades), gradeLetters) != "" || strings.Trim(string(r.Readings), readingLetters) != "":
		return errors.New("a grade or a reading is of no known kind")
	case optional.Value(r.OversizedRequests) < 0:
		return errors.New("oversized_requests is negative")
	}
	for name := range r.Risks {
		if risk.FlagNamed(name) == nil {
			return fmt.Errorf("the flag %q is unknown; use a newer jevbench", name)
		}
	}
	// A flag that found nothing is the same as one that is left out.
	maps.DeleteFunc(r.Risks, func(_ string, n int) bool { return n == 0 })
	return nil
}

func (l *loader) readTimings() error {
	err := readLines(l.dir, timingsFile, func(line *timingLine) error {
		record := optional.Value(l.cases[line.Case]).Records[line.Arm]
		switch {
		case record == nil:
			return fmt.Errorf("it times a record that is not in %s", recordsFile)
		case record.Timing != strategy.Timing{}:
			return errors.New("the timing is repeated")
		}
		record.Timing = strategy.Timing{Local: time.Duration(line.LocalNs), Asker: (*time.Duration)(line.AskerNs)}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
