// Package analysis turns the records of a run into figures, comparisons and a verdict. [Summarise] does all of it.
package analysis

import (
	"slices"

	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
)

// A Summary is every figure that a report shows.
type Summary struct {
	Version string `json:"jevbench_version"`
	Method  int    `json:"method_version"`
	Seed    uint64 `json:"seed"`
	// Command makes the run again, unless it is empty.
	Command string `json:"command"`
	// ExplainCommand lists the facts that one strategy lost on one transcript, unless it is empty.
	ExplainCommand string `json:"explain_command"`
	// Answer and Advice are the first screen. They are nil unless the run has the default strategies.
	Answer *Answer `json:"answer"`
	Advice *Advice `json:"advice"`
	// Verdict puts Primary into words. Both are nil if there is nothing to compare.
	Verdict *string       `json:"verdict"`
	Primary *Primary      `json:"primary"`
	Corpus  CorpusFigures `json:"corpus"`
	// Provenance and Models are those of the manifest, without the usage of each request.
	Provenance []record.Provenance `json:"provenance"`
	Models     []record.ModelUse   `json:"models"`
	// Rows has each arm on every case that it could be tried on. Those as shipped
	// are compared with the first of them. A rule that takes the size of another arm is only in Leaderboard.
	Rows []Row `json:"rows"`
	// Frontier has a panel for each budget.
	Frontier []*Panel `json:"frontier"`
	// AtSummaries is nil if no case has a summary, and Costs if none is a real compaction.
	AtSummaries *AtSummaries `json:"at_summaries"`
	Costs       *Costs       `json:"compactions"`
	// Observed is nil if no case is a real compaction, and Refetched if no log has all that the host kept.
	Observed  *Observed  `json:"observed"`
	Refetched *Refetched `json:"refetched"`
	// Leaderboard is nil unless a free rule was run with tokens=each.
	Leaderboard *Leaderboard `json:"leaderboard,omitzero"`
	// SummariesMissing is set if the host's summaries were asked for, and it compacted, but its logs show none.
	SummariesMissing bool            `json:"summaries_missing,omitzero"`
	Estimator        accuracy.Report `json:"estimator"`
	Flags            []*risk.Flag    `json:"flags"`
	// Details are those that were asked for, and Breakdowns their figures.
	Details    []Detail    `json:"details"`
	Breakdowns []Breakdown `json:"breakdowns"`
}

// Summarise derives the figures of a run.
func Summarise(run *record.Run, details ...Detail) *Summary {
	m := &run.Manifest
	all := figure.All(run)
	s := &Summary{
		Version:     m.Version,
		Method:      m.Method,
		Seed:        m.Config.Seed,
		Command:     commandOf(m),
		Corpus:      corpusFigures(all),
		Provenance:  m.BriefProvenance(),
		Models:      m.Models,
		Rows:        mainRows(all),
		Frontier:    frontierOf(all),
		AtSummaries: atSummariesOf(all),
		Leaderboard: leaderboardOf(all),
		Costs:       costsOf(run),
		Observed:    observedOf(all),
		Refetched:   refetchedOf(all),
		Estimator:   accuracy.Of(run),
		Flags:       risk.FlagsOf(m.Method),
		Details:     details,
	}
	s.SummariesMissing = s.Costs != nil && slices.ContainsFunc(m.Arms, func(arm record.Label) bool {
		return arm.Strategy == spec.HostSummary && all.TriedBy(arm).Len() == 0
	})
	s.Answer = answerOf(all)
	s.Advice = adviceOf(s)
	s.Primary = s.primary(all)
	if s.Primary != nil {
		s.Primary.WithoutJev = slices.ContainsFunc(s.Primary.Labels[:], s.LacksJev)
		s.Verdict = new(s.Primary.sentences(s))
	}
	s.ExplainCommand = s.explainCommand(run)
	for _, by := range details {
		s.Breakdowns = append(s.Breakdowns, breakdownsOf(all, by, s.Rows)...)
	}
	return s
}

// LacksJev reports whether an arm depends on answers, and they were not Jev's.
func (s *Summary) LacksJev(arm record.Label) bool {
	return arm.Asker != nil && !slices.ContainsFunc(s.Provenance, func(p record.Provenance) bool { return p.Asker == *arm.Asker && p.IsJev })
}

func mainRows(all figure.View) []Row {
	arms := list.Filter(all.Run.Manifest.Arms, func(arm record.Label) bool { return !arm.IsMatched() })
	rows := list.Filter(rowsOf(all, arms), func(row Row) bool { return len(row.Outcomes) > 0 })
	var baseline *Row
	for i := range rows {
		switch row := &rows[i]; {
		case row.Budget != nil || summarises(row.Label) || row.Cases == 0:
		case baseline == nil:
			baseline = row
		default:
			row.Versus = compare(all, row.Label, baseline.Label, false)
		}
	}
	return rows
}
