package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func (p page) choiceName(c *analysis.Choice) string {
	switch c.Kind {
	case analysis.AsNow:
		return "Your agent's summary, as now"
	case analysis.WithHook:
		return "Summary with jevbench's hook"
	case analysis.ClearResults:
		return "Clear all but the last 5 results"
	case analysis.Plugin:
		return "fast-jev plugin (" + p.names.Answers(c.Label) + ")"
	}
	return c.Strategy + " pruning"
}

func (p page) choices() table.Section {
	a := p.Answer
	rival := "summary of\nthat size"
	if !a.AtCompactions {
		rival = "simple rule\nof that size"
	}
	s := table.Section{
		Title:  "Your choices",
		Header: []string{"choice", "tokens\nkept", "reduction", "recall", rival, "time", "serious\nrisks"},
		Labels: 1,
	}
	chart := sizeChart("Recall")
	for i := range a.Choices {
		c := &a.Choices[i]
		var rivalRecall *float64
		if c.Test != nil {
			rivalRecall = &c.Test.Recall[1]
		}
		s.AddRow(p.choiceName(c), table.Rounded(c.TokensKept), table.Percent(c.ReductionTokens), table.Percent(c.Recall),
			table.Percent(rivalRecall), waitOf(c.Row), table.Percent(c.SeriousShare))
		chart.Add(p.choiceName(c), c.TokensKept, c.Recall, c.RecallInterval)
	}
	note := "A larger output keeps more, so compare each recall with the column beside it."
	if a.AtCompactions {
		note += " That is your agent's summary, filled up to the same size with its newest tool calls."
	}
	if a.FilesUnlogged > 0 && a.AtCompactions {
		note += " A summary's real recall may be higher, as some logs omit the files that the agent attached again."
	}
	note += " Serious risks is the share of outputs with a fault that could mislead the agent"
	if a.AtCompactions {
		note += "; a summary's own words are not checked"
	}
	note += ". foresight was trained for this kind of test, and also picks the hook's excerpts. Only your own code can prune with it."
	if p.Corpus.TrainedOn > 0 {
		note += " It has seen some of these logs, which flatters it."
	}
	s.Notes = []string{note}
	return s.With(chart)
}

// waitOf returns the median wait for a model or, without one, for the local work. That of a summary whose log has no time is unknown.
func waitOf(row analysis.Row) string {
	if row.Role == record.Summarising {
		return times(row.Latency.Asker)[0]
	}
	return times(cmp.Or(row.Latency.Asker, row.Latency.Local))[0]
}

func (p page) costsAndRisks() table.Section {
	s := table.Section{Title: "Costs and risks", Notes: p.observedNotes()}
	if plugin := p.Answer.Choice(analysis.Plugin); plugin != nil && len(plugin.SeriousShares) > 0 {
		s.Notes = append(s.Notes, "The plugin's main risks: "+p.mainRisks(plugin)+".")
	}
	if rows := p.Answer.Estimator; len(rows) > 0 {
		means := list.Map(rows, func(row accuracy.Row) float64 { return row.Heuristic.Mean })
		worst := slices.Min(list.Map(rows, func(row accuracy.Row) float64 { return row.Heuristic.WorstUndercount }))
		s.Notes = append(s.Notes, fmt.Sprintf("The plugin's count of tokens is off by %s%% to %s%% on average, by kind of text, and at worst %s too low.",
			prose.Signed(slices.Min(means)), prose.Signed(slices.Max(means)), table.Percent(new(-worst))))
	}
	return s
}

// mainRisks describes the commonest serious flags of a choice.
func (p page) mainRisks(c *analysis.Choice) string {
	const most = 2
	flags := list.Filter(p.Flags, func(flag *risk.Flag) bool { return c.SeriousShares[flag.Name] > 0 })
	slices.SortStableFunc(flags, func(a, b *risk.Flag) int { return cmp.Compare(c.SeriousShares[b.Name], c.SeriousShares[a.Name]) })
	return strings.Join(list.Map(flags[:min(len(flags), most)], func(flag *risk.Flag) string {
		return fmt.Sprintf("in %s%% of outputs, %s", prose.Points(c.SeriousShares[flag.Name]), strings.Replace(flag.Meaning, "narration", "what the agent said", 1))
	}), "; ")
}

// observedNotes say what the real compactions cost, by the logs alone.
func (p page) observedNotes() (notes []string) {
	o := p.Observed
	if o == nil {
		return nil
	}
	var sentences []string
	if o.WaitSeconds != nil {
		sentences = append(sentences, fmt.Sprintf("A compaction in these logs made you wait %s (the median), and %s over all %d.",
			table.Milliseconds(1000**o.WaitSeconds), prose.Plural(int(math.Round(*o.TotalWaitSeconds/60)), "minute"), o.TimedCompactions))
	}
	if o.RereadAfter != nil {
		sentences = append(sentences, "In the calls after a compaction (up to 20), the agent read "+rereading(&o.ObservedCost)+".")
	}
	if o.WithHook != nil && o.WithHook.RereadAfter != nil && o.WithoutHook != nil && o.WithoutHook.RereadAfter != nil {
		sentences = append(sentences, fmt.Sprintf("With the hook on it read %s again (%s), and with it off %s (%s).",
			table.Rounded(o.WithHook.RereadAfter), prose.Plural(o.WithHook.RereadCompactions, "compaction"),
			table.Rounded(o.WithoutHook.RereadAfter), prose.Plural(o.WithoutHook.RereadCompactions, "compaction")))
	}
	if len(sentences) == 0 {
		return nil
	}
	return []string{strings.Join(sentences, " ")}
}

func rereading(o *analysis.ObservedCost) string {
	return fmt.Sprintf("%s tokens of files that it had seen already, against %s in as many before", table.Rounded(o.RereadAfter), table.Rounded(o.RereadBefore))
}
