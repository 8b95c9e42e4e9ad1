package main

import (
	"bytes"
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
	owners, groups := map[string]string{}, map[string]*group{}
	for _, source := range catalogue {
		// Where the licence names no holder, the repository's owner stands in.
		holder := cmp.Or(aroundHolder.ReplaceAllString(source.Copyright, ""), path.Dir(source.Repo))
		for _, file := range source.Files {
			owners[path.Base(file.Name)] = holder
		}
	}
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

// measure runs each group with weights that were trained on the others.
func (t trainer) measure(ctx context.Context, groups []*group) (_ []*record.Transcript, err error) {
	folder, err := os.MkdirTemp("", "foresight")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	measured := make([][]*record.Transcript, len(groups))
	errs := make([]error, len(groups))
	parallel.Each(len(groups), func(i int) {
		measured[i], errs[i] = t.measureHeldOut(ctx, groups[i], filepath.Join(folder, fmt.Sprint(i)))
	})
	return slices.Concat(measured...), cmp.Or(errs...)
}

// measureHeldOut measures one group with a model that has not seen it. It writes the weights into a new folder.
func (t trainer) measureHeldOut(ctx context.Context, g *group, folder string) ([]*record.Transcript, error) {
	if !slices.ContainsFunc(g.ids, func(id string) bool { return t.examples[id] != nil }) {
		return nil, nil
	}
	model := t.train(func(id string) bool { return !slices.Contains(g.ids, id) })
	if len(model.TrainedOn) == 0 {
		return nil, errors.New("holding out takes two or more projects that have at-risk facts")
	}
	// An arm's name has only the last part of this path, so it is the same for every group.
	weights := filepath.Join(folder, "held-out")
	if err := cmp.Or(os.Mkdir(folder, 0o700), save(model, weights)); err != nil {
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

// A subset chooses at-risk facts.
type subset func(*record.Transcript, *recall.Traits) bool

// recalls returns an arm's for each session, on the cases for which the others have an output too.
func recalls(transcripts []*record.Transcript, chosen subset, arm string, others ...string) (shares []float64) {
	run := record.Run{Transcripts: transcripts}
	for _, session := range run.Sessions() {
		var grades []byte
		for _, t := range session {
			grades = append(grades, gradesOf(t, chosen, arm, others)...)
		}
		if len(grades) > 0 {
			shares = append(shares, float64(bytes.Count(grades, []byte{recall.Kept}))/float64(len(grades)))
		}
	}
	return shares
}

// gradesOf returns an arm's grade for each chosen fact that is at risk.
func gradesOf(t *record.Transcript, chosen subset, arm string, others []string) (grades []byte) {
	for _, c := range t.Cases {
		if slices.ContainsFunc(append(others, arm), func(arm string) bool { return !c.Records[arm].Outcome.HasOutput() }) {
			continue
		}
		all := c.Records[arm].Grades
		for i, f := range c.Facts {
			if f.AtRisk && f.Source == recall.Hindsight && chosen(t, &f) {
				grades = append(grades, all[i])
			}
		}
	}
	return grades
}

func (t trainer) printHeldOut(ctx context.Context, w io.Writer, sources []corpus.Source) error {
	byName, err := groupsOf(sources)
	if err != nil {
		return err
	}
	var groups []*group
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		groups = append(groups, byName[name])
	}
	transcripts, err := t.measure(ctx, groups)
	if err != nil {
		return err
	}
	all := func(*record.Transcript, *recall.Traits) bool { return true }
	fmt.Fprintln(w, "| At-risk facts | Budget | foresight | Best free rule | Difference [95% CI] | Sessions | Block oracle |\n|---|---|---|---|---|---|---|")
	for _, budget := range []string{"5%", "10%", "20%", "40%"} {
		printRow(w, transcripts, "all", all, budget, budget)
	}
	printRow(w, transcripts, "names", func(_ *record.Transcript, f *recall.Traits) bool { return f.Kind != string(fact.Line) }, "10%", "10%")
	printRow(w, transcripts, "lines", func(_ *record.Transcript, f *recall.Traits) bool { return f.Kind == string(fact.Line) }, "10%", "10%")
	printRow(w, transcripts, "Claude Code", func(t *record.Transcript, _ *recall.Traits) bool { return t.Format == "claude-code" }, "10%", "10%")
	printRow(w, transcripts, "other formats", func(t *record.Transcript, _ *recall.Traits) bool { return t.Format != "claude-code" }, "10%", "10%")
	printRow(w, transcripts, "all, the rule at 20%", all, "10%", "20%")
	return nil
}

func printRow(w io.Writer, transcripts []*record.Transcript, name string, chosen subset, budget, rulesBudget string) {
	ours := spec.Foresight + ":weights=held-out,budget=" + budget
	best := ""
	mean := func(arm string) float64 {
		return 100 * *cmp.Or(stats.Mean(recalls(transcripts, chosen, arm, ours)), new(0.0))
	}
	for _, rule := range freeRules {
		if arm := rule + ":budget=" + rulesBudget; best == "" || mean(arm) > mean(best) {
			best = arm
		}
	}
	differences := recalls(transcripts, chosen, ours, best)
	for i, theirs := range recalls(transcripts, chosen, best, ours) {
		differences[i] = 100 * (differences[i] - theirs)
	}
	if d := stats.Paired(differences); d != nil && d.Interval != nil {
		rule, _, _ := strings.Cut(best, ":")
		fmt.Fprintf(w, "| %s | %s | %.1f | %.1f (%s) | %+.1f [%+.1f, %+.1f] | %d | %.1f |\n",
			name, budget, mean(ours), mean(best), rule, d.Mean, d.Interval[0], d.Interval[1], d.N, mean("block-oracle:budget="+budget))
	}
}
