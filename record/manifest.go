package record

import (
	"errors"
	"fmt"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/version"
	"github.com/jevbench/jevbench/jev"
)

// MethodVersion counts the changes to how logs are read, cases cut, facts found and risks flagged.
// Raise it with any change that can move a figure on the same files, and say so in CHANGELOG.md.
const MethodVersion = 2

// A Manifest says how a run was made.
type Manifest struct {
	FormatVersion int    `json:"format_version"`
	Version       string `json:"jevbench_version"`
	// Method is the [MethodVersion] of the jevbench that made the run. A run that does not give it has version 1.
	Method int `json:"method_version"`
	// Config has a hash in place of each name that may be private.
	Config Config `json:"config"`
	// Locations gives, for each path of Config, the way to it from the folder of the saved run.
	Locations map[string]string `json:"locations,omitempty"`
	Arms      []Label           `json:"arms"`
	// OwnArms is set if a program changed the arms that Config names. Only that program can repeat the run.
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

// NewManifest starts the manifest of a run by this version of jevbench. It fails if the arms cannot be told apart or shown.
func NewManifest(config Config, arms []Label) (Manifest, error) {
	m := Manifest{FormatVersion: formatVersion, Version: version.String(), Method: MethodVersion, Config: config.hidden(), Arms: arms}
	return m, m.checkArms()
}

// checkArms returns what is wrong with the labels, which a file or a program may have given.
func (m *Manifest) checkArms() error {
	seen := map[string]bool{}
	for _, l := range m.Arms {
		switch {
		case seen[l.Key()]:
			return fmt.Errorf("two arms are both named %s", l.Key())
		case l.Asker != nil && l.Evidence == nil, l.Asker == nil && optional.Value(l.Evidence) == jev.Stubbed:
			return fmt.Errorf("the arm %s needs both an asker and its kind of evidence, or neither", l.Key())
		}
		seen[l.Key()] = true
	}
	return nil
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

// Check returns an error if nothing was measured.
func (in Intake) Check() error {
	switch {
	case in.Cases == 0 && in.UnscoredCases > 0:
		return errors.New("no case can be scored, because what the model saw cannot be rebuilt from the logs")
	case in.Cases == 0:
		return errors.New("the transcripts have no case of the kinds asked for; `--cases end` always has one")
	case in.Records == 0:
		return errors.New("no case has a summary from its host, which the strategies asked for need")
	}
	return nil
}

// Config is what a run was asked to do.
type Config struct {
	// Paths name the corpus. With none it is the built-in one.
	Paths []string `json:"paths"`
	// Strategies and Askers are as on the command line. Empty means the defaults.
	Strategies []string           `json:"strategies"`
	Askers     []string           `json:"askers"`
	Cases      corpus.CaseOptions `json:"cases"`
	Seed       uint64             `json:"seed"`
	// Quiz is the path of a file of the user's own questions, or empty.
	Quiz string `json:"quiz,omitzero"`
	// Model is the version of Jev to ask for, or empty for the default.
	Model string `json:"model,omitzero"`
	// Reader is as on the command line, or empty for none.
	Reader string `json:"reader,omitzero"`
	// KeepNames saves the names of transcripts and of their folders as they are. Otherwise those that may be private are hashed.
	KeepNames bool `json:"keep_names,omitzero"`
}
