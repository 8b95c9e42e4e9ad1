package report

import (
	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/strategy"
)

// records has the rows of every panel or, if breakdowns were asked for, their cells.
func records(s *analysis.Summary) [][]string {
	if len(s.Breakdowns) > 0 {
		return breakdownRecords(s)
	}
	var lines []table.Line
	add := func(scope string, rows []analysis.Row) {
		for _, row := range rows {
			lines = append(lines, rowLine(s, scope, &row))
		}
	}
	add("all", s.Rows)
	for _, panel := range s.Frontier {
		add("frontier", panel.Rows)
	}
	add("at_summaries", optional.Value(s.AtSummaries).Rows)
	return table.Records(lines)
}

// rowLine gives each column a fixed place, on which scripts may rely. A metric that it does not name comes last.
func rowLine(s *analysis.Summary, scope string, row *analysis.Row) (line table.Line) {
	named := map[string]bool{}
	metrics := func(names ...string) {
		for _, name := range names {
			named[name] = true
			line.Number(name, metricNamed(name).In(row))
		}
	}

	line.Fields(*row, "strategy", "spec", "asker", "evidence", "budget", "cases", "transcripts", "errors")
	line.Count("fallbacks", row.Outcomes[strategy.Fallback])
	metrics("reduction_messages", "reduction_chars", "reduction_tokens", "tokens_kept")
	line.Fields(optional.Value(row.Engine), "state_tokens", "requests", "calls_kept", "calls_truncated", "calls_dropped")
	metrics("recall", "recall_worst", "recall_carried", "recall_at_risk", "recall_planted", "recall_user", "removable_kept")
	line.Text("size_of", row.SizeOf)
	line.Count("not_triggered", row.Outcomes[strategy.NotTriggered])
	line.Count("infeasible", row.Outcomes[strategy.Infeasible])
	line.Pair("recall_low", "recall_high", row.RecallInterval)
	line.Pair("recall_at_risk_low", "recall_at_risk_high", row.RecallAtRiskInterval)
	line.Pair("local_p50_ms", "local_p95_ms", pairOf(row.Latency.Local))
	line.Pair("asker_p50_ms", "asker_p95_ms", pairOf(row.Latency.Asker))
	line.Text("asker_time", row.Latency.AskerBasis)
	metrics("recoverable")

	difference, basis := comparisonLines(row.Versus)
	line = append(line, difference...)
	line.Text("scope", scope)
	line.Fields(s.Corpus, "synthetic_transcripts", "malformed_lines", "unreadable_files")
	var flags table.Line
	for _, flag := range s.Flags {
		flags.Count(flag.Name, row.Risks[flag.Name])
	}
	line = append(line, flags.EmptyIf(row.Risks == nil)...)
	metrics("tokens_kept_all_cases", "changed_floor")
	line = append(line, basis...)

	for _, m := range analysis.Metrics {
		if m.Field != nil && !named[m.Name] {
			metrics(m.Name)
		}
	}
	return line
}

func pairOf(p *analysis.Percentiles) *[2]float64 {
	if p == nil {
		return nil
	}
	return &[2]float64{p.P50, p.P95}
}

var recallColumns = map[recall.Source]string{recall.Hindsight: "recall", recall.Planted: "recall_planted", recall.User: "recall_user"}

// comparisonLines returns the columns of a difference, and those that say what it rests on. They are empty if there is no comparison.
func comparisonLines(comparison *analysis.Comparison) (difference, basis table.Line) {
	c := optional.Value(comparison)
	difference.Text("versus", c.Arms[1])
	difference.Fields(c, "equal_size")
	difference.Fields(c.Difference, "significant")
	difference.Number("difference", &c.Difference.Mean)
	difference.Pair("difference_low", "difference_high", c.Difference.Interval)

	column := recallColumns[c.Source]
	if c.AtRisk {
		column += "_at_risk"
	}
	basis.Text("difference_in", column)
	basis.Count("difference_sessions", c.Difference.N)
	return difference.EmptyIf(comparison == nil), basis.EmptyIf(comparison == nil)
}

func breakdownRecords(s *analysis.Summary) [][]string {
	var lines []table.Line
	for _, b := range s.Breakdowns {
		for _, g := range b.Groups {
			for _, cell := range g.Cells {
				var line table.Line
				line.Fields(b, "by", "source")
				line.Text("group", g.Name)
				line.Count("facts", g.Facts)
				line.Fields(cell, "arm", "recall", "recall_at_risk", "reduction_tokens")
				line.Fields(b, "at_summaries")
				lines = append(lines, line)
			}
		}
	}
	return table.Records(lines)
}
