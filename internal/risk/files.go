package risk

import (
	"path"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/transcript"
)

// An effect is what one call of the past did.
type effect struct {
	edited, ranCommand bool
	// files are those that it read or changed, and none if it failed to.
	files []transcript.FileUse
}

// effects holds an effect for each call of a past, with one path for each file.
type effects struct {
	ofCall []effect
	// absolute lists the absolute paths of the past by their last element.
	absolute map[string][]string
}

func findEffects(past *pairing.Index) *effects {
	all := &effects{ofCall: make([]effect, len(past.Calls)), absolute: map[string][]string{}}
	seen := map[string]bool{}
	for i, call := range past.Calls {
		e := effect{edited: call.Edited(), ranCommand: call.Use.RunsCommand()}
		if e.edited || call.Result.Status != transcript.Failed {
			e.files = call.Use.Files()
		}
		for _, file := range e.files {
			if path.IsAbs(file.Path) && !seen[file.Path] {
				seen[file.Path] = true
				name := path.Base(file.Path)
				all.absolute[name] = append(all.absolute[name], file.Path)
			}
		}
		all.ofCall[i] = e
	}
	resolved := map[string]string{}
	for _, e := range all.ofCall {
		for j, file := range e.files {
			if resolved[file.Path] == "" {
				resolved[file.Path] = all.resolve(file.Path)
			}
			e.files[j].Path = resolved[file.Path]
		}
	}
	return all
}

// resolve returns the absolute path of the past that a relative one stands for, if only one ends with it.
// An agent may read /proj/a.go, and then patch a.go. Any other path is returned as it is.
func (e *effects) resolve(file string) string {
	if path.IsAbs(file) {
		return file
	}
	ending := "/" + path.Clean(file)
	matches := slices.DeleteFunc(slices.Clone(e.absolute[path.Base(file)]), func(known string) bool {
		return !strings.HasSuffix(known, ending)
	})
	if len(matches) != 1 {
		return file
	}
	return matches[0]
}

// paths returns the distinct paths of the files.
func (e *effect) paths() []string {
	var paths []string
	for _, file := range e.files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
