package corpus

import (
	"io"
	"slices"

	"github.com/jevbench/jevbench/corpus/synth"
)

// BuiltInSize is the number of transcripts in the built-in corpus.
const BuiltInSize = 24

var builtIn = synth.Options{Seed: 1}

// BuiltIn returns the corpus that is used when none is named.
func BuiltIn() []Source { return Synthetic(builtIn, BuiltInSize) }

// FindOrBuiltIn is [Find] or, with no paths, [BuiltIn].
func FindOrBuiltIn(paths []string, stdin io.Reader) ([]Source, error) {
	if len(paths) == 0 {
		return BuiltIn(), nil
	}
	return Find(paths, stdin)
}

// IsBuiltIn reports whether sources are those of [BuiltIn].
func IsBuiltIn(sources []Source) bool {
	return slices.EqualFunc(sources, BuiltIn(), func(a, b Source) bool { return a.Path == b.Path && a.generated == b.generated })
}

// Synthetic returns n generated transcripts.
func Synthetic(opts synth.Options, n int) []Source {
	sources := make([]Source, n)
	for i := range sources {
		sources[i] = Source{Path: synth.Name(i) + ".json", generated: opts, Read: func() (*File, error) {
			return &File{Transcript: *synth.Generate(opts, i)}, nil
		}}
	}
	return sources
}
