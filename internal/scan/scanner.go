// Package scan takes a command through a corpus. It opens what a configuration names, reads
// the files side by side, gives the command each session or case, and counts what could not be used.
package scan

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
)

// A Scanner goes through corpora with the arms of one configuration. Close it when done.
type Scanner struct {
	*lineup.Lineup
	Config record.Config
	// Questions are the user's own, from the configuration's quiz file.
	Questions []recall.Question
	// Files finds the files that the configuration names.
	Files location.Finder

	// Jobs is how many transcripts are in hand at once; 0 means enough to keep the processors, or the services, busy.
	Jobs int
	// Shard, if set, is the part of the corpus to measure. All of it is still read, to find repeated history.
	Shard record.Shard
	// Public keeps the names that may be private out of what is shown.
	Public bool
	// Progress, if set, is called after each source, from any goroutine.
	Progress func()
	// Warn, if set, is told of each malformed line, unreadable file and failed compaction, in the order of the sources.
	Warn func(error)

	// configured has the keys of the arms that Config names. A program may add to Arms.
	configured []string
	// pathsSaved is set if the paths of Config are those of a saved run, not the user's.
	pathsSaved bool
}

// A setup is all that opening a scanner takes.
type setup struct {
	config record.Config
	// strategies are those of config. See [lineup.Options] for referred.
	strategies, referred []spec.Spec
	// saved and pathsSaved are set if a saved run is being repeated.
	saved      location.Map
	pathsSaved bool
}

// Open opens all that a configuration names. It starts no program and sends nothing yet.
func Open(config record.Config, access service.Access) (*Scanner, error) {
	return setup{config: config, strategies: spec.ParseAll(config.Strategies)}.open(access)
}

// OpenBrief is [Open] for a configuration that names no strategy, with only those that the first screen needs.
func OpenBrief(config record.Config, access service.Access) (*Scanner, error) {
	return setup{config: config, strategies: spec.ParseAll(lineup.BriefDefaults)}.open(access)
}

// OpenOne is [Open] for a configuration that must name a single arm.
// That is fast-jev if it names none, and has the primary budget if it leaves a budget open.
func OpenOne(config record.Config, access service.Access) (*Scanner, error) {
	return setup{config: config, strategies: spec.ParseAll(config.Strategies)}.openOne(access)
}

func (u setup) open(access service.Access) (_ *Scanner, err error) {
	s := &Scanner{Config: u.config, Files: location.Finder{Saved: u.saved, Used: location.Map{}}, pathsSaved: u.pathsSaved}
	if s.Config.Quiz != "" {
		text, err := textfile.Read(s.Files.Locate(s.Config.Quiz))
		if err != nil {
			return nil, err
		}
		s.Questions, err = recall.ParseQuestions(text, s.Config.Quiz)
		if err != nil {
			return nil, err
		}
	}
	opts := lineup.Options{
		Strategies: u.strategies,
		Referred:   u.referred,
		Askers:     s.Config.Askers,
		Reader:     s.Config.Reader,
		Seed:       s.Config.Seed,
		Files:      s.Files,
	}
	s.Lineup, err = lineup.New(opts, service.New(access, s.Config.Seed, s.Config.Model, s.Files))
	if err != nil {
		return nil, err
	}
	s.configured = list.Map(s.Arms, trial.Arm.Key)
	return s, nil
}

func (u setup) openOne(access service.Access) (*Scanner, error) {
	if len(u.strategies) == 0 {
		u.strategies = []spec.Spec{spec.Parse(spec.FastJev)}
	}
	s, err := u.open(access)
	if err != nil {
		return nil, err
	}
	if len(s.Arms) > 1 {
		s.Arms = list.Filter(s.Arms, func(a trial.Arm) bool { return a.Budget == nil || *a.Budget == spec.PrimaryBudget })
	}
	if len(s.Arms) != 1 || len(u.strategies) > 1 {
		return nil, errors.Join(errors.New("name one strategy and one asker; `run` compares several"), s.Close())
	}
	return s, nil
}

// Sources finds the configuration's corpus. The path "-" stands for stdin.
func (s *Scanner) Sources(stdin io.Reader) ([]corpus.Source, error) {
	paths := slices.Clone(s.Config.Paths)
	for i, path := range paths {
		if s.pathsSaved {
			paths[i] = s.Files.Saved.Find(path)
		}
		s.Files.Used.Note(path, paths[i])
	}
	sources, err := corpus.FindOrBuiltIn(paths, stdin)
	if err != nil && s.pathsSaved {
		return nil, fmt.Errorf("%w; name the run's transcripts with --corpus PATH, or if they are the public ones, "+
			"get them with `jevbench corpus fetch --out %s`", err, paths[0])
	}
	return sources, err
}

// HasOwnArms reports whether a program has changed the arms that the configuration names.
func (s *Scanner) HasOwnArms() bool {
	return !slices.Equal(list.Map(s.Arms, trial.Arm.Key), s.configured)
}

// Report passes warnings to Warn.
func (s *Scanner) Report(warnings ...error) {
	for _, warning := range warnings {
		if s.Warn != nil {
			s.Warn(warning)
		}
	}
}
