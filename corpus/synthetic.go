package corpus

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// syntheticVersion is the version of the file that WriteSynthetic writes.
const syntheticVersion = 1

// A syntheticHeader is what a synthetic transcript's file has beside its messages.
type syntheticHeader struct {
	Version int                  `json:"jevbench_synthetic"`
	Project string               `json:"project"`
	Planted []transcript.Planted `json:"planted"`
}

// WriteSynthetic writes a generated transcript in a form that [Read] reads back whole.
func WriteSynthetic(w io.Writer, t *transcript.Transcript) error {
	return json.MarshalWrite(w, struct {
		Version  int                  `json:"jevbench_synthetic"`
		Project  string               `json:"project"`
		Messages []transcript.Message `json:"messages"`
		Planted  []transcript.Planted `json:"planted"`
	}{syntheticVersion, t.Project, t.Stretches[0].Messages, t.Planted}, transcript.JSONOptions, jsontext.WithIndent(" "))
}

func (f *File) readSyntheticHeader(data []byte) error {
	var header syntheticHeader
	if err := json.Unmarshal(data, &header, transcript.JSONOptions); err != nil {
		return textfile.Describe(err)
	}
	switch {
	case header.Version == 0:
		return nil
	case header.Version != syntheticVersion:
		return fmt.Errorf("synthetic format version %d is unknown; use a newer jevbench", header.Version)
	case f.BadLines > 0:
		// Planted facts are located by message index, which a skipped message shifts.
		return f.problems[0]
	}
	for i, fact := range header.Planted {
		if !slices.Contains(transcript.PlantedKinds, fact.Kind) || fact.Answer == "" || fact.Message < 0 || fact.Message >= len(f.Stretches[0].Messages) {
			return fmt.Errorf("planted fact %d needs a known kind, an answer and the index of a message", i+1)
		}
	}
	f.Format, f.Synthetic, f.Project, f.Planted = "synthetic", true, header.Project, header.Planted
	return nil
}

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
