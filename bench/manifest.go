package bench

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/jev"
)

// A Manifest says how a run was made.
type Manifest struct {
	FormatVersion int    `json:"format_version"`
	Version       string `json:"jevbench_version"`
	// Method is the [MethodVersion] of the jevbench that made the run. A run that does not give it has version 1.
	Method int `json:"method_version"`
	// Config has a hash in place of each name that may be private, and [PrivatePath] for an absolute path.
	Config Config `json:"config"`
	// Locations gives, for each path of Config, the way to it from the folder of the saved run.
	Locations map[string]string `json:"locations,omitempty"`
	Arms      []Label           `json:"arms"`
	// OwnArms is set if a program changed the arms that Config names, so that only it can repeat the run.
	OwnArms bool `json:"own_arms,omitzero"`
	// CorpusHash covers the content of every transcript, and not its name or place.
	CorpusHash string `json:"corpus_hash"`
	// QuizHash covers the user's questions, if there are any.
	QuizHash string `json:"quiz_hash,omitzero"`
	Intake   Intake `json:"intake"`
	// Provenance and Models describe the recorded answers and replies that were used.
	Provenance []Provenance `json:"provenance,omitempty"`
	Models     []ModelUse   `json:"models,omitempty"`
	Shard      Shard        `json:"shard,omitzero"`
}

// Intake counts what was found, and what of it could not be used.
type Intake struct {
	Transcripts int `json:"transcripts"`
	Cases       int `json:"cases"`
	Records     int `json:"records"`
	// SkippedFiles hold no conversation. UnreadableFiles could not be read.
	SkippedFiles    int `json:"skipped_files"`
	UnreadableFiles int `json:"unreadable_files"`
	MalformedLines  int `json:"malformed_lines"`
	// RewoundMessages lie on branches that the user abandoned.
	RewoundMessages int `json:"rewound_messages"`
	// RepeatedCases were left out because a longer transcript has most of their past.
	RepeatedCases int `json:"repeated_cases"`
	// UnscoredCases were left out because their log disagrees with the context that was rebuilt from it.
	UnscoredCases int `json:"unscored_cases,omitzero"`
	// UnknownRecords are of types that no reader knows.
	UnknownRecords int `json:"unknown_records,omitzero"`
}

// MethodVersion counts the changes to how logs are read, cases cut, facts found and risks flagged.
// Raise it with any change that can move a figure on the same files, and say so in CHANGELOG.md.
const MethodVersion = 2

const module = "github.com/jevbench/jevbench"

// Version returns the version of jevbench that this program was built with.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// manifest starts that of a run on sources.
func (r *Runner) manifest(sources []corpus.Source) Manifest {
	config := r.Config
	if len(config.Paths) == 0 && !corpus.IsBuiltIn(sources) {
		config.Paths = []string{PrivatePath} // The caller found them by itself.
	}
	arms := labelsOf(r.Arms)
	return Manifest{FormatVersion: FormatVersion, Version: Version(), Method: MethodVersion, Config: config.public(), Arms: arms, OwnArms: !slices.Equal(keys(arms), r.named)}
}

// checkArms returns what is wrong with the labels, which a file or a program may have given.
func (m *Manifest) checkArms() error {
	all := keys(m.Arms)
	for i, l := range m.Arms {
		switch {
		case slices.Contains(all[:i], all[i]):
			return fmt.Errorf("two arms are both named %s", all[i])
		case l.Asker != nil && l.Evidence == nil, l.Asker == nil && orZero(l.Evidence) == jev.Stubbed:
			return fmt.Errorf("the arm %s needs both an asker and its kind of evidence, or neither", all[i])
		}
	}
	return nil
}
