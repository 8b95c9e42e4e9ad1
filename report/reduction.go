package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/strategy"
)

func reductionSection(s *bench.Summary, l legend) section {
	rows := mainRows(s)
	header := []string{"cases", "msgs", "chars", "tokens", "state", "reqs", "kept/cut/gone", "outcomes"}
	table := l.armTable("Reduction: the share removed, as a mean over sessions", rows, header, func(row *bench.Row) []string {
		cells := []string{count(row.Cases), percent(row.ReductionMessages), percent(row.ReductionChars), percent(row.ReductionTokens)}
		if e := row.Engine; e != nil {
			calls := strings.ReplaceAll(percent(e.Kept)+"/"+percent(e.Truncated)+"/", "%", "") + percent(e.Dropped)
			return append(cells, rounded(e.StateTokens), fmt.Sprintf("%.1f", *e.Requests), calls, outcomes(row))
		}
		return append(cells, none, none, none, outcomes(row))
	})
	var notes []string
	for _, o := range notableOutcomes {
		if slices.ContainsFunc(rows, func(row bench.Row) bool { return row.Outcomes[o.outcome] > 0 }) {
			notes = append(notes, o.word+": "+o.meaning+".")
		}
	}
	if len(notes) > 0 {
		table.notes = []string{strings.Join(notes, " ")}
	}
	return table
}

var notableOutcomes = []struct {
	outcome       strategy.Outcome
	word, meaning string
}{
	{strategy.Fallback, "fallback", "the plugin's hook would summarise, as too little went"},
	{strategy.NotTriggered, "idle", "the rule did not trigger"},
	{strategy.Infeasible, "infeasible", "the size allowed is too small, so the case is not scored"},
}

// outcomes counts the cases that did not end in the ordinary way. Failures are named at the top of the report.
func outcomes(row *bench.Row) string {
	var parts []string
	for _, o := range notableOutcomes {
		if n := row.Outcomes[o.outcome]; n > 0 {
			parts = append(parts, count(n)+" "+o.word)
		}
	}
	if len(parts) == 0 && row.Errors > 0 {
		return count(row.Errors) + " failed"
	}
	return cmp.Or(strings.Join(parts, ", "), none)
}
