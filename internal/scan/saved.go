package scan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
)

// A saved run is data. Whatever would start a program or send a request must be named again.

// Repeat opens a saved run's configuration. The paths, quiz, askers and reader of named take the place
// of the run's, and each of its strategies takes the place of a saved one with the same name.
func Repeat(run *record.Run, named record.Config, access service.Access) (*Scanner, error) {
	if run.Manifest.OwnArms {
		return nil, errors.New("the run was made by a program with strategies of its own; have it save a new run, and give both to gate")
	}
	saved := run.Manifest.Config
	if len(saved.Strategies) == 0 && len(named.Strategies) > 0 {
		saved.Strategies = lineup.Defaults
	}
	u := setup{config: named, strategies: spec.ParseAll(saved.Strategies), saved: run.Locations}
	// inherited keeps the saved strategies that nothing has replaced.
	inherited := slices.Clone(u.strategies)
	for _, s := range spec.ParseAll(named.Strategies) {
		at := slices.IndexFunc(inherited, func(old spec.Spec) bool { return old.Text == s.Text || old.Text == public.Strategy(s.Text) })
		if at < 0 {
			at = slices.IndexFunc(inherited, func(old spec.Spec) bool { return old.Name == s.Name })
		}
		if at < 0 {
			return nil, fmt.Errorf("the baseline names no strategy %s for this one to replace; save a run of it, and give both to gate", s.Name)
		}
		u.strategies[at] = s
		inherited[at] = spec.Spec{}
	}
	u.config.Strategies = list.Map(u.strategies, func(s spec.Spec) string { return s.Text })

	if named.Reader == "" && saved.Reader != "" {
		if reader := spec.ParseModel(saved.Reader); startsSomething(reader) || public.HidesValue(reader) {
			return nil, errors.New("a saved run never starts a model; name the reader again with --reader")
		}
		u.config.Reader = saved.Reader
	}
	if err := u.inherit(saved, inherited); err != nil {
		return nil, err
	}
	return u.open(access)
}

// RepeatOne opens one arm under a saved run's settings. The paths, quiz, strategy and asker of named take the place of the run's.
func RepeatOne(run *record.Run, named record.Config, access service.Access) (*Scanner, error) {
	saved := run.Manifest.Config
	saved.Askers = saved.Askers[:min(1, len(saved.Askers))]
	all := spec.ParseAll(saved.Strategies)
	u := setup{config: named, strategies: spec.ParseAll(named.Strategies), saved: run.Locations}
	var inherited []spec.Spec
	if len(u.strategies) == 0 {
		inherited = all[:min(1, len(all))]
		u.strategies = inherited
	}
	u.referred = lineup.Referred(u.strategies, all)
	if err := u.inherit(saved, slices.Concat(inherited, u.referred)); err != nil {
		return nil, err
	}
	s, err := u.openOne(access)
	if err != nil {
		return nil, err
	}
	arm := s.Arms[0]
	for _, label := range run.Manifest.Arms {
		if label.Key() == arm.Public().Key() && label.Wording != arm.Wording {
			return nil, errors.Join(fmt.Errorf("the wording of %s has changed since the run", arm.Spec), s.Close())
		}
	}
	return s, nil
}

// inherit fills in what the user left open. strategies are the saved ones that would be used.
func (u *setup) inherit(saved record.Config, strategies []spec.Spec) error {
	c := &u.config
	c.Cases = saved.Cases
	c.Seed = saved.Seed
	c.KeepNames = c.KeepNames || saved.KeepNames
	c.Quiz = cmp.Or(c.Quiz, saved.Quiz)
	c.Model = cmp.Or(c.Model, saved.Model)
	if public.IsHidden(c.Model) {
		return errors.New("the run does not say which model it asked; name it with --model")
	}
	for _, s := range strategies {
		if public.HidesValue(s) && !startsSomething(s) {
			return fmt.Errorf("the run leaves out a part of %q that may be private; name the strategy again with --strategy", s.Text)
		}
	}
	if len(c.Paths) == 0 {
		if slices.Contains(saved.Paths, public.PrivatePath) || slices.Contains(saved.Paths, "-") {
			return errors.New("the run does not say where its transcripts are; name them with --corpus")
		}
		c.Paths = saved.Paths
		u.pathsSaved = true
	}
	if c.Quiz == public.PrivatePath {
		return errors.New("the run does not say where its quiz is; name it with --quiz")
	}
	if at := slices.IndexFunc(strategies, startsSomething); at >= 0 {
		return fmt.Errorf("a saved run never starts a program or a model; to run %q, name it with --strategy", strategies[at].Text)
	}
	if len(c.Askers) == 0 {
		if slices.Contains(saved.Askers, spec.LiveAsker) {
			return errors.New("a saved run never starts a live asker; name its recording with --asker replay:FILE")
		}
		c.Askers = saved.Askers
	}
	return nil
}

// startsSomething reports whether a strategy would run a program or ask a model.
func startsSomething(s spec.Spec) bool {
	return s.Name == spec.Exec || s.Name == spec.ModelSummary && !s.Has("replay")
}
