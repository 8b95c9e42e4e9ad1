package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/textfile"
)

// IsSaved reports whether dir holds a saved run, and not merely a file of the same name as its manifest.
func IsSaved(dir string) bool {
	_, manifestErr := os.Stat(atomicdir.Path(dir, manifestFile))
	_, recordsErr := os.Stat(storedPath(dir, recordsFile))
	return manifestErr == nil && recordsErr == nil
}

// storedPath returns the path of one of a run's files of lines. A large one may have been packed with gzip.
func storedPath(dir, name string) string {
	path := atomicdir.Path(dir, name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if _, err := os.Stat(path + ".gz"); err == nil {
		return path + ".gz"
	}
	return path
}

// Load reads a saved run. Its timings may have been deleted; all else must be whole.
func Load(dir string) (*Run, error) {
	run := &Run{}
	if err := run.loadManifest(dir); err != nil {
		return nil, err
	}
	transcripts, cases, traits := map[string]*Transcript{}, map[string]*Case{}, &traitsPool{}
	err := readLines(storedPath(dir, transcriptsFile), func(t *Transcript) error {
		run.Transcripts, transcripts[t.ID] = append(run.Transcripts, t), t
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = readLines(storedPath(dir, casesFile), func(c *Case) error {
		t := transcripts[c.Transcript]
		if t == nil {
			return fmt.Errorf("transcript %s is not in %s", c.Transcript, transcriptsFile)
		}
		if slices.ContainsFunc(c.Facts.All(), func(f *recall.Traits) bool { return !slices.Contains(recall.Sources, orZero(f).Source) }) {
			return errors.New("a fact has no known source")
		}
		traits.share(&c.Facts)
		t.Cases, cases[c.ID] = append(t.Cases, c), c
		return nil
	})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(run.Transcripts, func(t *Transcript) bool { return len(t.Cases) == 0 }); i >= 0 {
		return nil, fmt.Errorf("%s is incomplete: %s has no case of transcript %s", dir, casesFile, run.Transcripts[i].ID)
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
	path := atomicdir.Path(dir, manifestFile)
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
		r.Manifest.Method = 1
		err = cmp.Or(json.Unmarshal(data, &r.Manifest), r.Manifest.checkArms())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, textfile.Describe(err))
	}
	r.locations, err = locationsFrom(dir, r.Manifest.Locations)
	return err
}

// readLines decodes each line of a file and gives it to visit. The first fault ends it.
func readLines[T any](path string, visit func(*T) error) error {
	return textfile.DecodeLines(path, decodeLine[T], visit)
}

func decodeLine[T any](line []byte) (*T, error) {
	value := new(T)
	return value, json.Unmarshal(line, value, storeOptions)
}
