package report

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/strategy"
)

// runRecords has the rows of every panel or, if breakdowns were asked for, their cells.
func runRecords(s *bench.Summary) [][]string {
	if len(s.Breakdowns) > 0 {
		return breakdownRecords(s)
	}
	var lines [][]field
	add := func(scope string, rows []bench.Row) {
		for _, row := range rows {
			line := slices.Concat(rowFields(&row), comparisonFields(row.Versus), []field{
				{"scope", scope}, {"synthetic_transcripts", strconv.Itoa(s.Corpus.Synthetic)},
				{"malformed_lines", strconv.Itoa(s.Corpus.MalformedLines)}, {"unreadable_files", strconv.Itoa(s.Corpus.UnreadableFiles)},
			})
			for _, flag := range s.Flags {
				if line = append(line, field{name: flag.Name}); row.Risks != nil {
					line[len(line)-1].value = strconv.Itoa(row.Risks[flag.Name])
				}
			}
			lines = append(lines, append(line, scopeFields(&row)...))
		}
	}
	add("all", s.Rows)
	for _, panel := range s.Frontier {
		add("frontier", panel.Rows)
	}
	if s.AtSummaries != nil {
		add("at_summaries", s.AtSummaries.Rows)
	}
	return records(lines)
}

func breakdownRecords(s *bench.Summary) [][]string {
	var lines [][]field
	for _, b := range s.Breakdowns {
		for _, g := range b.Groups {
			for _, cell := range g.Cells {
				lines = append(lines, []field{
					{"by", string(b.By)}, {"source", string(b.Source)}, {"group", csvText(g.Name)}, {"facts", strconv.Itoa(g.Facts)},
					{"arm", csvText(cell.Arm)}, {"recall", csvNumber(cell.Recall)}, {"recall_at_risk", csvNumber(cell.RecallAtRisk)},
					{"reduction_tokens", csvNumber(cell.ReductionTokens)},
				})
			}
		}
	}
	return records(lines)
}

// scopeFields say what a row's other figures cover. They come last, so that the older columns keep their places.
func scopeFields(row *bench.Row) []field {
	figure, sessions := "", ""
	if c := row.Versus; c != nil {
		figure = recallColumns[c.Source]
		if c.AtRisk {
			figure += "_at_risk"
		}
		sessions = strconv.Itoa(c.Difference.N)
	}
	return []field{
		{"tokens_kept_all_cases", csvNumber(row.TokensKept)}, {bench.ChangedFloor, strconv.Itoa(row.ChangedFloor)},
		{"difference_in", figure}, {"difference_sessions", sessions},
	}
}

var recallColumns = map[recall.Source]string{recall.Hindsight: "recall", recall.Planted: "recall_planted", recall.User: "recall_user"}

func comparisonFields(c *bench.Comparison) []field {
	fields := []field{{name: "versus"}, {name: "equal_size"}, {name: "significant"}, {name: "difference"}}
	if c == nil {
		return append(fields, pairFields("difference_low", "difference_high", nil)...)
	}
	for i, value := range []string{
		csvText(c.Arms[1]), strconv.FormatBool(c.EqualSize), strconv.FormatBool(c.Difference.Significant), csvNumber(&c.Difference.Mean),
	} {
		fields[i].value = value
	}
	return append(fields, pairFields("difference_low", "difference_high", c.Difference.Interval)...)
}

func latencyFields(name string, p *bench.Percentiles) []field {
	var pair *[2]float64
	if p != nil {
		pair = &[2]float64{p.P50, p.P95}
	}
	return pairFields(name+"_p50_ms", name+"_p95_ms", pair)
}

func rowFields(row *bench.Row) []field {
	engine := orZero(row.Engine)
	return slices.Concat([]field{
		{"strategy", csvText(row.Strategy)}, {"spec", csvText(row.Spec)},
		{"asker", csvText(orZero(row.Asker))}, {"evidence", csvText(string(orZero(row.Evidence)))}, {"budget", csvNumber(row.Budget)},
		{"cases", strconv.Itoa(row.Cases)}, {"transcripts", strconv.Itoa(row.Transcripts)},
		{"errors", strconv.Itoa(row.Errors)}, {"fallbacks", strconv.Itoa(row.Outcomes[strategy.Fallback])},
		{"reduction_messages", csvNumber(row.ReductionMessages)}, {"reduction_chars", csvNumber(row.ReductionChars)},
		{"reduction_tokens", csvNumber(row.ReductionTokens)}, {"tokens_kept", csvNumber(tokensKept(row))},
		{"state_tokens", csvNumber(engine.StateTokens)}, {"requests", csvNumber(engine.Requests)},
		{"calls_kept", csvNumber(engine.Kept)}, {"calls_truncated", csvNumber(engine.Truncated)}, {"calls_dropped", csvNumber(engine.Dropped)},
		{"recall", csvNumber(row.Recall)}, {"recall_worst", csvNumber(row.RecallWorst)}, {"recall_carried", csvNumber(row.RecallCarried)},
		{"recall_at_risk", csvNumber(row.RecallAtRisk)}, {"recall_planted", csvNumber(row.RecallPlanted)},
		{"recall_user", csvNumber(row.RecallUser)}, {"removable_kept", csvNumber(row.RemovableKept)}, {"size_of", csvText(row.SizeOf)},
		{"not_triggered", strconv.Itoa(row.Outcomes[strategy.NotTriggered])}, {"infeasible", strconv.Itoa(row.Outcomes[strategy.Infeasible])},
	},
		pairFields("recall_low", "recall_high", row.RecallInterval),
		pairFields("recall_at_risk_low", "recall_at_risk_high", row.RecallAtRiskInterval),
		latencyFields("local", row.Latency.Local), latencyFields("asker", row.Latency.Asker),
		[]field{{"asker_time", row.Latency.AskerBasis}, {"recoverable", csvNumber(row.Recoverable)}},
	)
}
