package record

import "github.com/jevbench/jevbench/corpus"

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
