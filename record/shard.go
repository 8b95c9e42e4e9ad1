package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/jev"
)

// A Shard is one of the parts into which a run was split. The zero value is the whole.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Corpus is a hash of every transcript that was read, in any shard.
	Corpus string `json:"corpus"`
	// Used are the recorded requests, which other shards may have used too.
	Used []Request `json:"used,omitempty"`
}

// LoadWhole reads one saved run, or all the shards of one, which it joins.
func LoadWhole(dirs ...string) (*Run, error) {
	if len(dirs) == 0 {
		return nil, errors.New("no saved run is named")
	}
	var shards []*Run
	dirOf := map[int]string{}
	for _, dir := range dirs {
		run, err := Load(dir)
		if err != nil {
			return nil, err
		}
		shards = append(shards, run)
		shard := run.Manifest.Shard
		switch {
		case shard.Count == 0 && len(dirs) == 1:
			return run, nil
		case shard.Count == 0:
			return nil, fmt.Errorf("%s is a whole run, and only the shards of one can be joined", dir)
		case !bytes.Equal(shards[0].Manifest.shared(), run.Manifest.shared()):
			return nil, fmt.Errorf("%s and %s are not shards of one run: their number, corpus, configuration or version of jevbench differs", dirs[0], dir)
		case dirOf[shard.Index] != "":
			return nil, fmt.Errorf("shard %d/%d is repeated: %s and %s", shard.Index, shard.Count, dirOf[shard.Index], dir)
		}
		dirOf[shard.Index] = dir
	}
	count := shards[0].Manifest.Shard.Count
	for index := 1; index <= count; index++ {
		if dirOf[index] == "" {
			return nil, fmt.Errorf("shard %d/%d is missing; name the folders of all %[2]d", index, count)
		}
	}
	return join(shards)
}

// join adds the other shards to the first.
func join(shards []*Run) (*Run, error) {
	whole := shards[0]
	m := &whole.Manifest
	used := m.Shard.Used
	transcripts := whole.Transcripts
	for _, shard := range shards[1:] {
		for i, label := range shard.Manifest.Arms {
			// A program may have asked in only some shards, and answers may have been reused in only some.
			if m.Arms[i].UnusedAsker != "" || optional.Value(label.Evidence) == jev.Reused {
				m.Arms[i] = label
			}
		}
		m.Intake.RepeatedCases += shard.Manifest.Intake.RepeatedCases
		m.Intake.UnscoredCases += shard.Manifest.Intake.UnscoredCases
		used = append(used, shard.Manifest.Shard.Used...)
		transcripts = append(transcripts, shard.Transcripts...)
	}
	m.Shard = Shard{}
	whole.Locations.Relocate()
	whole.SetTranscripts(transcripts)
	if err := cmp.Or(m.Intake.Check(), m.SetProvenance(used)); err != nil {
		return nil, err
	}
	return whole, nil
}

// shared encodes what the shards of one run have in common.
func (m *Manifest) shared() []byte {
	common := Manifest{Version: m.Version, Method: m.Method, Config: m.Config, QuizHash: m.QuizHash}
	common.Shard = Shard{Count: m.Shard.Count, Corpus: m.Shard.Corpus}
	// Each machine may keep the corpus where it likes.
	common.Config.Paths = nil
	// See join for the two ways in which labels may differ.
	for _, label := range m.Arms {
		label = label.WithoutAsker()
		if optional.Value(label.Evidence) == jev.Reused {
			label.Evidence = new(jev.Live)
		}
		common.Arms = append(common.Arms, label)
	}
	data, _ := json.Marshal(common, jsonOptions) // A manifest that was read can be written.
	return data
}
