package record

import (
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/atomicdir"
	"github.com/jevbench/jevbench/internal/sampling"
)

// formatVersion is the version of the saved runs that this release writes.
const formatVersion = 1

// The files of a saved run.
const (
	manifestFile    = "manifest.json"
	transcriptsFile = "transcripts.jsonl"
	casesFile       = "cases.jsonl"
	recordsFile     = "records.jsonl"
	timingsFile     = "timings.jsonl"
)

// A recordLine is a line of the records, and a timingLine one of the timings.
type (
	recordLine struct {
		Case string `json:"case"`
		Arm  string `json:"arm"`
		Record
	}
	timingLine struct {
		Case    string `json:"case"`
		Arm     string `json:"arm"`
		LocalNs int64  `json:"local_ns"`
		AskerNs *int64 `json:"asker_ns"`
	}
)

// jsonOptions write the same bytes for the same run, and a sample as three bare numbers.
var jsonOptions = json.JoinOptions(
	json.Deterministic(true),
	jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.MarshalFunc(func(s sampling.Sample) ([]byte, error) {
		return fmt.Appendf(nil, "[%d,%d,%d]", s.Heuristic, s.Bytes, s.Tokens), nil
	})),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, s *sampling.Sample) error {
		var counts [3]int32
		if err := json.UnmarshalDecode(dec, &counts); err != nil {
			return err
		}
		*s = sampling.Sample{Heuristic: counts[0], Bytes: counts[1], Tokens: counts[2]}
		if s.Tokens <= 0 {
			return errors.New("a sample must have tokens")
		}
		return nil
	})),
)

// storedPath returns the path of one of a run's files of lines. It is that of a gzip file if only that exists.
func storedPath(dir, name string) string {
	path := atomicdir.Path(dir, name)
	if !exists(path) && exists(path+".gz") {
		return path + ".gz"
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsSaved reports whether dir holds a saved run, and not merely a file with the name of a manifest.
func IsSaved(dir string) bool {
	return exists(atomicdir.Path(dir, manifestFile)) && exists(storedPath(dir, recordsFile))
}
