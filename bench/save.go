package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
)

// FormatVersion is the version of the saved runs that this release writes.
const FormatVersion = 1

// The files of a saved run.
const (
	manifestFile    = "manifest.json"
	transcriptsFile = "transcripts.jsonl"
	casesFile       = "cases.jsonl"
	recordsFile     = "records.jsonl"
	timingsFile     = "timings.jsonl"
)

var runFiles = []string{transcriptsFile, casesFile, recordsFile, timingsFile, manifestFile}

// storeOptions write the same bytes for the same run, and a sample as three bare numbers.
var storeOptions = json.JoinOptions(
	json.Deterministic(true), jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.MarshalFunc(func(s sampling.Sample) ([]byte, error) {
		return fmt.Appendf(nil, "[%d,%d,%d]", s.Heuristic, s.Bytes, s.Tokens), nil
	})),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, s *sampling.Sample) error {
		var counts [3]int32
		if err := json.UnmarshalDecode(dec, &counts); err != nil {
			return err
		}
		if *s = (sampling.Sample{Heuristic: counts[0], Bytes: counts[1], Tokens: counts[2]}); s.Tokens <= 0 {
			return errors.New("a sample must have tokens")
		}
		return nil
	})),
)

type recordLine struct {
	Case string `json:"case"`
	Arm  string `json:"arm"`
	Record
}

type timingLine struct {
	Case    string `json:"case"`
	Arm     string `json:"arm"`
	LocalNs int64  `json:"local_ns"`
	AskerNs *int64 `json:"asker_ns"`
}

// CheckFolder returns an error unless a run can be saved at dir without loss:
// dir must be missing or empty, and writable.
func CheckFolder(dir string) error {
	if err := checkEmpty(dir); err != nil {
		return err
	}
	return CheckWritable(dir)
}

func checkEmpty(dir string) error {
	if atomicdir.HasFiles(dir) {
		return fmt.Errorf("%s is not empty; name a new folder, or remove this one first", dir)
	}
	return nil
}

// CheckWritable returns an error if no run could be written to dir.
func CheckWritable(dir string) error {
	if err := atomicdir.Check(dir); err != nil {
		return fmt.Errorf("a run cannot be saved in %w", textfile.PathError(dir, err))
	}
	return nil
}

// Save writes the run into dir, which [CheckFolder] must accept. Even after a kill, dir holds the whole run or none of it.
func (r *Run) Save(dir string) error {
	if err := CheckFolder(dir); err != nil {
		return err
	}
	return atomicdir.Write(dir, func(draft string) error {
		// Another run may have been saved here since the first look.
		if err := checkEmpty(dir); err != nil {
			return err
		}
		return r.Public().write(draft, dir, true)
	})
}

// Replace puts the run in the place of the one saved in dir, and leaves other files there alone. Even after a kill, dir holds
// one of the two whole. If the old one has no timings, none are saved. Packed files give way to plain ones.
func (r *Run) Replace(dir string) error {
	_, noTimings := os.Stat(storedPath(dir, timingsFile))
	err := atomicdir.Write(dir, func(draft string) error { return r.Public().write(draft, dir, noTimings == nil) })
	if err != nil {
		return err
	}
	for _, name := range runFiles {
		// A packed file is read only in the absence of a plain one.
		if err := os.Remove(filepath.Join(dir, name+".gz")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// write puts into draft the files that are to stand in dir.
func (r *Run) write(draft, dir string, withTimings bool) error {
	manifest := r.Manifest
	var err error
	manifest.Locations, err = r.locations.relativeTo(dir)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.Go(func() error { return writeLines(filepath.Join(draft, transcriptsFile), slices.Values(r.Transcripts)) })
	group.Go(func() error { return writeLines(filepath.Join(draft, casesFile), slices.Values(r.cases())) })
	group.Go(func() error { return writeLines(filepath.Join(draft, recordsFile), r.recordLines()) })
	group.Go(func() error {
		return writeLines(filepath.Join(draft, manifestFile), slices.Values([]Manifest{manifest}), jsontext.WithIndent("  "))
	})
	if withTimings {
		group.Go(func() error { return writeLines(filepath.Join(draft, timingsFile), r.timingLines()) })
	}
	return group.Wait()
}

func (r *Run) recordLines() iter.Seq[recordLine] {
	return func(yield func(recordLine) bool) {
		arms := keys(r.Manifest.Arms)
		for _, c := range r.cases() {
			for _, arm := range arms {
				if record := c.Record(arm); record != nil && !yield(recordLine{c.ID, arm, *record}) {
					return
				}
			}
		}
	}
}

func (r *Run) timingLines() iter.Seq[timingLine] {
	return func(yield func(timingLine) bool) {
		for line := range r.recordLines() {
			if t := line.Timing; t != (strategy.Timing{}) && !yield(timingLine{line.Case, line.Arm, int64(t.Local), (*int64)(t.Asker)}) {
				return
			}
		}
	}
}

func writeLines[T any](path string, values iter.Seq[T], opts ...json.Options) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	enc := jsontext.NewEncoder(buffered, append(opts, storeOptions)...)
	for value := range values {
		if err = json.MarshalEncode(enc, &value); err != nil {
			break
		}
	}
	return errors.Join(err, buffered.Flush(), file.Sync(), file.Close())
}
