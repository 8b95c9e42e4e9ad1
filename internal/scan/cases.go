package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
)

// A Case is one cut of a session, while a command has it in hand.
type Case struct {
	*trial.Trial
	// Kept is what a run keeps of it. It starts with the id, the kind and the line.
	Kept *record.Case

	session  *Session
	failures []error
}

// Fail notes that something failed in the case. A fatal error ends the scan, and any other becomes a warning.
func (c *Case) Fail(what string, err error) {
	switch {
	case errors.Is(err, systemone.ErrNotRecorded):
		c.session.Abort(fmt.Errorf("%s: %w", c.session.Read.Path, err))
	case fatal.Is(err):
		c.session.Abort(err)
	case !slices.ContainsFunc(c.failures, func(known error) bool { return errors.Is(known, err) }):
		c.failures = append(c.failures, &textfile.LineError{File: c.session.Read.Path, Line: c.Kept.Line, Err: fmt.Errorf("%s: %w", what, err)})
	}
}

// Cut returns the cases that the configuration asks for.
func (s *Session) Cut() []corpus.Case {
	return corpus.AllCases(s.Read.Transcript, s.scan.Config.Cases, s.Meter)
}

// Refuse leaves the session out, and counts its file as unreadable.
func (s *Session) Refuse(err error) {
	s.refused = true
	s.Warnings = append(s.Warnings, fmt.Errorf("%s: %w", s.Read.Path, err))
}

// EachCase calls examine with each of the cuts that can be scored, and adds them to the cases that the session keeps.
// It returns the results in the same order.
func EachCase[T any](ctx context.Context, s *Session, cuts []corpus.Case, examine func(context.Context, *Case) T) (results []T) {
	scorable := corpus.Scorable(cuts)
	s.unscored = len(cuts) - len(scorable)
	s.Warnings = append(s.Warnings, s.Read.Warnings(cuts)...)
	questions := recall.QuestionsFor(s.scan.Questions, s.Read.IsNamed)

	type examined struct {
		kept     *record.Case
		failures []error
		result   T
	}
	batches, each := s.scan.batches(scorable)
	done := make([][]examined, len(batches))
	each(len(batches), func(i int) {
		for t := range trial.All(batches[i], s.Meter.Branch(), questions) {
			if ctx.Err() != nil {
				return
			}
			t.Transcript = s.Kept.ID
			kept := &record.Case{ID: t.ID(s.Kept.ID), Transcript: s.Kept.ID, Kind: t.Case.Kind, Line: t.Line()}
			c := &Case{Trial: t, Kept: kept, session: s}
			result := examine(ctx, c)
			done[i] = append(done[i], examined{kept, c.failures, result})
		}
	})

	for i, e := range slices.Concat(done...) {
		s.Kept.Cases = append(s.Kept.Cases, e.kept)
		s.moments = append(s.moments, s.history.Middle(&scorable[i]))
		s.Warnings = append(s.Warnings, e.failures...)
		results = append(results, e.result)
	}
	return results
}

// batches divides cases into those that one goroutine takes in order, and returns the way to run them side by side.
// The cases of a stretch share their work, and so stay together. In a live run most time goes into waiting, so each case is a batch.
func (s *scan) batches(cases []corpus.Case) (_ [][]corpus.Case, each func(n int, work func(i int))) {
	if s.InOrder() || !s.Services.IsLive() {
		return trial.ByStretch(cases), s.each
	}
	return slices.Collect(slices.Chunk(cases, 1)), func(n int, work func(i int)) {
		parallel.NewPool(cap(s.waiting)).Each(n, func(i int) {
			s.waiting <- struct{}{}
			work(i)
			<-s.waiting
		})
	}
}

// Findings have what a command found in each case of a corpus.
type Findings[T any] struct {
	// Run has the transcripts and cases, without those that repeat others. It has no records.
	Run    *record.Run
	byCase map[*record.Case]T
}

// Of returns the finding of each case of some transcripts.
func (f *Findings[T]) Of(transcripts ...*record.Transcript) (found []T) {
	for _, t := range transcripts {
		for _, c := range t.Cases {
			found = append(found, f.byCase[c])
		}
	}
	return found
}

// Cases calls examine with every case of a corpus, several at once. cut is [Session.Cut], or the command's own way to cut.
func Cases[T any](
	ctx context.Context, s *Scanner, sources []corpus.Source, cut func(*Session) []corpus.Case, examine func(context.Context, *Case) T,
) (*Findings[T], error) {
	var mu sync.Mutex
	findings := &Findings[T]{byCase: map[*record.Case]T{}}
	found, err := s.Sessions(ctx, sources, func(ctx context.Context, session *Session) {
		cuts := cut(session)
		if session.refused {
			return
		}
		results := EachCase(ctx, session, cuts, examine)
		mu.Lock()
		defer mu.Unlock()
		for i, result := range results {
			findings.byCase[session.Kept.Cases[i]] = result
		}
	})
	if err != nil {
		return nil, err
	}
	findings.Run, err = found.Run(record.Manifest{})
	if intake := findings.Run.Manifest.Intake; intake.Cases == 0 && intake.UnscoredCases > 0 {
		return nil, intake.Check()
	}
	return findings, err
}
