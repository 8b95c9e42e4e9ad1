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
	"github.com/jevbench/jevbench/internal/optional"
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
		risks := table.Percent(c.SeriousShare)
		if c.Role == record.Summarising && optional.Value(c.SeriousShare) == 0 {
			risks = "unchecked" // Only its structure is.
		}
		s.AddRow(p.choiceName(c), table.Rounded(c.TokensKept), table.Percent(c.ReductionTokens), table.Percent(c.Recall),
			table.Percent(rivalRecall), waitOf(c.Row), risks)
		chart.Add(p.choiceName(c), c.TokensKept, c.Recall, c.RecallInterval)
	}
	for _, c := range a.Choices {
		if c.Test != nil && a.AtCompactions {
			chart.Add("The summary, filled up with recent calls", &c.Test.Tokens[1], &c.Test.Recall[1], nil)
		}
	}
	note := "A larger output keeps more, so compare each recall with the column beside it. " +
		"Serious risks is the share of outputs with a fault that could mislead the agent."
	if a.AtCompactions {
		note += " The hook adds excerpts of old tool calls to the summary, and foresight picks them."
	}
	if a.FilesUnlogged > 0 && a.AtCompactions {
		note += " A summary's real recall may be higher, as some logs omit the files that the agent attached again."
	}
	trained := "though not on these logs"
	if p.Corpus.TrainedOn > 0 {
		trained = "and on some of these logs, which flatters it"
	}
	note += " foresight was trained for this kind of test, " + trained + ". No agent can prune with it yet; it is a Go library."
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
		s.Notes = append(s.Notes, fmt.Sprintf("The plugin sizes its requests by an estimate of tokens. Its mean error is from %s%% to %s%%, by kind of text, "+
			"where + is too high. For single texts it is up to %s too low, which can make a request too large.",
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
		sentences = append(sentences, fmt.Sprintf("A compaction in these logs made you wait %s (the median), and %s in the %d that were timed.",
			table.Milliseconds(1000**o.WaitSeconds), prose.Plural(int(math.Round(*o.TotalWaitSeconds/60)), "minute"), o.TimedCompactions))
	}
	if o.RereadAfter != nil {
		sentences = append(sentences, fmt.Sprintf("Just after one, the agent re-read %s tokens of files that it had seen already, against %s tokens just before "+
			"(up to 20 calls on each side).", table.Rounded(o.RereadAfter), table.Rounded(o.RereadBefore)))
	}
	if o.WithHook != nil && o.WithHook.RereadAfter != nil && o.WithoutHook != nil && o.WithoutHook.RereadAfter != nil {
		sentences = append(sentences, fmt.Sprintf("With the hook on it re-read %s (%s), and with it off %s (%s).",
			table.Rounded(o.WithHook.RereadAfter), prose.Plural(o.WithHook.RereadCompactions, "compaction"),
			table.Rounded(o.WithoutHook.RereadAfter), prose.Plural(o.WithoutHook.RereadCompactions, "compaction")))
	}
	if len(sentences) == 0 {
		return nil
	}
	return []string{strings.Join(sentences, " ")}
}
