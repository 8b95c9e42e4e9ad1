package bench

import (
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
)

// A Summary is every figure that a report shows.
type Summary struct {
	Version string `json:"jevbench_version"`
	Method  int    `json:"method_version"`
	Seed    uint64 `json:"seed"`
	// Command makes the run again, unless it is empty.
	Command string `json:"command"`
	// Verdict puts Primary into words. Both are nil until there is a comparison.
	Verdict *string       `json:"verdict"`
	Primary *Primary      `json:"primary"`
	Corpus  CorpusFigures `json:"corpus"`
	// Provenance and Models are those of the manifest, without the usage of each request.
	Provenance []Provenance `json:"provenance"`
	Models     []ModelUse   `json:"models"`
	// Rows has each arm on every case that it could be tried on. Those as shipped
	// are compared with the first of them.
	Rows []Row `json:"rows"`
	// Frontier has a panel for each budget.
	Frontier []*Panel `json:"frontier"`
	// AtSummaries is nil if no case has a summary, and Costs if none is a real compaction.
	AtSummaries *AtSummaries `json:"at_summaries"`
	Costs       *Costs       `json:"compactions"`
	// SummariesMissing is set if the host's summaries were asked for, and it compacted, but its logs show none.
	SummariesMissing bool         `json:"summaries_missing,omitzero"`
	Estimator        Accuracy     `json:"estimator"`
	Flags            []*risk.Flag `json:"flags"`
	// Details are those that were asked for, and Breakdowns their figures.
	Details    []Detail    `json:"details"`
	Breakdowns []Breakdown `json:"breakdowns"`
}

// CorpusFigures describe the cases, before any strategy.
type CorpusFigures struct {
	Intake
	Hash string `json:"hash"`
	// Sessions is less than Transcripts where some belong together, as a subagent's does with its parent's.
	Sessions int `json:"sessions"`
	// Synthetic counts the transcripts that were generated. Projects counts distinct working directories.
	Synthetic int `json:"synthetic_transcripts"`
	// TrainedOn counts those that a strategy has learned from.
	TrainedOn int                     `json:"trained_on_transcripts"`
	Projects  int                     `json:"projects"`
	Kinds     map[corpus.CaseKind]int `json:"cases_by_kind"`
	Scope
}

// A Scope describes some cases.
type Scope struct {
	// PastTokens is the size of a past, and FloorShare the part of it that no pruning of calls can remove.
	PastTokens *float64   `json:"past_tokens"`
	FloorShare *float64   `json:"floor_share"`
	Facts      FactCounts `json:"facts"`
}

// FactCounts count the questions of some quizzes. AtRisk and Refetched are among Needed.
type FactCounts struct {
	Needed    int `json:"needed"`
	AtRisk    int `json:"at_risk"`
	Refetched int `json:"refetched"`
	Planted   int `json:"planted"`
	User      int `json:"user"`
	// Cases and Transcripts count those that have needed facts; the transcripts of one session count as one.
	Cases       int `json:"cases"`
	Transcripts int `json:"transcripts"`
}

// Summarise derives the figures of a run.
func Summarise(run *Run, details ...Detail) *Summary {
	m, all := &run.Manifest, run.view()
	s := &Summary{
		Version: m.Version, Method: m.Method, Seed: m.Config.Seed, Corpus: corpusFigures(run, all), Frontier: all.frontier(m.Arms),
		AtSummaries: all.atSummaries(m.Arms), Costs: costsOf(run), Estimator: AccuracyOf(run), Flags: risk.FlagsOf(m.Method), Details: details,
	}
	s.Provenance, s.Models = m.briefProvenance(), m.Models
	if !m.OwnArms {
		s.Command = m.Config.command()
	}
	s.SummariesMissing = s.Costs != nil && slices.ContainsFunc(m.Arms, func(l Label) bool { return l.Strategy == hostSummary && len(all.triedBy(l.Key())) == 0 })
	baseline := ""
	for _, row := range all.rows(m.Arms) {
		label := row.Label
		if label.Budget == nil && label.Role != Summarising && row.Cases > 0 {
			if baseline == "" {
				baseline = label.Key()
			} else {
				row.Versus = all.compare(label.Key(), baseline, false)
			}
		}
		if len(row.Outcomes) > 0 {
			s.Rows = append(s.Rows, row)
		}
	}
	if s.Primary = s.primary(run, all); s.Primary != nil {
		s.Verdict = new(s.Primary.sentences(s))
	}
	for _, by := range details {
		s.Breakdowns = append(s.Breakdowns, run.breakdowns(all, by, s.Rows)...)
	}
	return s
}

// HasOutput reports whether any arm had an output for any case.
func (s *Summary) HasOutput() bool {
	return slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Cases > 0 })
}

func corpusFigures(run *Run, all view) CorpusFigures {
	m := &run.Manifest
	figures := CorpusFigures{
		Intake: m.Intake, Hash: m.CorpusHash, Sessions: len(all), Synthetic: run.origin().Synthetic, Projects: countProjects(all, run.byID()), Kinds: map[corpus.CaseKind]int{}, Scope: all.scope(),
	}
	for _, t := range run.Transcripts {
		if t.TrainedOn {
			figures.TrainedOn++
		}
		for _, c := range t.Cases {
			figures.Kinds[c.Kind]++
		}
	}
	return figures
}

func (v view) scope() Scope {
	quizzed, cases := v.asking(needed), v.scores("")
	facts := FactCounts{
		Needed: v.countFacts(needed), AtRisk: v.countFacts(needed.atRisk()), Planted: v.countFacts(from(recall.Planted)),
		User: v.countFacts(from(recall.User)), Cases: size(quizzed), Transcripts: len(quizzed),
	}
	facts.Refetched = facts.Needed - v.countFacts(needed.carried())
	return Scope{
		PastTokens: cases.mean(func(e entry) (int, int) { return e.Past.Tokens, 1 }),
		FloorShare: cases.mean(func(e entry) (int, int) { return e.Floor.Tokens, e.Past.Tokens }),
		Facts:      facts,
	}
}
