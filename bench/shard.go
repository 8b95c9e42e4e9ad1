package bench

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/remote"
)

// A Shard is one of the parts into which a run was split. The zero value is the whole.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Corpus is a hash of every transcript that was read, in any shard.
	Corpus string `json:"corpus"`
	// Used are the recorded requests, which other shards may have used too.
	Used []usedRequest `json:"used,omitempty"`
}

// has deals transcripts by their content, so that every machine deals them alike.
func (s *Shard) has(transcriptID string) bool {
	hash := fnv.New32a()
	hash.Write([]byte(transcriptID))
	return s.Count == 0 || int(hash.Sum32()>>1)%s.Count == s.Index-1
}

// LoadWhole reads one saved run, or all the shards of one.
func LoadWhole(dirs ...string) (*Run, error) {
	shards := map[int]string{}
	var whole *Run
	var first Manifest
	var used []usedRequest
	for _, dir := range dirs {
		run, err := Load(dir)
		if err != nil {
			return nil, err
		}
		switch shard := run.Manifest.Shard; {
		case shard.Count == 0 && len(dirs) == 1:
			return run, nil
		case shard.Count == 0:
			return nil, fmt.Errorf("%s is a whole run, and only the shards of one can be joined", dir)
		case whole == nil:
			whole, first = run, run.Manifest
		case !bytes.Equal(first.identity(), run.Manifest.identity()):
			return nil, fmt.Errorf("%s and %s are not shards of one run: their number, corpus, configuration or version of jevbench differs", dirs[0], dir)
		case shards[shard.Index] != "":
			return nil, fmt.Errorf("shard %d/%d is repeated: %s and %s", shard.Index, shard.Count, shards[shard.Index], dir)
		default:
			whole.Manifest.addAsking(run.Manifest.Arms)
			whole.Manifest.addReuse(run.Manifest.Arms)
			whole.Transcripts = append(whole.Transcripts, run.Transcripts...)
			whole.Manifest.Intake.RepeatedCases += run.Manifest.Intake.RepeatedCases
			whole.Manifest.Intake.UnscoredCases += run.Manifest.Intake.UnscoredCases
		}
		shards[run.Manifest.Shard.Index], used = dir, append(used, run.Manifest.Shard.Used...)
	}
	if whole == nil {
		return nil, errors.New("no saved run is named")
	}
	for index := 1; index <= first.Shard.Count; index++ {
		if shards[index] == "" {
			return nil, fmt.Errorf("shard %d/%d is missing; name the folders of all %[2]d", index, first.Shard.Count)
		}
	}
	whole.Manifest.Shard = Shard{}
	whole.locations.relocate()
	whole.settle()
	if err := whole.checkWhole(); err != nil {
		return nil, err
	}
	return whole, whole.Manifest.setProvenance(used)
}

// identity is what the shards of one run have in common. Each machine may keep the corpus where it likes.
func (m Manifest) identity() []byte {
	m.Config.Paths = nil
	m.Arms = allUnasked(m.Arms)
	data, _ := json.Marshal(Manifest{
		Version: m.Version, Method: m.Method, Config: m.Config, Arms: withoutReuse(m.Arms), QuizHash: m.QuizHash, Shard: Shard{Count: m.Shard.Count, Corpus: m.Shard.Corpus},
	}, storeOptions) // A manifest that was read can be written.
	return data
}

func corpusHash(ids []string) string {
	return remote.ShortHash(fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(ids)))))
}
