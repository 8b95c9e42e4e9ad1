package bench

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// noContext is the reader's floor: what it gets right by guessing.
const noContext = "no-context"

// addReader opens the reader, and adds its floor and its ceiling to the arms.
func (r *Runner) addReader() error {
	s, err := readerSpec(r.Config.Reader)
	if err == nil {
		r.reader, _, err = r.openModel(s)
	}
	if err != nil {
		return fmt.Errorf("--reader: %w", err)
	}
	for _, control := range []Arm{NewArm(none, strategy.None()), NewArm(noContext, answering(&strategy.Result{}, nil))} {
		if control.Role = Extreme; !slices.ContainsFunc(r.Arms, func(a Arm) bool { return a.Key() == control.Key() }) {
			r.Arms = append(r.Arms, control)
		}
	}
	return nil
}

// isRead reports whether the reader sits an arm's outputs. Of a strategy at several budgets it reads only the primary one.
func (r *Runner) isRead(arm *Arm) bool {
	return arm.Budget == nil || *arm.Budget == PrimaryBudget || !slices.ContainsFunc(r.Arms, func(other Arm) bool {
		return other.Spec == arm.Spec && other.Budget != nil && *other.Budget == PrimaryBudget
	})
}

// A sitting is the reader's attempt at a quiz from one output.
type sitting struct {
	record *Record
	output []transcript.Message
}

// sit holds the sittings of a trial at once, and returns their errors.
func (r *Runner) sit(ctx context.Context, trial *Trial, sittings []*sitting) []error {
	if len(sittings) == 0 || ctx.Err() != nil {
		return nil
	}
	paper, errs := trial.Quiz.Paper(trial.Past.Messages), make([]error, len(sittings))
	var group sync.WaitGroup
	for i, s := range sittings {
		group.Go(func() {
			s.record.Readings, errs[i] = paper.Sit(ctx, r.reader, s.output)
			s.record.ReaderFailed = errs[i] != nil
		})
	}
	group.Wait()
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// ReaderFigures say what a model made of one source's questions, from an arm's outputs alone.
type ReaderFigures struct {
	Source recall.Source `json:"source"`
	Asked  int           `json:"asked"`
	// Right, Wrong and Abstained add up to 1. Wrong is the observed rate of hallucination.
	Right         float64     `json:"right"`
	RightInterval *[2]float64 `json:"right_interval"`
	Wrong         float64     `json:"wrong"`
	Abstained     float64     `json:"abstained"`
	// Agreement is the share of questions on which the reader is right just where exact matching finds the fact.
	Agreement float64 `json:"agreement"`
}

// readerFigures needs an output of the arm for every case.
func (col column) readerFigures() (all []ReaderFigures, failed int) {
	failed = col.count(func(r *Record) bool { return r.ReaderFailed })
	col = col.where(func(r *Record) bool { return r.Readings != "" })
	for _, source := range recall.Sources {
		share := func(counts func(reading, grade byte) bool) measure {
			return func(e entry) (n, asked int) {
				for i, reading := range []byte(e.record.Readings) {
					if reading != recall.NotAsked && e.Facts.at(i).Source == source {
						if asked++; counts(reading, e.record.Grades[i]) {
							n++
						}
					}
				}
				return n, asked
			}
		}
		of := func(letter byte) measure { return share(func(reading, _ byte) bool { return reading == letter }) }
		rights := col.ratios(of(recall.Right))
		if len(rights) == 0 {
			continue
		}
		figures := ReaderFigures{
			Source: source, Right: *stats.Mean(rights), RightInterval: shareInterval(rights),
			Wrong: *col.mean(of(recall.Wrong)), Abstained: *col.mean(of(recall.Abstained)),
			Agreement: *col.mean(share(func(reading, grade byte) bool { return (reading == recall.Right) == (grade == recall.Kept) })),
		}
		for _, e := range col.entries() {
			_, asked := of(recall.Right)(e)
			figures.Asked += asked
		}
		all = append(all, figures)
	}
	return all, failed
}
