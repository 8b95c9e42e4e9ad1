package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/calibrate"
)

// EngineOptions returns the options of the runner's first arm. Those of an outside program are taken to be the defaults.
func (r *Runner) EngineOptions() (engine.Options, error) {
	arm := &r.Arms[0]
	if arm.Strategy != fastJev && arm.Strategy != execStrategy || arm.Budget != nil {
		return engine.Options{}, fmt.Errorf("%s has no thresholds to calibrate; name %s, without a budget, or %s", arm.FullSpec(), fastJev, execStrategy)
	}
	return *cmp.Or(arm.options, new(engine.DefaultOptions())), nil
}

// Scores runs the runner's one arm, and labels by hindsight each call that it asked about.
func (r *Runner) Scores(ctx context.Context, sources []corpus.Source) (*calibrate.Set, error) {
	options, err := r.EngineOptions()
	if err != nil {
		return nil, err
	}
	type labels struct {
		*calibrate.Case
		failed bool
	}
	arm := &r.Arms[0]
	set := &calibrate.Set{Options: options, Origin: calibrate.Origin{Answers: *arm.Asker}}
	if r.Public {
		set.Origin.Answers = publicAsker(set.Origin.Answers)
	}
	run, found, err := runStudy(ctx, r, sources, nil, func(ctx context.Context, t *Trial) (labels, error) {
		if len(t.Case.Future) == 0 {
			return labels{}, nil // Nothing could be labelled, so nothing is paid for.
		}
		t.listener = &listener{scores: map[heard]float64{}}
		if _, err := t.compact(ctx, arm); err != nil {
			return labels{failed: true}, err
		}
		return labels{Case: t.label(set)}, nil
	})
	if err != nil {
		return nil, err
	}
	set.Origin.Demonstration = !slices.ContainsFunc(run.Manifest.Provenance, func(p Provenance) bool { return p.IsJev })
	scored := 0
	for _, transcripts := range BySession(run.Transcripts) {
		t := transcripts[0]
		labelled := calibrate.Transcript{Name: t.distinctName()}
		for _, c := range casesOf(transcripts) {
			if found[c].Case != nil {
				labelled.Cases, scored = append(labelled.Cases, *found[c].Case), scored+len(found[c].Calls)
			} else if found[c].failed {
				set.Origin.FailedCases++
			}
		}
		if labelled.Cases != nil {
			set.Transcripts, set.Origin.Demonstration = append(set.Transcripts, labelled), set.Origin.Demonstration || t.Synthetic
		}
	}
	if set.Transcripts == nil && set.Origin.FailedCases == 0 {
		return nil, errors.New("no case has a future by which to label its calls; lower --min-past-tokens or --min-future-calls")
	}
	if arm.Strategy == execStrategy && scored == 0 && set.Origin.FailedCases == 0 {
		return nil, errors.New("the program asked Jev about no call with both of the plugin's questions, call_tN and result_tN, so there is nothing to calibrate")
	}
	return set, nil
}
