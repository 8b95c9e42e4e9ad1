package bench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/transcript"
)

// A saved run is data: what would start a program or send a request must be named again.

// Repeat returns the runner of a saved run's configuration. The paths, quiz, askers and reader
// that named has take the place of the run's, and each of its strategies that of one of the same name.
func (r *Run) Repeat(named Config, access Access) (*Runner, error) {
	if r.Manifest.OwnArms {
		return nil, errors.New("the run was made by a program with strategies of its own; have it save a new run, and give both to gate")
	}
	saved := r.Manifest.Config
	if len(saved.Strategies) == 0 && len(named.Strategies) > 0 {
		saved.Strategies = defaultStrategies
	}
	strategies, taken := slices.Clone(saved.Strategies), slices.Clone(saved.Strategies)
	for _, text := range named.Strategies {
		s, _ := parseSpec(text) // A fault in the options is reported when the strategy is built.
		at := slices.IndexFunc(taken, func(saved string) bool { return saved == text || saved == publicStrategy(text) })
		if other := firstNamed(taken, []string{s.name}); at < 0 && other != "" {
			at = slices.Index(taken, other)
		} else if at < 0 {
			return nil, fmt.Errorf("the baseline names no strategy %s for this one to replace; save a run of it, and give both to gate", s.name)
		}
		strategies[at], taken[at] = text, ""
	}
	if named.Reader == "" && saved.Reader != "" {
		if s, _ := readerSpec(saved.Reader); !s.replays() || s.hidesValue() {
			return nil, errors.New("a saved run never starts a model; name the reader again with --reader")
		}
	}
	named.Strategies, named.Reader = strategies, cmp.Or(named.Reader, saved.Reader)
	if err := named.inherit(&saved, saved.Askers, taken); err != nil {
		return nil, err
	}
	access.saved = r.locations
	return NewRunner(named, access)
}

// Revisit returns the runner of one arm under a saved run's settings. The paths,
// quiz, strategy and asker that config has take the place of the run's.
func (r *Run) Revisit(config Config, access Access) (*Runner, error) {
	saved := r.Manifest.Config
	var taken []string
	if len(config.Strategies) == 0 {
		config.Strategies = saved.Strategies[:min(1, len(saved.Strategies))]
		taken = config.Strategies
	}
	if firstNamed(config.Strategies, []string{summaryRecent, recentOnly}) != "" {
		config.beside = []string{firstNamed(saved.Strategies, sizeSetters()), firstNamed(saved.Strategies, []string{hostSummary, modelSummary})}
		taken = slices.Concat(taken, config.beside)
	}
	if err := config.inherit(&saved, saved.Askers[:min(1, len(saved.Askers))], taken); err != nil {
		return nil, err
	}
	access.saved = r.locations
	runner, err := NewRunnerOfOne(config, access)
	if err != nil {
		return nil, err
	}
	arm := &runner.Arms[0]
	if slices.ContainsFunc(r.Manifest.Arms, func(l Label) bool { return l.Key() == new(arm.public()).Key() && l.Wording != arm.Wording }) {
		return nil, errors.Join(fmt.Errorf("the wording of %s has changed since the run", arm.Spec), runner.Close())
	}
	return runner, nil
}

// inherit fills in what c leaves open. askers and taken are the saved askers and strategies that it would use.
func (c *Config) inherit(saved *Config, askers, taken []string) error {
	c.Cases, c.Seed = saved.Cases, saved.Seed
	c.KeepNames = c.KeepNames || saved.KeepNames
	c.Quiz, c.Model = cmp.Or(c.Quiz, saved.Quiz), cmp.Or(c.Model, saved.Model)
	if hidesText(c.Model) {
		return errors.New("the run does not say which model it asked; name it with --model")
	}
	for _, text := range taken {
		if s, _ := parseSpec(text); s.hidesValue() && !startsSomething(text) {
			return fmt.Errorf("the run leaves out a part of %q that may be private; name the strategy again with --strategy", text)
		}
	}
	if len(c.Paths) == 0 {
		c.Paths, c.pathsSaved = saved.Paths, true
		if slices.Contains(c.Paths, PrivatePath) || slices.Contains(c.Paths, "-") {
			return errors.New("the run does not say where its transcripts are; name them with --corpus")
		}
	}
	switch at := slices.IndexFunc(taken, startsSomething); {
	case c.Quiz == PrivatePath:
		return errors.New("the run does not say where its quiz is; name it with --quiz")
	case at >= 0:
		return fmt.Errorf("a saved run never starts a program or a model; to run %q, name it with --strategy", taken[at])
	case len(c.Askers) > 0:
	case slices.Contains(askers, liveAsker):
		return errors.New("a saved run never starts a live asker; name its recording with --asker replay:FILE")
	default:
		c.Askers = askers
	}
	return nil
}

// startsSomething reports whether a strategy would run a program or ask a model.
func startsSomething(text string) bool {
	s, _ := parseSpec(text) // A fault in the options is reported when the strategy is built.
	return s.name == execStrategy || s.name == modelSummary && !s.replays()
}

func (s spec) replays() bool {
	return slices.ContainsFunc(s.options, func(o option) bool { return o.key == "replay" })
}

// CasesOf returns the ids of the cases that the run has of t, or nil if it has none.
func (r *Run) CasesOf(t *transcript.Transcript) (ids []string) {
	if saved := r.byID()[history.HistoryOf(t).ID]; saved != nil {
		for _, c := range saved.Cases {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
