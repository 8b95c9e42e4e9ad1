package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

// A pair is two arms on the cases for which both have an output, and there is one of the chosen facts.
type pair struct {
	columns [2]figure.Column
	chosen  figure.Facts
}

func pairOf(v figure.View, chosen figure.Facts, first, second string) pair {
	a, b := record.Label{Spec: first}, record.Label{Spec: second}
	v = v.ScoredBy(a, b).Asking(chosen)
	return pair{[2]figure.Column{v.Column(a), v.Column(b)}, chosen}
}

// recall returns that of the first or the second arm, in percent.
func (p pair) recall(arm int) float64 {
	return 100 * optional.Value(p.columns[arm].Mean(figure.Recall(p.chosen)))
}

// difference returns the first arm's lead in points with its interval, and then the number of sessions, as two cells.
func (p pair) difference() string {
	kept := figure.Recall(p.chosen)
	differences := p.columns[0].Ratios(kept).Minus(p.columns[1].Ratios(kept))
	floats.Scale(100, differences.Values)
	d := stats.Paired(differences)
	if d == nil || d.Interval == nil {
		return fmt.Sprintf("too few | %d", len(differences.Values))
	}
	return fmt.Sprintf("%+.1f [%+.1f, %+.1f] | %d", d.Mean, d.Interval[0], d.Interval[1], d.N)
}

// againstBestRule pairs an arm with the free rule that keeps most with an option, and returns that rule's name.
func againstBestRule(v figure.View, chosen figure.Facts, arm, option string) (pair, string) {
	with := func(rule string) pair { return pairOf(v, chosen, arm, rule+":"+option) }
	best := slices.MaxFunc(lineup.FreeRules, func(a, b string) int { return cmp.Compare(with(a).recall(1), with(b).recall(1)) })
	return with(best), best
}

func printAtCompactions(w io.Writer, all figure.View) {
	const alone = "foresight:tokens=summary"
	fmt.Fprintln(w, "| Strategy | Tokens | Recall | Against | Its recall | Difference [95% CI] | Sessions |\n|---|---|---|---|---|---|---|")
	printRow := func(name, against string, p pair) {
		tokens := prose.Count(int(optional.Value(p.columns[0].Mean(figure.TokensKept))))
		fmt.Fprintf(w, "| %s | %s | %.1f | %s | %.1f | %s |\n", name, tokens, p.recall(0), against, p.recall(1), p.difference())
	}
	filesLogged := all.Where(func(c *figure.Case) bool { return c.Host != nil && c.Host.FilesLogged })
	printRow("`"+spec.WithExcerpts+"`", "The summary", pairOf(all, figure.Needed, spec.WithExcerpts, spec.HostSummary))
	printRow("The same", "`"+spec.ExcerptsControl+"`", pairOf(all, figure.Needed, spec.WithExcerpts, spec.ExcerptsControl))
	printRow("The same, on carried facts", "The summary", pairOf(all, figure.Needed.Carried(), spec.WithExcerpts, spec.HostSummary))
	printRow("The same, where the log has all that the host kept", "The summary", pairOf(filesLogged, figure.Needed, spec.WithExcerpts, spec.HostSummary))
	printRow("`"+alone+"`", "The summary", pairOf(all, figure.Needed, alone, spec.HostSummary))
	p, rule := againstBestRule(all, figure.Needed, alone, "tokens=summary")
	printRow("The same", "`"+rule+":tokens=summary`", p)
	fmt.Fprintln(w)
}

func printByBudget(w io.Writer, all figure.View) {
	fmt.Fprintln(w, "| At-risk facts | Budget | foresight | Best free rule | Difference [95% CI] | Sessions | Block oracle |\n|---|---|---|---|---|---|---|")
	printRow := func(name string, v figure.View, chosen figure.Facts, budget, rulesBudget string) {
		ours := "foresight:budget=" + budget
		p, rule := againstBestRule(v, chosen, ours, "budget="+rulesBudget)
		ceiling := pairOf(v, chosen, ours, "block-oracle:budget="+budget).recall(1)
		fmt.Fprintf(w, "| %s | %s | %.1f | %.1f (%s) | %s | %.1f |\n", name, budget, p.recall(0), p.recall(1), rule, p.difference(), ceiling)
	}
	atRisk := figure.Needed.AtRisk()
	for _, budget := range budgets {
		printRow("All", all, atRisk, budget, budget)
	}
	byID := all.Run.ByID()
	isOtherAgent := func(c *figure.Case) bool { return byID[c.Transcript].Format != "claude-code" }
	printRow("All, against a rule at 40%", all, atRisk, "10%", "40%")
	printRow("Names", all, atRisk.Where(func(f *recall.Traits) bool { return f.Kind != string(fact.Line) }), "10%", "10%")
	printRow("Lines", all, atRisk.Where(func(f *recall.Traits) bool { return f.Kind == string(fact.Line) }), "10%", "10%")
	printRow("Of agents other than Claude Code", all.Where(isOtherAgent), atRisk, "10%", "10%")
	printRow("Plain facts", all, figure.From(plain), "10%", "10%")
}
