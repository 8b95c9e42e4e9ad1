package bench

import (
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
	found := privacy.Find(path)
	if !exists(found) && a.saved != nil {
		found = a.saved.find(path)
	}
	a.used.note(path, found)
	return found
}

// relocate points each location where there is nothing at the same path from the working directory, if that exists.
// Shards need it, since they are gathered from the places where they were made.
func (l locations) relocate() {
	for path, recorded := range l {
		if here := privacy.Find(filepath.FromSlash(path)); !exists(recorded) && exists(here) {
			l.note(path, here)
		}
	}
}

// exists reports whether there is anything at a path, which may have hidden names.
func exists(path string) bool {
	_, err := os.Stat(privacy.Find(path))
	return err == nil
}

// KeepCorpusOf gives the run the corpus paths of base, if its own are private and base has any.
// A file that is not where the run says is taken to be where base has it.
func (r *Run) KeepCorpusOf(base *Run) {
	paths := base.Manifest.Config.Paths
	takesPaths := slices.Contains(r.Manifest.Config.Paths, PrivatePath) && len(paths) > 0
	if takesPaths {
		r.Manifest.Config.Paths = paths
	}
	for path, place := range base.locations {
		own, isOwn := r.locations[path]
		if isOwn && !exists(own) || takesPaths && slices.Contains(paths, path) {
			r.locations[path] = place
		}
	}
}
