package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/recall"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// A reading is all that came of one source.
type reading struct {
	intake     Intake
	warnings   []error
	transcript *Transcript
	// moments are those of the transcript's cases, and history all that it has.
	moments, history []corpus.Moment
}

// read measures one source. It calls abort with any error that ends the run.
func (r *Runner) read(ctx context.Context, abort context.CancelCauseFunc, source corpus.Source) *reading {
	out := &reading{}
	file := out.open(source)
	if file == nil {
		return out
	}
	meter, history := &estimator.Meter{}, corpus.HistoryOf(&file.Transcript)
	t := &Transcript{
		ID: history.ID, Name: source.Name(), Format: file.Format, Synthetic: file.Synthetic, TrainedOn: slices.Contains(r.trainedOn, history.ID),
		Folder: publicFolder(source.Folder, file.Project), Project: projectID(file.Project),
	}
	if out.transcript, out.history = t, history.Moments(); !r.Shard.has(t.ID) {
		return out
	}
	t.Samples, t.PrefixTokens = estimator.Samples(&file.Transcript, meter), prefixTokens(&file.Transcript, meter)
	if r.WithGrowths {
		t.Growths = estimator.Growths(&file.Transcript, meter)
	}

	cases := r.cases(&file.Transcript, meter)
	measured := make([]measurement, len(cases))
	r.eachTrial(ctx, cases, meter, recall.QuestionsFor(r.questions, t.Name), func(i int, trial *Trial) {
		measured[i] = r.measure(ctx, abort, trial, t.ID)
	})
	if ctx.Err() != nil {
		return out
	}
	for i, m := range measured {
		t.Cases, out.moments = append(t.Cases, m.Case), append(out.moments, history.Of(&cases[i]))
		if len(m.states) > 0 {
			t.Samples[estimator.State] = append(t.Samples[estimator.State], m.states...)
		}
		for _, err := range m.failures {
			out.warnings = append(out.warnings, &textfile.LineError{File: source.Path, Line: m.Line, Err: err})
		}
	}
	return out
}

func (r *Runner) cases(t *transcript.Transcript, meter *estimator.Meter) []corpus.Case {
	if r.study != nil && r.study.cases != nil {
		return r.study.cases(t)
	}
	return corpus.Cases(t, r.Config.Cases, meter)
}

// open returns the source's file, or counts why it has none to measure.
func (out *reading) open(source corpus.Source) *corpus.File {
	file, err := source.Read()
	if err == nil {
		out.intake.MalformedLines, out.intake.RewoundMessages, out.warnings = file.BadLines, file.LeftOut[corpus.Abandoned], file.Warnings()
		if err = file.Usable(); err == nil {
			return file
		}
	}
	skipped := errors.Is(err, corpus.ErrNotTranscript) || errors.Is(err, corpus.ErrNoConversation)
	if skipped {
		out.intake.SkippedFiles++
	} else {
		out.intake.UnreadableFiles++
	}
	if !skipped || source.Named {
		out.warnings = append(out.warnings, err)
	}
	return nil
}

// eachTrial visits the cases of one transcript. Those of a stretch share their work, and so are
// taken in order; when the time goes into waiting for a service, they all wait side by side.
func (r *Runner) eachTrial(ctx context.Context, cases []corpus.Case, meter *estimator.Meter, questions []recall.Question, visit func(int, *Trial)) {
	visitAll := func(start, end int) {
		if ctx.Err() != nil {
			return
		}
		for trial := range trials(cases[start:end], meter.Branch(), questions) {
			if visit(start, trial); ctx.Err() != nil {
				return
			}
			start++
		}
	}
	switch starts := stretchStarts(cases); {
	case r.inOrder:
		visitAll(0, len(cases))
	case !r.live:
		r.crew.Share(len(starts)-1, func(i int) { visitAll(starts[i], starts[i+1]) })
	default:
		var group sync.WaitGroup
		for i := range cases {
			r.casesInHand <- struct{}{}
			group.Go(func() {
				visitAll(i, i+1)
				<-r.casesInHand
			})
		}
		group.Wait()
	}
}

// A measurement is a case with its records, and what else came of making them.
type measurement struct {
	*Case
	states   []estimator.Sample
	failures []error
}

// measure runs every arm on one case.
func (r *Runner) measure(ctx context.Context, abort context.CancelCauseFunc, trial *Trial, transcriptID string) measurement {
	m := measurement{Case: trial.describe(transcriptID)}
	r.traits.share(m.Facts)
	fail := func(name string, err error) {
		if remote.IsFatal(err) {
			abort(err)
		} else if !slices.ContainsFunc(m.failures, func(known error) bool { return errors.Is(known, err) }) {
			m.failures = append(m.failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	if r.study != nil {
		if err := r.study.examine(ctx, trial, m.Case); err != nil {
			fail("this case", err)
		}
		return m
	}
	var states []string
	var sittings []*sitting
	records := make([]*Record, len(r.Arms))
	for i := 0; i < len(r.Arms) && ctx.Err() == nil; i++ {
		arm := &r.Arms[i]
		switch result, err := trial.compact(ctx, arm); {
		case err != nil:
			records[i] = &Record{Outcome: strategy.OutcomeOf(err)}
			fail(arm.Spec, err)
		case result != nil:
			records[i] = trial.score(result)
			if e := result.Engine; e != nil && e.Plan.State != "" && !slices.Contains(states, e.Plan.State) {
				states = append(states, e.Plan.State)
				m.states = append(m.states, estimator.NewSample(e.Plan.StateTokens, len(e.Plan.State), estimator.O200k(e.Plan.State)))
			}
			if r.reader != nil && result.Outcome.HasOutput() && r.isRead(arm) {
				sittings = append(sittings, &sitting{record: records[i], output: result.Messages})
			}
		}
	}
	for _, err := range r.sit(ctx, trial, sittings) {
		fail("the reader", err)
	}
	for arm, place := range r.places {
		if records[place] != nil {
			m.put(r.places, arm, records[place])
		}
	}
	return m
}
