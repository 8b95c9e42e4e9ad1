package report

import (
	"cmp"
	"fmt"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func (p page) choiceName(c *analysis.Choice) string {
	switch c.Kind {
	case analysis.AsNow:
		if p.Answer.HookOn > 0 {
			return fmt.Sprintf("As now (hook on in %d of %d)", p.Answer.HookOn, p.Answer.Cases)
		}
		return "Your agent's summary, as now"
	case analysis.WithHook:
		return "Summary with jevbench's hook"
	case analysis.ClearResults:
		return "Clear all but the last 5 results"
	case analysis.Plugin:
		return "fast-jev plugin (" + p.names.Answers(c.Label) + ")"
	}
	if c.Strategy == spec.Foresight {
		return "foresight pruning (Go library)"
	}
	return c.Strategy + " pruning"
}

func (p page) choices() table.Section {
	a := p.Answer
	rival := "summary's recall\nat that size"
	if !a.AtCompactions {
		rival = "a rule's recall\nat that size"
	}
	s := table.Section{
		Title:  "Your choices",
		Header: []string{"choice", "tokens\nkept", "reduction", "recall", rival, "time", "serious\nrisks"},
		Labels: 1,
	}
	chart := sizeChart("Recall")
	for i := range a.Choices {
		c := &a.Choices[i]
		risks := table.Percent(c.SeriousShare)
		if c.Role == record.Summarising && optional.Value(c.SeriousShare) == 0 {
			risks = "unchecked" // Only its structure is.
		}
		s.AddRow(p.choiceName(c), table.Rounded(c.TokensKept), table.Percent(c.ReductionTokens), table.Percent(c.Recall),
			rivalCell(c.Test), waitOf(c.Row), risks)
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
		note += " A summary's own text cannot be checked for them. The hook adds excerpts of old tool calls to the summary, and foresight picks them."
	}
	if a.FilesUnlogged > 0 && a.AtCompactions {
		note += " A summary's real recall may be higher, as some logs omit the files that the agent attached again."
	}
	trained := "though not on these logs"
	if p.Corpus.TrainedOn > 0 {
		trained = "and on some of these logs, which flatters it"
	}
	note += " foresight was trained for this kind of test, " + trained + "."
	s.Notes = []string{note}
	return s.With(chart)
}

// rivalCell has the recall of a choice's rival, and says so if the rival could not be made the same size.
func rivalCell(test *analysis.Primary) string {
	switch {
	case test == nil:
		return table.None
	case test.EqualSize:
		return table.Percent(&test.Recall[1])
	case test.Tokens[1] > test.Tokens[0]:
		return table.Percent(&test.Recall[1]) + " (larger)"
	}
	return table.Percent(&test.Recall[1]) + " (smaller)"
}

// waitOf returns the median wait for a model or, without one, for the local work. That of a summary whose log has no time is unknown.
func waitOf(row analysis.Row) string {
	if row.Role == record.Summarising {
		return times(row.Latency.Asker)[0]
	}
	return times(cmp.Or(row.Latency.Asker, row.Latency.Local))[0]
}
