package logformat

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// syntheticVersion is the version of the file that WriteSynthetic writes.
const syntheticVersion = 1

// A syntheticFile is the file of a synthetic transcript. Its reader decodes the messages apart from the rest.
type syntheticFile[Messages any] struct {
	Version  int                  `json:"jevbench_synthetic"`
	Project  string               `json:"project"`
	Messages Messages             `json:"messages"`
	Planted  []transcript.Planted `json:"planted"`
}

// WriteSynthetic writes a generated transcript in a form that [Read] reads back whole.
func WriteSynthetic(w io.Writer, t *transcript.Transcript) error {
	file := syntheticFile[[]transcript.Message]{syntheticVersion, t.Project, t.Stretches[0].Messages, t.Planted}
	return json.MarshalWrite(w, file, transcript.JSONOptions, jsontext.WithIndent(" "))
}

func (f *File) readSyntheticHeader(data []byte) error {
	var header syntheticFile[jsontext.Value]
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
		return f.Problems[0]
	}
	t := f.Sessions[0]
	for i, fact := range header.Planted {
		isPlaced := 0 <= fact.Message && fact.Message < len(t.Stretches[0].Messages)
		if !slices.Contains(transcript.PlantedKinds, fact.Kind) || fact.Answer == "" || !isPlaced {
			return fmt.Errorf("planted fact %d needs a known kind, an answer and the index of a message", i+1)
		}
	}
	f.Format = "synthetic"
	t.Synthetic = true
	t.Project = header.Project
	t.Planted = header.Planted
	return nil
}
