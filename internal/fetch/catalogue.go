// Package fetch downloads the public reference corpus. The project holds only
// pointers to it, and the offsets at which personal details are blanked.
package fetch

import (
	"embed"
	"fmt"
	"path"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/textfile"
)

// A Set is one part of the reference corpus.
type Set string

const (
	// Formats has transcripts of many agents, in a folder for each format.
	Formats Set = "formats"
	// Sessions has long sessions of many people, in the folder sessions.
	Sessions Set = "sessions"
)

// Sets lists the parts of the reference corpus.
var Sets = []Set{Formats, Sessions}

// setFiles has each set's pointers and masks. Their file names are relative to the set's folder.
//
//go:embed sets
var setFiles embed.FS

// A Source is what one set takes from a GitHub repository at one pinned commit.
type Source struct {
	Set     Set    `json:"set"`
	Repo    string `json:"repo"`
	Commit  string `json:"commit"`
	Licence string `json:"licence"`
	// Copyright is empty if the repository's licence names no holder.
	Copyright string `json:"copyright"`
	Files     []File `json:"files"`
}

// A File is one transcript of a source.
type File struct {
	// Name is where it goes in the corpus, and Path where it is in the repository.
	Name string `json:"name"`
	Path string `json:"path"`
	// Bytes is its size unpacked, which masks do not change.
	Bytes int `json:"bytes"`
	// Published is the SHA-256 of the download. Masked is that of the same text once it is masked.
	Published string `json:"published_sha256"`
	Masked    string `json:"sha256"`
	// Masks says where to write each placeholder. Each offset counts from the one before.
	Masks map[string][]int `json:"-"`
}

// An Amount is a number of files and their size unpacked.
type Amount struct {
	Files int
	Bytes int
}

// Total adds up the files of sources.
func Total(sources []Source) Amount {
	var total Amount
	for _, source := range sources {
		for _, file := range source.Files {
			total.Files++
			total.Bytes += file.Bytes
		}
	}
	return total
}

// Catalogue returns the sources of the given sets, or of all sets if none is given.
func Catalogue(sets ...Set) ([]Source, error) {
	if len(sets) == 0 {
		sets = Sets
	}
	var all []Source
	for _, set := range sets {
		sources, err := set.sources()
		if err != nil {
			return nil, fmt.Errorf("reading the catalogue of %s: %w", set, err)
		}
		all = append(all, sources...)
	}
	return all, nil
}

// folder is where the set lies in the corpus. Formats lies at the top, where saved runs expect it.
func (s Set) folder() string {
	if s == Formats {
		return ""
	}
	return string(s)
}

func (s Set) sources() ([]Source, error) {
	var sources []Source
	if err := s.decode(".json", &sources); err != nil {
		return nil, err
	}
	var masks map[string]map[string][]int
	if err := s.decode(".masks.json.gz", &masks); err != nil {
		return nil, err
	}
	for i := range sources {
		sources[i].Set = s
		for j := range sources[i].Files {
			file := &sources[i].Files[j]
			file.Masks = masks[file.Name]
			file.Name = path.Join(s.folder(), file.Name)
		}
	}
	return sources, nil
}

func (s Set) decode(ending string, value any) error {
	file, err := setFiles.Open("sets/" + string(s) + ending)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // Closing an embedded file cannot fail.
	text, err := textfile.Unpack(file)
	if err != nil {
		return err
	}
	return json.UnmarshalRead(text, value)
}
