package bench

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/recall"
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

// quizHash covers what is asked and what is accepted, however the file is laid out. It is empty if there are no questions.
func quizHash(questions []recall.Question) string {
	if len(questions) == 0 {
		return ""
	}
	var text strings.Builder
	for _, q := range questions {
		for _, field := range slices.Concat([]string{q.Question, q.Transcript}, q.Answers) {
			fmt.Fprintf(&text, "%d:%s", len(field), field)
		}
		text.WriteByte('\n')
	}
	return digest.Short(text.String())
}

func (r *Runner) warnOfUnaskedQuestions(run *Run) {
	if len(r.Questions) == 0 {
		return
	}
	all := figure.All(run)
	for _, q := range r.Questions {
		number := strconv.Itoa(q.Number)
		asked := figure.From(recall.User).Where(func(f *recall.Traits) bool { return f.Kind == number })
		if all.CountFacts(asked) == 0 {
			r.Report(fmt.Errorf("%s: question %d was never asked: no past holds any of its answers, word for word", r.Config.Quiz, q.Number))
		}
	}
}
