package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/calibrate"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/transcript"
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
	run, found, err := runStudy(ctx, r, sources, nil, func(ctx context.Context, t *Trial) (labels, error) {
		if len(t.Case.Future) == 0 {
			return labels{}, nil // Nothing could be labelled, so nothing is paid for.
		}
		t.listener = &listener{scores: map[heard]float64{}}
		if _, err := t.compact(ctx, arm); err != nil {
			return labels{failed: true}, err
		}
		return labels{Case: t.label(&options)}, nil
	})
	if err != nil {
		return nil, err
	}
	set := &calibrate.Set{Options: options, Origin: calibrate.Origin{Answers: *arm.Asker}}
	set.Origin.Demonstration = !slices.ContainsFunc(run.Manifest.Provenance, func(p Provenance) bool { return p.IsJev })
	scored := 0
	for _, t := range run.Transcripts {
		labelled := calibrate.Transcript{Name: t.distinctName()}
		for _, c := range t.Cases {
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

// label returns the trial as calibration sees it, once its arm has asked.
func (t *Trial) label(options *engine.Options) *calibrate.Case {
	c := &calibrate.Case{}
	var calls []transcript.Call
	scored := map[string]bool{}
	for i, call := range t.Past.Calls {
		keepCall, hasCall := t.listener.scores[heard{call.Use.ID, false}]
		keepResult, hasResult := t.listener.scores[heard{call.Use.ID, true}]
		if hasCall && hasResult && !scored[call.Use.ID] {
			calls, scored[call.Use.ID] = append(calls, call), true
			c.Calls = append(c.Calls, calibrate.Call{
				Score: engine.Score{KeepCall: keepCall, KeepResult: keepResult}, Tool: call.Use.Tool,
				Failed: call.Result.Status == transcript.Failed, Recency: i - len(t.Past.Calls),
			})
		}
	}
	c.Calls = slices.Clone(c.Calls) // without the room to spare, since a corpus has millions
	exposed := t.exposeFacts(c, scored)
	c.FixedChars = t.Past.Meter.Size(t.Past.Messages).Chars
	for i, call := range calls {
		form := func(text string, part transcript.Part) (f calibrate.Form) {
			for _, fact := range t.Quiz.Held(transcript.Piece{Text: text, Part: part, ID: call.Use.ID}) {
				if number, isExposed := exposed[fact]; isExposed {
					f.Facts = append(f.Facts, number)
				}
			}
			f.Chars = t.Past.Meter.Text(text).Chars
			return f
		}
		short, _ := options.Shorten(call.Result.Text, call.Result.Status)
		input, result, head := form(call.Use.Input, transcript.Input), form(call.Result.Text, transcript.Output), form(short, transcript.Output)
		out := &c.Calls[i]
		out.ResultChars, out.ResultNeeded, out.CallNeeded = result.Chars, result.Facts != nil, result.Facts != nil || input.Facts != nil
		out.Cut = calibrate.Form{Chars: input.Chars + head.Chars, Facts: slices.Concat(input.Facts, head.Facts)}
		out.Whole = calibrate.Form{Chars: input.Chars + result.Chars, Facts: slices.Concat(out.Cut.Facts, result.Facts)}
		c.FixedChars -= out.Whole.Chars
	}
	return c
}

// exposeFacts counts the at-risk facts, and numbers those that only scored calls hold.
func (t *Trial) exposeFacts(c *calibrate.Case, scored map[string]bool) map[int]int {
	safe, exposed := map[int]bool{}, map[int]int{}
	for piece := range transcript.Pieces(t.Past.Messages) {
		if !scored[piece.ID] {
			for _, fact := range t.Quiz.Held(piece) {
				safe[fact] = true
			}
		}
	}
	for i := range t.Quiz.Facts {
		if !needed.atRisk().has(&t.Quiz.Facts[i].Traits) {
			continue
		}
		if c.Facts++; !safe[i] {
			exposed[i], c.Exposed = c.Exposed, c.Exposed+1
		}
	}
	return exposed
}
