package record

import (
	"bufio"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/strategy"
)

// Save writes the run into dir, which must be missing or empty. Even after a kill, dir holds the whole run or none of it.
func (r *Run) Save(dir string) error {
	if err := atomicdir.CheckNew(dir); err != nil {
		return err
	}
	return atomicdir.Write(dir, func(draft string) error {
		// Another run may have been saved here since the first look.
		if err := atomicdir.CheckEmpty(dir); err != nil {
			return err
		}
		return r.Public().write(draft, dir, true)
	})
}

// Replace puts the run in the place of the one saved in dir, and leaves other files there alone. Even after a kill, dir holds
// one of the two whole. If the old run has no timings, none are saved. Plain files take the place of gzip files.
func (r *Run) Replace(dir string) error {
	withTimings := exists(storedPath(dir, timingsFile))
	err := atomicdir.Write(dir, func(draft string) error { return r.Public().write(draft, dir, withTimings) })
	if err != nil {
		return err
	}
	for _, name := range []string{transcriptsFile, casesFile, recordsFile, timingsFile} {
		if err := os.Remove(filepath.Join(dir, name+".gz")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// write puts into draft the files that are to stand in dir.
func (r *Run) write(draft, dir string, withTimings bool) (err error) {
	manifest := r.Manifest
	manifest.Locations, err = r.Locations.RelativeTo(dir)
	if err != nil {
		return err
	}
	var records []recordLine
	var timings []timingLine
	arms := list.Map(manifest.Arms, Label.Key)
	for _, c := range r.Cases() {
		for _, arm := range arms {
			record := c.Records[arm]
			if record == nil {
				continue
			}
			records = append(records, recordLine{c.ID, arm, *record})
			if t := record.Timing; t != (strategy.Timing{}) {
				timings = append(timings, timingLine{c.ID, arm, int64(t.Local), (*int64)(t.Asker)})
			}
		}
	}
	err = cmp.Or(
		writeLines(filepath.Join(draft, manifestFile), []Manifest{manifest}, jsontext.WithIndent("  ")),
		writeLines(filepath.Join(draft, transcriptsFile), r.Transcripts),
		writeLines(filepath.Join(draft, casesFile), r.Cases()),
		writeLines(filepath.Join(draft, recordsFile), records),
	)
	if err != nil || !withTimings {
		return err
	}
	return writeLines(filepath.Join(draft, timingsFile), timings)
}

func writeLines[T any](path string, values []T, opts ...json.Options) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	enc := jsontext.NewEncoder(buffered, append(opts, jsonOptions)...)
	for i := 0; i < len(values) && err == nil; i++ {
		err = json.MarshalEncode(enc, &values[i])
	}
	return errors.Join(err, buffered.Flush(), file.Sync(), file.Close())
}
