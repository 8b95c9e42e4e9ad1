package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/jev"
)

// Brief shows only the first screen of a run: what was measured, the answer, the advice, and the choices. If the run has no
// such answer, as when it names its own strategies, it shows all that [Run] does. So it does in HTML, CSV and JSON.
func Brief(w io.Writer, format Format, summary *analysis.Summary) error {
	if summary.Answer == nil || format == HTML {
		return Run(w, format, summary)
	}
	p := newPage(summary)
	sections := append(p.firstScreen(), table.Section{Notes: []string{"--full shows every table. To list what was lost in one log: jevbench explain FILE"}})
	return table.Write(w, format, summary, func(*analysis.Summary) []table.Section { return sections }, records)
}

func (p page) firstScreen() []table.Section {
	if p.Answer == nil {
		return nil
	}
	advice := table.Section{Title: "Advice", Notes: []string{p.Advice.Text}}
	if p.Advice.Command != "" {
		advice.Code = []string{p.Advice.Command}
	}
	if len(p.Answer.Choices) == 0 {
		return []table.Section{p.measured(), advice, p.costsAndRisks()}
	}
	return []table.Section{p.measured(), p.answer(), advice, p.choices(), p.costsAndRisks()}
}

func (p page) measured() table.Section {
	s := table.Section{Title: "What was measured", Notes: []string{"When an agent's context fills up, it is compacted. " + p.casesInWords()}}
	s.Notes = append(s.Notes, p.leftOutNotes()...)
	s.Notes = append(s.Notes, origin.ProvenanceNotes(p.Provenance, p.Models)...)
	for _, c := range p.Answer.Choices {
		if i := slices.IndexFunc(p.Rows, func(row analysis.Row) bool { return row.Key() == c.Key() }); p.Rows[i].Errors > 0 {
			s.Notes = append(s.Notes, p.failureNote(p.Rows[i]))
		}
	}
	return s
}

func (p page) casesInWords() string {
	a := p.Answer
	if a.Cases == 0 {
		return "jevbench read " + prose.Plural(p.Corpus.Transcripts, "log") + ", and found nothing to test. A test takes a long session, " +
			"in which the agent goes on to use a file name, an identifier or a line from earlier."
	}
	where := prose.Plural(a.Sessions, "session")
	if p.Corpus.Synthetic == p.Corpus.Transcripts {
		where = prose.Plural(a.Sessions, "made-up session")
	}
	if a.Projects > 1 {
		where += " of " + prose.Plural(a.Projects, "project")
	}
	text := fmt.Sprintf("jevbench took %s from %s, and did each again in several ways.", prose.Plural(a.Cases, "real compaction"), where)
	if !a.AtCompactions {
		text = fmt.Sprintf("jevbench took %s, and compacted at %s in several ways.", where, prose.Plural(a.Cases, "moment"))
	}
	return text + " Recall is the share of the file names, identifiers and lines that the agent used next which were still there, word for word."
}

func (p page) leftOutNotes() []string {
	var counts prose.Counts
	counts.Add(p.Corpus.MalformedLines, "malformed line")
	counts.Add(p.Corpus.UnreadableFiles, "unreadable file")
	if a := p.Answer; a.AtCompactions && p.Observed.Compactions > a.Cases {
		untested := prose.Plural(p.Observed.Compactions-a.Cases, "compaction")
		counts = append(counts, untested+" that could not be tested, as when the summary is encrypted or little work follows")
	}
	if len(counts) == 0 {
		return nil
	}
	return []string{"Left out: " + counts.String() + "."}
}

func (p page) answer() table.Section {
	a := p.Answer
	s := table.Section{Title: "Does pruning, which keeps some old text word for word, beat a summary of the same size?"}
	switch {
	case a.AtCompactions:
		s.Notes = []string{"To match a size, your agent's own summary is filled up with its newest tool calls."}
	case p.SummariesMissing:
		s.Notes = []string{"These logs cannot say, as their summaries cannot be read; Codex encrypts its own. Against simple rules of the same size:"}
	default:
		s.Notes = []string{"These logs cannot say, as none has a summary. Against simple rules of the same size:"}
	}
	for _, kind := range []analysis.ChoiceKind{analysis.Plugin, analysis.BestPruner} {
		if c := a.Choice(kind); c != nil && c.Test != nil {
			s.Notes = append(s.Notes, p.result(c))
		}
	}
	if plugin := a.Choice(analysis.Plugin); plugin != nil {
		s.Notes = append(s.Notes, p.pluginNote(plugin))
	}
	return s
}

// result says how a choice did against its rival, with the figures that the table has.
func (p page) result(c *analysis.Choice) string {
	subject := "The fast-jev plugin as shipped"
	if c.Kind == analysis.BestPruner {
		subject = "The best pruner, " + prunerName(c)
	}
	won, lost := "yes", "no"
	rival := c.Test.SummaryInWords()
	if !p.Answer.AtCompactions {
		won, lost = "better", "worse"
		rival = map[string]string{spec.DropAll: "deleting every old call", spec.Recency: "keeping the newest calls"}[c.Test.Labels[1].Strategy]
	}
	outcome := "cannot tell"
	if c.Wins() {
		outcome = won
	} else if c.Test.Winner != nil {
		outcome = lost
	}
	return fmt.Sprintf("%s: %s. %s", subject, outcome, c.Test.Figures(rival))
}

func prunerName(c *analysis.Choice) string {
	if c.Strategy == spec.Foresight {
		return "jevbench's own foresight, which no agent can prune with yet"
	}
	return "fast-jev with a budget"
}

// pluginNote says what the plugin is, and where its answers came from.
func (p page) pluginNote(plugin *analysis.Choice) string {
	const what = "The plugin asks a model, Jev, which old tool calls to delete, and keeps all that was said. "
	deleted := "no"
	if plugin.Engine != nil {
		deleted = table.Percent(plugin.Engine.Dropped) + " of the"
	}
	switch evidence := optional.Value(plugin.Evidence); {
	case evidence == jev.Simulated:
		return what + "Here Jev was not asked, and its answers were simulated. At its default the plugin then deletes " + deleted +
			" old calls; in published replays with real Jev it also deleted nearly all."
	case p.LacksJev(plugin.Label):
		return what + "Here Jev was not asked, so these answers (" + p.names.Answers(plugin.Label) + ") say nothing about it."
	}
	return what + "With Jev's own answers (" + p.names.Answers(plugin.Label) + ") it deleted " + deleted + " old calls."
}
