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
	sections := append(p.firstScreen(), table.Section{Notes: []string{"--full shows every table. `jevbench explain FILE` lists what was lost in one log."}})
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
	return []table.Section{p.measured(), p.answer(), advice, p.choices(), p.costsAndRisks()}
}

func (p page) measured() table.Section {
	a := p.Answer
	where := prose.Plural(a.Sessions, "session")
	if p.Corpus.Synthetic == p.Corpus.Transcripts {
		where = prose.Plural(a.Sessions, "made-up session")
	}
	if a.Projects > 1 {
		where += " of " + prose.Plural(a.Projects, "project")
	}
	text := fmt.Sprintf("When an agent's context fills up, it is compacted. jevbench took %s from %s, and did each again in several ways.", prose.Plural(a.Cases, "real compaction"), where)
	if !a.AtCompactions {
		text = fmt.Sprintf("When an agent's context fills up, it is compacted. jevbench took %s, and compacted at %s in several ways.", where, prose.Plural(a.Cases, "moment"))
	}
	text += " Recall is the share of the file names, identifiers and lines that the agent used next which were still there, word for word."
	s := table.Section{Title: "What was measured", Notes: []string{text}}
	if n := p.Corpus.UnreadableFiles; n > 0 {
		s.Notes = append(s.Notes, "Left out: "+prose.Plural(n, "unreadable file")+".")
	}
	s.Notes = append(s.Notes, origin.ProvenanceNotes(p.Provenance, p.Models)...)
	for _, c := range a.Choices {
		if i := slices.IndexFunc(p.Rows, func(row analysis.Row) bool { return row.Key() == c.Key() }); p.Rows[i].Errors > 0 {
			s.Notes = append(s.Notes, p.failureNote(p.Rows[i]))
		}
	}
	return s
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
	outcome := [...]string{"yes", "no", "cannot tell"}
	rival := "a summary of its size"
	if !p.Answer.AtCompactions {
		outcome = [...]string{"better", "worse", "cannot tell"}
		rival = map[string]string{spec.DropAll: "deleting every old call", spec.Recency: "keeping the newest calls"}[c.Test.Labels[1].Strategy]
	}
	figures := fmt.Sprintf("Its recall is %s, against %s for %s: %s", table.Percent(c.Recall), table.Percent(&c.Test.Recall[1]), rival, c.Test.Lead())
	switch {
	case c.Wins():
		return fmt.Sprintf("%s: %s. %s.", subject, outcome[0], figures)
	case c.Test.Winner != nil:
		return fmt.Sprintf("%s: %s. %s.", subject, outcome[1], figures)
	}
	return fmt.Sprintf("%s: %s. %s; %s.", subject, outcome[2], figures, c.Test.Reason())
}

func prunerName(c *analysis.Choice) string {
	if c.Strategy == spec.Foresight {
		return "jevbench's own foresight"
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
