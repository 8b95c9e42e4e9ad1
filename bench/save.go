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

	"github.com/jevbench/jevbench/estimator"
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
	json.WithMarshalers(json.MarshalFunc(func(s estimator.Sample) ([]byte, error) {
		return fmt.Appendf(nil, "[%d,%d,%d]", s.Heuristic, s.Bytes, s.Tokens), nil
	})),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, s *estimator.Sample) error {
		var counts [3]int32
		if err := json.UnmarshalDecode(dec, &counts); err != nil {
			return err
		}
		if *s = (estimator.Sample{Heuristic: counts[0], Bytes: counts[1], Tokens: counts[2]}); s.Tokens <= 0 {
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
// dir must be missing or empty.
func CheckFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && len(entries) > 0:
		return fmt.Errorf("%s is not empty; name a new folder, or remove this one first", dir)
	}
	return err
}

// Save writes the run into dir, which [CheckFolder] must accept. The manifest
// comes last, so a folder that has one is whole. After an error it is left empty.
func (r *Run) Save(dir string) error {
	if err := CheckFolder(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.Go(func() error { return writeLines(filepath.Join(dir, transcriptsFile), slices.Values(r.Transcripts)) })
	group.Go(func() error { return writeLines(filepath.Join(dir, casesFile), slices.Values(r.cases())) })
	group.Go(func() error { return writeLines(filepath.Join(dir, recordsFile), r.recordLines()) })
	group.Go(func() error { return writeLines(filepath.Join(dir, timingsFile), r.timingLines()) })
	err := group.Wait()
	if err == nil {
		err = writeLines(filepath.Join(dir, manifestFile), slices.Values([]Manifest{r.Manifest}), jsontext.WithIndent("  "))
	}
	for i := 0; err != nil && i < len(runFiles); i++ {
		_ = os.Remove(filepath.Join(dir, runFiles[i])) // It may not have been made.
	}
	return err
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

// Replace puts the run in the place of the one saved in dir, and leaves other files
// there alone. If that one has no timings, none are saved. Packed files give way to plain ones.
func (r *Run) Replace(dir string) error {
	fresh, err := os.MkdirTemp(dir, "new-")
	if err != nil {
		return err
	}
	err = r.Save(fresh)
	for _, name := range runFiles {
		old := storedPath(dir, name)
		if _, missing := os.Stat(old); err != nil || missing != nil {
			continue
		}
		path := filepath.Join(dir, name)
		err = os.Rename(filepath.Join(fresh, name), path)
		if err == nil && old != path {
			err = os.Remove(old)
		}
	}
	return errors.Join(err, os.RemoveAll(fresh))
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
	return errors.Join(err, buffered.Flush(), file.Close())
}
