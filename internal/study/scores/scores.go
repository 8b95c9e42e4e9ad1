// Package scores collects the scores that an arm gets for the calls of a corpus, and labels each call by hindsight, for calibration.
package scores

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// Options returns the engine's options in the scanner's one arm. Those of an outside program are taken to be the defaults.
func Options(s *scan.Scanner) (engine.Options, error) {
	arm := &s.Arms[0]
	if arm.Strategy != spec.FastJev && arm.Strategy != spec.Exec || arm.Budget != nil {
		return engine.Options{}, fmt.Errorf("%s has no thresholds to calibrate; name %s, without a budget, or %s", arm.FullSpec(), spec.FastJev, spec.Exec)
	}
	return *cmp.Or(arm.Options, new(engine.DefaultOptions())), nil
}

// A finding has neither field set if the case has no future.
type finding struct {
	labelled *calibrate.Case
	failed   bool
}

// Collect runs the scanner's one arm, and labels each call that it asked about.
func Collect(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*calibrate.Set, error) {
	options, err := Options(s)
	if err != nil {
		return nil, err
	}
	arm := &s.Arms[0]
	set := &calibrate.Set{Options: options, Origin: calibrate.Origin{Answers: *arm.Asker}}
	if s.Public {
		set.Origin.Answers = public.Asker(set.Origin.Answers)
	}
	found, err := scan.Cases(ctx, s, sources, (*scan.Session).Cut, func(ctx context.Context, c *scan.Case) finding {
		if len(c.Case.Future) == 0 {
			return finding{} // Nothing could be labelled, so nothing is paid for.
		}
		answers := &answers{scores: map[question]float64{}}
		c.OnAnswers = answers.add
		if _, err := c.Compact(ctx, arm); err != nil {
			c.Fail("this case", err)
			return finding{failed: true}
		}
		return finding{labelled: label(c.Trial, answers.scores, set)}
	})
	if err != nil {
		return nil, err
	}

	set.Origin.Demonstration = !slices.ContainsFunc(found.Run.Manifest.Provenance, func(p record.Provenance) bool { return p.IsJev })
	calls := 0
	for _, transcripts := range found.Run.Sessions() {
		session := calibrate.Transcript{Name: transcripts[0].ShownName(), Project: figure.ProjectOf(transcripts)}
		for _, f := range found.Of(transcripts...) {
			if f.labelled != nil {
				session.Cases = append(session.Cases, *f.labelled)
				calls += len(f.labelled.Calls)
			} else if f.failed {
				set.Origin.FailedCases++
			}
		}
		if session.Cases != nil {
			set.Transcripts = append(set.Transcripts, session)
			set.Origin.Demonstration = set.Origin.Demonstration || transcripts[0].Synthetic
		}
	}
	switch {
	case set.Origin.FailedCases > 0:
	case set.Transcripts == nil:
		return nil, errors.New("no case has a future by which to label its calls; lower --min-past-tokens or --min-future-calls")
	case arm.Strategy == spec.Exec && calls == 0:
		return nil, errors.New("the program asked Jev about no call with both of the plugin's questions, call_tN and result_tN, " +
			"so there is nothing to calibrate")
	}
	return set, nil
}

// A question is one of the two that the plugin asks about a call.
type question struct {
	callID      string
	wholeResult bool
}

// answers collects the scores that an asker gives in one trial.
type answers struct {
	mu     sync.Mutex
	scores map[question]float64
}

func (a *answers) add(request *jev.Request, reply *jev.Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, q := range request.Questions {
		if score, answered := reply.Answers[q.Key]; answered && q.About.Tool != "" {
			a.scores[question{q.About.CallID, q.About.WholeResult}] = score
		}
	}
}
