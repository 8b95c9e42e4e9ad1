package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/strategy"
)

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
	if starts := stretchStarts(cases); r.inOrder || !r.live {
		r.share(len(starts)-1, func(i int) { visitAll(starts[i], starts[i+1]) })
		return
	}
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

// A measurement is a case with its records, and what else came of making them.
type measurement struct {
	*Case
	states   []sampling.Sample
	failures []error
}

// measure runs every arm on one case.
func (r *Runner) measure(ctx context.Context, abort context.CancelCauseFunc, trial *Trial, transcriptID string) measurement {
	m := measurement{Case: trial.describe(transcriptID)}
	r.traits.share(&m.Facts)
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
				m.states = append(m.states, sampling.NewSample(e.Plan.StateTokens, len(e.Plan.State), estimator.O200k(e.Plan.State)))
			}
			if r.reader != nil && result.Outcome.HasOutput() && r.isRead(arm) {
				sittings = append(sittings, &sitting{record: records[i], output: result.Messages})
			}
		}
	}
	for _, err := range r.sit(ctx, trial, sittings) {
		fail("the reader", err)
	}
	packed := make([][]byte, len(records))
	for i, record := range records {
		packed[i] = record.packed()
	}
	m.records = joinRecords(r.places, packed)
	return m
}
