package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func (p page) verdict() table.Section {
	primary := p.Primary
	if primary == nil {
		return table.Section{}
	}
	// A key may go on with a long command, or with its asker.
	subject, _, _ := strings.Cut(primary.Arms[0], " ")
	note := fmt.Sprintf("Worst session for %s: %s (%s).", subject, primary.Worst, prose.SignedPoints(primary.WorstDifference))
	if primary.Projects > 0 {
		note += " The verdict spans " + prose.Plural(primary.Projects, "project") + "."
	}
	note += ` Exact matching misses paraphrase, which understates a summary, and cannot see a user's "never touch X"`
	if c := primary.Constraints; c != nil {
		note += fmt.Sprintf("; of planted constraints the two keep %s and %s", table.Percent(&c[0]), table.Percent(&c[1]))
	}
	notes := []string{"Verdict: " + *p.Verdict, note + "."}
	if p.Costs == nil && p.AtSummaries == nil {
		notes = append(notes, "No case has a summary. Boundary cases of sessions that were compacted have one, or use --strategy summary:model=NAME.")
	}
	return table.Section{Notes: notes}
}

// overview says what was measured, and all that could not be. It leaves out what the verdict has said.
func (p page) overview() table.Section {
	notes := []string{corpusNote(&p.Corpus)}
	if p.Method < record.MethodVersion {
		notes = append(notes, fmt.Sprintf("This run used version %d of jevbench's method, and a new one would use version %d, so its figures may differ.",
			p.Method, record.MethodVersion))
	}
	for _, row := range p.Rows {
		if failure := p.failureNote(row); row.Errors > 0 && !slices.Contains(notes, failure) {
			notes = append(notes, failure)
		}
	}
	notes = append(notes, p.oversizedNotes(p.Rows)...)
	if p.Answer == nil {
		notes = append(notes, p.observedNotes()...)
	}
	if p.SummariesMissing {
		notes = append(notes, "The host compacted, but its logs have no readable summary to compare with; Codex encrypts its own. "+
			"--by compaction shows sizes and times.")
	}
	if p.Corpus.Synthetic > 0 && p.Primary == nil {
		notes = append(notes, origin.SyntheticNote)
	}
	if slices.ContainsFunc(p.Rows, func(row analysis.Row) bool {
		return row.Strategy == spec.Foresight || row.Strategy == spec.SummaryForesight
	}) {
		notes = append(notes, foresightNote(p.Corpus.TrainedOn))
	}
	notes = append(notes, origin.ProvenanceNotes(p.Provenance, p.Models)...)
	lacksJev := slices.ContainsFunc(p.Rows, func(row analysis.Row) bool { return p.LacksJev(row.Label) })
	if lacksJev && len(p.Provenance) == 0 && !optional.Value(p.Primary).WithoutJev {
		notes = append(notes, "Jev was not asked: stub, simulated and oracle answers are no evidence about it.")
	}
	return table.Section{Notes: append(notes, p.names.Notes()...)}
}

func corpusNote(c *analysis.CorpusFigures) string {
	what := prose.Plural(c.Transcripts, "transcript")
	switch {
	case c.Synthetic == c.Transcripts:
		what = prose.Plural(c.Transcripts, "synthetic transcript")
	case c.Synthetic > 0:
		what += fmt.Sprintf(" (%d synthetic)", c.Synthetic)
	}
	if c.Sessions < c.Transcripts {
		what += " of " + prose.Plural(c.Sessions, "session")
	}
	if c.Projects > 0 {
		what += " from " + prose.Plural(c.Projects, "project")
	}
	var kinds []string
	for _, kind := range corpus.CaseKinds {
		if c.Kinds[kind] > 0 {
			kinds = append(kinds, fmt.Sprintf("%s %s", prose.Count(c.Kinds[kind]), kind))
		}
	}
	note := fmt.Sprintf("Corpus: %s; %s (%s). A past averages %s o200k tokens, of which %s is floor: prose and pinned calls.",
		what, prose.Plural(c.Cases, "case"), strings.Join(kinds, ", "), table.Rounded(c.PastTokens), table.Percent(c.FloorShare))
	if leftOut := origin.LeftOut(c.Intake); leftOut != "" {
		note += " " + leftOut
	}
	return note
}

func foresightNote(trainedOn int) string {
	const note = "foresight was trained on the same kind of label that scores it"
	if trainedOn == 0 {
		return note + "."
	}
	return fmt.Sprintf("%s, and on %s of these transcripts, so its figures here are flattered; --by transcript marks them.", note, prose.Count(trainedOn))
}

func (p page) failureNote(row analysis.Row) string {
	var causes []string
	tried := 0
	for _, outcome := range slices.Sorted(maps.Keys(row.Outcomes)) {
		tried += row.Outcomes[outcome]
		if outcome.IsError() {
			causes = append(causes, prose.Count(row.Outcomes[outcome])+" "+strings.ReplaceAll(string(outcome), "_", " "))
		}
	}
	return fmt.Sprintf("FAILED: %s on %s of %s (%s). Its figures cover only the rest.",
		p.names.Family(row.Label), prose.Count(row.Errors), prose.Plural(tried, "case"), strings.Join(causes, ", "))
}

// oversizedNotes has a sentence for each strategy that makes requests too large for Jev. Where Jev was asked, its refusals are failures.
func (p page) oversizedNotes(rows []analysis.Row) (notes []string) {
	var told []string
	for _, row := range rows {
		name := p.names.Family(row.Label)
		n := int(optional.Value(row.OversizedRequests))
		if n == 0 || !p.LacksJev(row.Label) || slices.Contains(told, name) {
			continue
		}
		told = append(told, name)
		notes = append(notes, fmt.Sprintf("By an estimate of its tokenizer, Jev would refuse %s of %s as too large; here all were answered.",
			prose.Plural(n, "request"), name))
	}
	return notes
}
