// Package lineup turns the strategies and askers that a user names into arms.
package lineup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/program"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// Options say which arms to make.
type Options struct {
	// Strategies and Askers are the defaults if they are empty.
	Strategies []spec.Spec
	Askers     []string
	// Referred are strategies that get no arms, but that a top-up may take its summary or its size from.
	Referred []spec.Spec
	// Reader is as on the command line, or empty for none.
	Reader string
	Seed   uint64
	Files  location.Finder
}

// A Lineup is the arms of a run, with the programs and services behind them. Close it when done.
type Lineup struct {
	Arms []trial.Arm
	// Reader is the model that takes the quiz, or nil.
	Reader chat.Model
	// TrainedOn has the ids of the transcripts that an arm has learned from.
	TrainedOn []string
	Services  *service.Services

	programs []*program.Program
	// topUps take the size of the first pruner, and matched that of every contender.
	topUps, matched []follower
	// isDefault is set if the run names no strategy.
	isDefault bool
}

// New opens all that opts name. It starts no program and sends nothing yet. If it fails, it closes services.
func New(opts Options, services *service.Services) (*Lineup, error) {
	l := &Lineup{Services: services}
	if err := l.addAll(opts); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Lineup) addAll(opts Options) error {
	allDefault := len(opts.Strategies) == 0 && len(opts.Askers) == 0
	l.isDefault = len(opts.Strategies) == 0
	if l.isDefault {
		opts.Strategies = spec.ParseAll(Defaults)
	}
	if err := l.add(opts); err != nil {
		return err
	}
	if allDefault {
		// This shows what the plugin could do with perfect answers.
		if err := l.add(Options{Strategies: []spec.Spec{spec.Parse(fastJevByRank)}, Askers: []string{spec.OracleAsker}}); err != nil {
			return err
		}
	}
	if len(l.matched) > 0 && len(l.Arms) == 0 {
		return errors.New("tokens=each takes the size of each other strategy, and none is named")
	}
	l.addMatched()
	if opts.Reader == "" {
		return nil
	}
	return l.addReader(opts.Reader)
}

func (l *Lineup) add(opts Options) error {
	askers, err := l.Services.OpenAskers(opts.Askers)
	if err != nil {
		return err
	}
	b := &builder{Lineup: l, Options: opts, askers: askers, built: map[string][]trial.Arm{}, named: map[string]string{}}
	copies := map[string]int{}
	for _, s := range opts.Strategies {
		arms, err := b.build(s)
		if err != nil {
			return err
		}
		for _, arm := range arms {
			// Naming a strategy twice compares it with itself, which tests the method.
			arm.Copy = copies[s.Text]
			if known := l.addOnce(arm); known.Wording != arm.Wording {
				return fmt.Errorf("two different wordings would both be shown as %s; rename one file", arm.Spec)
			}
		}
		copies[s.Text]++
	}
	return nil
}

// addOnce adds an arm unless one has its key already. It returns the one that is in the lineup.
func (l *Lineup) addOnce(arm trial.Arm) trial.Arm {
	if at := slices.IndexFunc(l.Arms, func(a trial.Arm) bool { return a.Key() == arm.Key() }); at >= 0 {
		return l.Arms[at]
	}
	l.Arms = append(l.Arms, arm)
	return arm
}

// addReader opens the reader, and adds the arms that show its ceiling and its floor.
func (l *Lineup) addReader(name string) (err error) {
	l.Reader, _, err = l.Services.OpenModel(spec.ParseModel(name))
	if err != nil {
		return fmt.Errorf("--reader: %w", err)
	}
	l.addOnce(trial.NewArm(LabelOf(spec.Spec{Name: spec.None}, record.Extreme), strategy.None()))
	l.addOnce(trial.NewArm(LabelOf(spec.Spec{Name: spec.NoContext}, record.Extreme), returning(&strategy.Result{}, nil)))
	return nil
}

// InOrder reports whether an arm must get each transcript's cases one at a time, oldest first.
func (l *Lineup) InOrder() bool { return len(l.programs) > 0 }

// Finish ends the programs of exec strategies. Their results hold only if it succeeds.
func (l *Lineup) Finish(ctx context.Context) (err error) {
	for _, p := range l.programs {
		err = errors.Join(err, p.Finish(ctx))
	}
	return err
}

// Close ends every program and releases every recording.
func (l *Lineup) Close() (err error) {
	for _, p := range l.programs {
		err = errors.Join(err, p.Close())
	}
	l.programs = nil
	return errors.Join(err, l.Services.Close())
}
