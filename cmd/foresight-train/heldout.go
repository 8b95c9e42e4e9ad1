package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

var freeRules = []string{"recency", "inputs-first", "head-tail", "random"}

// A group is the transcripts of one source.
type group struct {
	sources []corpus.Source
	ids     []string
}

// aroundHolder is the part of a copyright notice that is not its holder's name.
var aroundHolder = regexp.MustCompile(`^.*\d{4} | Inc\.?$`)

// groupsOf groups the public corpus by copyright holder, which puts a fork with its original, and any other transcript by its project.
func groupsOf(sources []corpus.Source) (map[string]*group, error) {
	catalogue, err := fetch.Catalogue()
	owners := map[string]string{}
	for _, source := range catalogue {
		// Where the licence names no holder, the repository's owner stands in.
		holder := cmp.Or(aroundHolder.ReplaceAllString(source.Copyright, ""), path.Dir(source.Repo))
		for _, file := range source.Files {
			owners[path.Base(file.Name)] = holder
		}
	}
	groups := map[string]*group{}
	for _, source := range sources {
		if file, err := source.Read(); err == nil && file.Usable() == nil {
			name := cmp.Or(owners[source.Name()], file.Project, source.Path)
			g := cmp.Or(groups[name], &group{})
			groups[name] = g
			g.sources = append(g.sources, source)
			for _, session := range file.Sessions() {
				g.ids = append(g.ids, history.Of(session).ID)
			}
		}
	}
	return groups, err
}

// measureHeldOut measures one group with a model that has not seen it.
func (t trainer) measureHeldOut(ctx context.Context, g *group) (_ []*record.Transcript, err error) {
	if !slices.ContainsFunc(g.ids, func(id string) bool { return t.examples[id] != nil }) {
		return nil, nil
	}
	model := t.train(func(id string) bool { return !slices.Contains(g.ids, id) })
	if len(model.TrainedOn) == 0 {
		return nil, errors.New("holding out takes two or more projects that have at-risk facts")
	}
	folder, err := os.MkdirTemp("", "foresight")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	// An arm's name has only the last part of this path, so it is the same for every group.
	weights := filepath.Join(folder, "held-out")
	if err := save(model, weights); err != nil {
		return nil, err
	}
	config := bench.DefaultConfig()
	config.Strategies = append([]string{spec.Foresight + ":weights=" + weights, "block-oracle"}, freeRules...)
	runner, err := bench.NewRunner(config, bench.DefaultAccess())
	if err != nil {
		return nil, err
	}
	run, err := runner.Run(ctx, g.sources)
	if err != nil {
		return nil, err
	}
	return run.Transcripts, nil
}

// recalls returns an arm's recall in each session, on the cases for which another arm has an output too.
func recalls(v figure.View, chosen figure.Facts, arm, other string) []float64 {
	label := record.Label{Spec: arm}
	return v.ScoredBy(label, record.Label{Spec: other}).Column(label).Ratios(figure.Recall(chosen))
}

func (t trainer) printHeldOut(ctx context.Context, w io.Writer, sources []corpus.Source) error {
	byName, err := groupsOf(sources)
	if err != nil {
		return err
	}
	measured, err := parallel.Map(slices.Sorted(maps.Keys(byName)), func(name string) ([]*record.Transcript, error) {
		return t.measureHeldOut(ctx, byName[name])
	})
	if err != nil {
		return err
	}
	run := &record.Run{Transcripts: slices.Concat(measured...)}
	all := figure.All(run)
	byID := run.ByID()
	isClaudeCode := func(c *figure.Case) bool { return byID[c.Transcript].Format == "claude-code" }
	atRisk := figure.Needed.AtRisk()
	fmt.Fprintln(w, "| At-risk facts | Budget | foresight | Best free rule | Difference [95% CI] | Sessions | Block oracle |\n|---|---|---|---|---|---|---|")
	for _, budget := range []string{"5%", "10%", "20%", "40%"} {
		printRow(w, "all", all, atRisk, budget, budget)
	}
	printRow(w, "names", all, atRisk.Where(func(f *recall.Traits) bool { return f.Kind != string(fact.Line) }), "10%", "10%")
	printRow(w, "lines", all, atRisk.Where(func(f *recall.Traits) bool { return f.Kind == string(fact.Line) }), "10%", "10%")
	printRow(w, "Claude Code", all.Where(isClaudeCode), atRisk, "10%", "10%")
	printRow(w, "other formats", all.Where(func(c *figure.Case) bool { return !isClaudeCode(c) }), atRisk, "10%", "10%")
	printRow(w, "all, the rule at 20%", all, atRisk, "10%", "20%")
	return nil
}

func printRow(w io.Writer, name string, v figure.View, chosen figure.Facts, budget, rulesBudget string) {
	ours := spec.Foresight + ":weights=held-out,budget=" + budget
	best := ""
	mean := func(arm string) float64 {
		return 100 * *cmp.Or(stats.Mean(recalls(v, chosen, arm, ours)), new(0.0))
	}
	for _, rule := range freeRules {
		if arm := rule + ":budget=" + rulesBudget; best == "" || mean(arm) > mean(best) {
			best = arm
		}
	}
	differences := recalls(v, chosen, ours, best)
	for i, theirs := range recalls(v, chosen, best, ours) {
		differences[i] = 100 * (differences[i] - theirs)
	}
	if d := stats.Paired(differences); d != nil && d.Interval != nil {
		rule, _, _ := strings.Cut(best, ":")
		fmt.Fprintf(w, "| %s | %s | %.1f | %.1f (%s) | %+.1f [%+.1f, %+.1f] | %d | %.1f |\n",
			name, budget, mean(ours), mean(best), rule, d.Mean, d.Interval[0], d.Interval[1], d.N, mean("block-oracle:budget="+budget))
	}
}
