package bench

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/jevbench/jevbench/internal/privacy"
)

// locations say where the corpus and the other files of a run are. A key is a path as the saved
// configuration has it. A value is absolute, and may have hidden names if it comes from a saved run.
type locations map[string]string

// note records where a path that the user gave leads. A private one is not recorded.
func (l locations) note(given, found string) {
	if isPrivate(given) || given == "-" || l == nil {
		return
	}
	if !filepath.IsAbs(found) {
		here, err := realPath(".")
		if err != nil {
			return
		}
		found = filepath.Join(here, found)
	}
	l[publicPath(given)] = found
}

// realPath returns the absolute path of a folder without links, from which ".." leads where it seems to.
func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// relativeTo returns the locations as a run that is saved in dir holds them.
// One is left out if the way to it leads through a home directory.
func (l locations) relativeTo(dir string) (map[string]string, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	saved := map[string]string{}
	for key, path := range l {
		if relative, err := filepath.Rel(dir, path); err == nil && !isPrivate(relative) {
			saved[key] = publicPath(relative)
		}
	}
	return saved, nil
}

// locationsFrom is the reverse of [locations.relativeTo].
func locationsFrom(dir string, saved map[string]string) (locations, error) {
	dir, err := realPath(dir)
	l := locations{}
	for key, relative := range saved {
		l[key] = filepath.Join(dir, filepath.FromSlash(relative))
	}
	return l, err
}

// find returns the place of a saved path: where it was recorded to be, or else the same path from the working directory.
// The place is given from the working directory if it lies below that.
func (l locations) find(path string) string {
	recorded, isRecorded := l[path]
	if !isRecorded {
		return privacy.Find(filepath.FromSlash(path))
	}
	found := privacy.Find(recorded)
	if here, err := realPath("."); err == nil {
		if relative, err := filepath.Rel(here, found); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return found
}

// locate returns where a file of the configuration is. The working directory comes before a saved run's record of it.
func (a *Access) locate(path string) string {
	found := path
	if _, err := os.Stat(path); err != nil && a.saved != nil {
		found = a.saved.find(path)
	}
	a.used.note(path, found)
	return found
}

// KeepCorpusOf gives the run the corpus paths of base, if its own are private and base has any.
func (r *Run) KeepCorpusOf(base *Run) {
	paths := base.Manifest.Config.Paths
	if !slices.Contains(r.Manifest.Config.Paths, PrivatePath) || len(paths) == 0 {
		return
	}
	r.Manifest.Config.Paths = paths
	kept := maps.Clone(base.locations)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !slices.Contains(paths, key) })
	maps.Copy(r.locations, kept)
}
