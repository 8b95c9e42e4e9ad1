package bench

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/transcript"
)

// isRead reports whether the reader gets an arm's outputs. Of a strategy at several budgets it gets only the primary one.
func (r *Runner) isRead(arm *Arm) bool {
	isPrimary := func(a Arm) bool { return a.Spec == arm.Spec && optional.Value(a.Budget) == spec.PrimaryBudget }
	return arm.Budget == nil || isPrimary(*arm) || !slices.ContainsFunc(r.Arms, isPrimary)
}

// An output is what an arm made of a case, with the record that the reader's answers go into.
type output struct {
	record   *record.Record
	messages []transcript.Message
}

// read has the reader take the case's quiz from each output, all at once.
func (r *Runner) read(ctx context.Context, c *scan.Case, outputs []output) {
	if len(outputs) == 0 || ctx.Err() != nil {
		return
	}
	questionnaire := c.Quiz().Questionnaire(c.Past.Messages)
	errs := make([]error, len(outputs))
	parallel.NewPool(len(outputs)).Each(len(outputs), func(i int) {
		outputs[i].record.Readings, errs[i] = questionnaire.Ask(ctx, r.Reader, outputs[i].messages)
	})
	for i, err := range errs {
		if err != nil {
			outputs[i].record.ReaderFailed = true
			c.Fail("the reader", err)
		}
	}
}
