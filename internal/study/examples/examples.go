// Package examples collects what foresight learns from.
package examples

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/scan"
)

// Of the names and lines that were not needed, one in so many is taken, with as much weight.
const oneNameIn, oneLineIn = 5, 16

// fewFacts is the number of at-risk facts above which a case's examples weigh less.
// Figures are means over sessions, so one case with many facts must not outweigh the others.
const fewFacts = 8

// Collect returns the examples of a corpus, by the id of their transcript.
func Collect(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (map[string][]foresight.Example, error) {
	found, err := scan.Cases(ctx, s, sources, (*scan.Session).Cut, ofCase)
	if err != nil {
		return nil, err
	}
	byTranscript := map[string][]foresight.Example{}
	for _, t := range found.Run.Transcripts {
		if examples := slices.Concat(found.Of(t)...); len(examples) > 0 {
			byTranscript[t.ID] = examples
		}
	}
	return byTranscript, nil
}

func ofCase(_ context.Context, c *scan.Case) (examples []foresight.Example) {
	usage := foresight.NewUsage(c.Past)
	needed := oracle.Needed(c.Quiz(), usage)
	if !slices.Contains(needed, 1) {
		return nil
	}
	atRisk := list.Filter(c.Quiz().Facts, func(f recall.Fact) bool { return figure.Needed.AtRisk().Has(&f.Traits) })
	weight := min(1, fewFacts/float32(len(atRisk)))
	for i, n := range usage.AtRisk {
		e := foresight.Example{IsLine: usage.IsLine(n), Needed: needed[n] > 0, Weight: weight}
		oneIn := oneNameIn
		if e.IsLine {
			oneIn = oneLineIn
		}
		if !e.Needed {
			if (i+len(c.Past.Messages))%oneIn != 0 {
				continue
			}
			e.Weight *= float32(oneIn)
		}
		e.Features = usage.Features(n)
		examples = append(examples, e)
	}
	return examples
}
