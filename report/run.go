package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/strategy"
)

// Run shows the summary of a run.
func Run(w io.Writer, format Format, summary *bench.Summary) error {
	return write(w, format, summary, func(s *bench.Summary) []section {
		made := reproduction(format, s.Command, fmt.Sprintf("Made by jevbench %s, on the corpus with the hash %s.", s.Version, s.Corpus.Hash))
		return slices.DeleteFunc(append(runSections(s), made), section.isEmpty)
	}, runRecords)
}

func runSections(s *bench.Summary) []section {
	var l legend
	for i := range s.Rows {
		l.add(&s.Rows[i].Label)
	}
	return slices.Concat(
		[]section{verdictSection(s), overview(s, l), summarySection(s.AtSummaries, l).with(summaryCharts(s.AtSummaries, l))},
		[]section{frontierSection(s, l).with(frontierCharts(s, l))},
		[]section{recallSection(s, l)}, readerSections(s, l),
		[]section{reductionSection(s, l), latencySection(s, l), accuracySection(&s.Estimator), usageSection(&s.Estimator)},
		riskSections(s, l), detailSections(s, l),
	)
}

func verdictSection(s *bench.Summary) section {
	p := s.Primary
	if p == nil {
		return section{}
	}
	note := fmt.Sprintf("Worst session for %s: %s (%s).", strings.Fields(p.Arms[0])[0], p.Worst, prose.SignedPoints(p.WorstDifference))
	if p.Projects > 0 {
		note += " The verdict spans " + plural(p.Projects, "project") + "."
	}
	note += ` Exact matching misses paraphrase, which understates a summary, and cannot see a user's "never touch X"`
	if c := p.Constraints; c != nil {
		note += fmt.Sprintf("; of planted constraints the two keep %s and %s", percent(&c[0]), percent(&c[1]))
	}
	notes := []string{"Verdict: " + *s.Verdict, note + "."}
	if s.Costs == nil && s.AtSummaries == nil {
		notes = append(notes, "No case has a summary. Boundary cases of sessions that were compacted have one, or use --strategy summary:model=NAME.")
	}
	return section{notes: notes}
}

// overview says what was measured, and all that could not be.
func overview(s *bench.Summary, l legend) section {
	c := &s.Corpus
	what := plural(c.Transcripts, "transcript")
	switch {
	case c.Synthetic == c.Transcripts:
		what = plural(c.Transcripts, "synthetic transcript")
	case c.Synthetic > 0:
		what += fmt.Sprintf(" (%d synthetic)", c.Synthetic)
	}
	if c.Sessions < c.Transcripts {
		what += " of " + plural(c.Sessions, "session")
	}
	if c.Projects > 0 {
		what += " from " + plural(c.Projects, "project")
	}
	var kinds []string
	for _, kind := range corpus.CaseKinds {
		if c.Kinds[kind] > 0 {
			kinds = append(kinds, fmt.Sprintf("%s %s", count(c.Kinds[kind]), kind))
		}
	}
	notes := []string{fmt.Sprintf("Corpus: %s; %s (%s). A past averages %s o200k tokens, of which %s is floor: prose and pinned calls.",
		what, plural(c.Cases, "case"), strings.Join(kinds, ", "), rounded(c.PastTokens), percent(c.FloorShare))}
	if lost := leftOut(&c.Intake); lost != "" {
		notes[0] += " Left out: " + lost + "."
	}
	if s.Method < bench.MethodVersion {
		notes = append(notes, fmt.Sprintf("This run used version %d of jevbench's method, and a new one would use version %d, so its figures may differ.", s.Method, bench.MethodVersion))
	}
	for _, row := range s.Rows {
		if row.Errors > 0 {
			if failure := failures(&row, l); !slices.Contains(notes, failure) {
				notes = append(notes, failure)
			}
		}
	}
	if s.SummariesMissing {
		notes = append(notes, "The host compacted, but its logs have no readable summary to compare with; Codex encrypts its own. --by compaction shows sizes and times.")
	}
	// A verdict has said what applies to it.
	said := orZero(s.Verdict)
	if c.Synthetic > 0 && !strings.Contains(said, "synthetic") {
		notes = append(notes, "Synthetic transcripts test the mechanics; they do not show what real sessions lose.")
	}
	if slices.ContainsFunc(s.Rows, func(row bench.Row) bool { return row.Strategy == bench.Foresight }) {
		notes = append(notes, foresightNote(c.TrainedOn))
	}
	notes = append(notes, provenanceNotes(s.Provenance, s.Models)...)
	notJev := func(row bench.Row) bool { return row.Asker != nil && !s.IsJev(*row.Asker) }
	if len(s.Provenance) == 0 && !strings.Contains(said, "Jev was not asked") && slices.ContainsFunc(s.Rows, notJev) {
		notes = append(notes, "Jev was not asked: stub, simulated and oracle answers are no evidence about it.")
	}
	return section{notes: append(notes, l.notes()...)}
}

func foresightNote(trainedOn int) string {
	const note = "foresight was trained on the same kind of label that scores it"
	if trainedOn == 0 {
		return note + "."
	}
	return fmt.Sprintf("%s, and on %s of these transcripts, so its figures here are flattered; --by transcript marks them.", note, count(trainedOn))
}

func failures(row *bench.Row, l legend) string {
	var causes []string
	for _, outcome := range slices.Sorted(maps.Keys(row.Outcomes)) {
		if outcome.IsError() {
			causes = append(causes, count(row.Outcomes[outcome])+" "+strings.ReplaceAll(string(outcome), "_", " "))
		}
	}
	return fmt.Sprintf("FAILED: %s on %s of %s (%s). Its figures cover only the rest.",
		l.family(&row.Label), count(row.Errors), plural(row.Errors+row.Cases+row.Outcomes[strategy.Infeasible], "case"), strings.Join(causes, ", "))
}
