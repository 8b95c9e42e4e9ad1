package main

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
)

// A sample is what one transcript has to learn from.
type sample struct {
	id, owner string
	examples  foresight.Examples
}

// collect returns a sample for each transcript that has a case.
func collect(ctx context.Context, sources []corpus.Source) ([]sample, error) {
	// More cuts than a run has, and earlier ones, give more to learn from.
	cuts := corpus.CaseOptions{MinPastTokens: 10_000, MinFutureCalls: 10, MaxCuts: 12}
	scanner, err := openScanner(cuts, spec.None)
	if err != nil {
		return nil, err
	}
	found, err := scan.Cases(ctx, scanner, sources, (*scan.Session).Cut, examplesOf)
	if err != nil {
		return nil, err
	}
	owners, err := publicOwners()
	var samples []sample
	for _, t := range found.Run.Transcripts {
		s := sample{id: t.ID, owner: cmp.Or(owners[filepath.Base(t.Path)], t.Project, t.Path)}
		for _, examples := range found.Of(t) {
			s.examples.Add(examples)
		}
		samples = append(samples, s)
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.id, b.id) })
	return samples, err
}

// aroundHolder is the part of a copyright notice that is not its holder's name.
var aroundHolder = regexp.MustCompile(`^.*\d{4} (the )?| (Inc\.?|project|contributors)$`)

// publicOwners returns the copyright holder of each file of the public corpus, which is the same for a fork and its original.
func publicOwners() (map[string]string, error) {
	catalogue, err := fetch.Catalogue()
	owners := map[string]string{}
	for _, source := range catalogue {
		// Where the licence names no holder, the repository's owner stands in.
		holder := cmp.Or(aroundHolder.ReplaceAllString(source.Copyright, ""), path.Dir(source.Repo))
		for _, file := range source.Files {
			owners[path.Base(file.Name)] = holder
		}
	}
	return owners, err
}

// fewFacts is the number of facts above which a case's examples weigh less.
// Figures are means over sessions, so one case with many facts must not outweigh the others.
const fewFacts = 12

func examplesOf(_ context.Context, c *scan.Case) (examples foresight.Examples) {
	facts := list.Filter(c.Quiz().Facts, func(f recall.Fact) bool { return f.Source == recall.Hindsight })
	if len(facts) == 0 {
		return examples
	}
	weight := min(1, fewFacts/float32(len(facts)))
	needed := oracle.Needed(c.Quiz(), foresight.NewUsage(c.Past))
	for i, n := range needed.Present {
		into, oneIn := &examples.Names, foresight.OneNameIn
		if needed.IsLine(n) {
			into, oneIn = &examples.Lines, foresight.OneLineIn
		}
		if isNeeded := needed.Worth[n] > 0; isNeeded || (i+len(c.Past.Messages))%oneIn == 0 {
			*into = append(*into, &foresight.Example{Features: needed.Features(n), Needed: isNeeded, Weight: weight})
		}
	}
	return examples
}
