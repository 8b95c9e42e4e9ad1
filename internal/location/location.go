// Package location remembers where the corpus and the other files of a run are, so that a saved run finds them from any folder.
package location

import (
	"os"
	"path/filepath"

	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/public"
)

// A Map has the absolute place of each path that a saved configuration names.
// A place may have hidden names, if the map comes from a saved run.
type Map map[string]string

// Note records the place that a path of the user's leads to. It leaves out a private path.
func (m Map) Note(given, place string) {
	if public.IsPrivate(given) || given == "-" || m == nil {
		return
	}
	if !filepath.IsAbs(place) {
		here, err := realPath(".")
		if err != nil {
			return
		}
		place = filepath.Join(here, place)
	}
	m[public.Path(given)] = place
}

// realPath returns the absolute path of a folder without links, so that ".." leads to the parent that the path shows.
func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// RelativeTo returns the places as a run that is saved in dir holds them.
// It leaves out a place if the way to it leads through a home directory.
func (m Map) RelativeTo(dir string) (map[string]string, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	saved := map[string]string{}
	for path, place := range m {
		if relative, err := filepath.Rel(dir, place); err == nil && !public.IsPrivate(relative) {
			saved[path] = public.Path(relative)
		}
	}
	return saved, nil
}

// FromSaved is the reverse of [Map.RelativeTo].
func FromSaved(dir string, saved map[string]string) (Map, error) {
	dir, err := realPath(dir)
	m := Map{}
	for path, relative := range saved {
		m[path] = filepath.Join(dir, filepath.FromSlash(relative))
	}
	return m, err
}

// Find returns the place of a saved path, or else that path from the working directory.
// A place below the working directory is given as a relative path.
func (m Map) Find(path string) string {
	place, isKnown := m[path]
	if !isKnown {
		return privacy.Find(filepath.FromSlash(path))
	}
	place = privacy.Find(place)
	if here, err := realPath("."); err == nil {
		if relative, err := filepath.Rel(here, place); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return place
}

// Relocate replaces each place that is empty with its path from the working directory, if something is there.
// Shards need this, since they are gathered away from where they were made.
func (m Map) Relocate() {
	for path, place := range m {
		if here := privacy.Find(filepath.FromSlash(path)); !Exists(place) && Exists(here) {
			m.Note(path, here)
		}
	}
}

// Exists reports whether there is anything at a path, which may have hidden names.
func Exists(path string) bool {
	_, err := os.Stat(privacy.Find(path))
	return err == nil
}

// A Finder finds the files that a configuration names. The zero value looks from the working directory, and notes nothing.
type Finder struct {
	// Saved is nil unless a saved run is being repeated. Used collects the places that are found.
	Saved, Used Map
}

// Locate returns where a file is. The working directory comes before a saved run's place for it.
func (f Finder) Locate(path string) string {
	place := privacy.Find(path)
	if !Exists(place) && f.Saved != nil {
		place = f.Saved.Find(path)
	}
	f.Used.Note(path, place)
	return place
}
