package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
)

// plain is the source of the facts of the plain quiz, in the run that the tables are made from.
// That run has no user's quiz, so they can take its place.
const plain = recall.User

var budgets = []string{"5%", "10%", "20%", "40%"}

// printFigures measures the weights in a file, whose folds hold each owner out, and writes the tables of docs/foresight.md.
func printFigures(ctx context.Context, w io.Writer, sources []corpus.Source, weights string) error {
	with := ":weights=" + weights
	specs := []string{spec.HostSummary, spec.SummaryForesight + with, spec.ExcerptsControl, "foresight" + with + ",tokens=summary", "foresight" + with, "block-oracle"}
	for _, rule := range lineup.FreeRules {
		specs = append(specs, rule, rule+":tokens=summary")
	}
	scanner, err := openScanner(corpus.DefaultCaseOptions(), specs...)
	if err != nil {
		return err
	}
	examine := func(ctx context.Context, c *scan.Case) error { return measure(ctx, c, scanner.Arms) }
	found, err := scan.Cases(ctx, scanner, sources, (*scan.Session).Cut, examine)
	if err != nil {
		return err
	}
	if err := errors.Join(found.Of(found.Run.Transcripts...)...); err != nil {
		return err
	}
	all := figure.All(found.Run)
	printAtCompactions(w, all)
	printByBudget(w, all)
	return nil
}

// measure grades every arm on both quizzes. It keeps each record under the arm's key without its weights.
func measure(ctx context.Context, c *scan.Case, arms []trial.Arm) error {
	quiz := newPlainQuiz(c.Case.Future)
	plainFacts := quiz.atRisk(c.Past)
	c.Kept.Facts = list.Map(c.Quiz().Facts, func(f recall.Fact) recall.Traits { return f.Traits })
	c.Kept.Facts = append(c.Kept.Facts, slices.Repeat([]recall.Traits{{Source: plain, AtRisk: true}}, len(plainFacts))...)
	c.Kept.Records = map[string]*record.Record{}
	if len(c.Kept.Facts) == 0 {
		return nil
	}
	if host := c.Case.Compaction; host != nil {
		c.Kept.Host = &record.HostCompaction{FilesLogged: host.FilesLogged}
	}
	for i := range arms {
		result, err := c.Compact(ctx, &arms[i])
		if err != nil {
			return err
		}
		if result == nil || !result.Outcome.HasOutput() {
			continue
		}
		grades := []byte(c.Grade(result))
		kept := quiz.in(result.Messages)
		for _, item := range plainFacts {
			if kept[item] {
				grades = append(grades, recall.Kept)
			} else {
				grades = append(grades, recall.Lost)
			}
		}
		_, key := spec.Parse(arms[i].Key()).Split("weights")
		c.Kept.Records[key.String()] = &record.Record{Outcome: result.Outcome, Output: c.Past.Meter.Size(result.Messages), Grades: recall.Grades(grades)}
	}
	return nil
}
