package advise

import (
	"fmt"
	"io"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// Show writes the report.
func Show(w io.Writer, format table.Format, r *Report) error {
	return table.Write(w, format, r, (*Report).sections, (*Report).records)
}

func (r *Report) sections() []table.Section {
	scope := fmt.Sprintf("Of %s at the ends of turns, %s in %s are large enough to ask about. Answers: %s.",
		prose.Plural(r.Checkpoints, "checkpoint"), prose.Count(r.Judged), prose.Plural(r.Transcripts, "session"), r.Asker)
	scope += " A hint is safe if compacting there with " + r.Strategy + " would lose no needed fact."
	scope += " The window is " + prose.Count(r.Config.Window) + " tokens."
	if r.Outgrown > 0 {
		scope += " In " + prose.Plural(r.Outgrown, "transcript") + " the context outgrew it, and its largest size stands for the window."
	}
	if r.Failed > 0 {
		scope += " FAILED and left out: " + prose.Count(r.Failed) + "."
	}
	s := table.Section{
		Title:  "When to compact: means over the sessions in which a policy hints",
		Header: []string{"policy", "hints", "context\nfull", "facts lost\nat a hint", "safe [95% CI]", "safe ones\nfound", "safe, against always"},
		Labels: 1,
		Notes:  []string{"~ within noise. ? too few sessions. Only the first row has cooldowns; a floor is fixed, and does not slide."},
	}
	for _, p := range r.Policies {
		gain := ""
		if p.Gain != nil {
			gain = table.Difference(p.Gain)
		}
		s.AddRow(p.Name, prose.Count(p.Hints), table.Percent(p.Usage), table.Decimal(p.Lost),
			table.PercentWithInterval(p.Safe, p.SafeInterval), table.Percent(p.Found), gain)
	}
	return []table.Section{{Notes: append([]string{scope}, r.Corpus.Notes(true)...)}, s}
}

func (r *Report) records() [][]string {
	return table.Records(list.Map(r.Policies, func(p Policy) (line table.Line) {
		line.Text("policy", p.Name)
		line.Fields(*r, "asker", "evidence")
		line.Fields(p, "hints", "usage", "facts_lost", "safe", "safe_found")
		return line
	}))
}
