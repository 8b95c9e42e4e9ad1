package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/accuracy"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/table"
)

func (p page) costsAndRisks() table.Section {
	s := table.Section{Title: "Costs and risks", Notes: p.observedNotes()}
	if plugin := p.Answer.Choice(analysis.Plugin); plugin != nil && len(plugin.SeriousShares) > 0 {
		s.Notes = append(s.Notes, "The plugin's main risks: "+p.mainRisks(plugin)+".")
	}
	if rows := p.Answer.Estimator; len(rows) > 0 {
		means := list.Map(rows, func(row accuracy.Row) float64 { return row.Heuristic.Mean })
		worst := slices.Min(list.Map(rows, func(row accuracy.Row) float64 { return row.Heuristic.WorstUndercount }))
		s.Notes = append(s.Notes, fmt.Sprintf("The plugin sizes its requests by an estimate of tokens. Its mean error is from %s%% to %s%%, by kind of text, "+
			"where + is too high. For single texts it is up to %s too low, which can make a request too large.",
			prose.Signed(slices.Min(means)), prose.Signed(slices.Max(means)), table.Percent(new(-worst))))
	}
	rows := list.Map(p.Answer.Choices, func(c analysis.Choice) analysis.Row { return c.Row })
	if len(rows) == 0 {
		rows = p.Rows // Requests are counted even where there is no fact to test.
	}
	s.Notes = append(s.Notes, p.oversizedNotes(rows)...)
	if len(s.Notes) == 0 {
		return table.Section{}
	}
	return s
}

// mainRisks describes the commonest serious flags of a choice.
func (p page) mainRisks(c *analysis.Choice) string {
	const most = 2
	flags := list.Filter(p.Flags, func(flag *risk.Flag) bool { return c.SeriousShares[flag.Name] > 0 })
	slices.SortStableFunc(flags, func(a, b *risk.Flag) int { return cmp.Compare(c.SeriousShares[b.Name], c.SeriousShares[a.Name]) })
	return strings.Join(list.Map(flags[:min(len(flags), most)], func(flag *risk.Flag) string {
		return fmt.Sprintf("in %s%% of outputs, %s", prose.Points(c.SeriousShares[flag.Name]), strings.Replace(flag.Meaning, "narration", "what the agent said", 1))
	}), "; ")
}

// observedNotes say what the real compactions cost, by the logs alone.
func (p page) observedNotes() []string {
	o := p.Observed
	if o == nil {
		return nil
	}
	text := strings.TrimSpace(strings.Join([]string{waitSentence(o), rereadSentence(o), hookSentence(o)}, " "))
	if text == "" {
		return nil
	}
	return []string{text}
}

func waitSentence(o *analysis.Observed) string {
	if o.WaitSeconds == nil {
		return ""
	}
	wait := table.Milliseconds(1000 * *o.WaitSeconds)
	if o.TimedCompactions == 1 {
		return "The one compaction that these logs timed made you wait " + wait + "."
	}
	total := table.Milliseconds(1000 * *o.TotalWaitSeconds)
	if minutes := int(math.Round(*o.TotalWaitSeconds / 60)); minutes > 1 {
		total = prose.Plural(minutes, "minute")
	}
	return fmt.Sprintf("The %s compactions that these logs timed made you wait %s each (the median), and %s in all.", prose.Count(o.TimedCompactions), wait, total)
}

func rereadSentence(o *analysis.Observed) string {
	d := o.RereadDifference
	if d == nil {
		return ""
	}
	text := fmt.Sprintf("Just after a compaction, the agent re-read %s tokens of files that it had seen already, against %s just before (up to 20 calls on each side)",
		table.Rounded(o.RereadAfter), table.Rounded(o.RereadBefore))
	switch {
	case d.N < stats.MinPairs:
		text += "; that is from only " + prose.Plural(d.N, "session")
	case !d.Significant:
		text += "; that difference is within noise"
	}
	return text + "."
}

// hookSentence sets the rereading with jevbench's hook against that without it, if the logs have both.
func hookSentence(o *analysis.Observed) string {
	on, off := o.WithHook, o.WithoutHook
	if on == nil || off == nil || on.RereadAfter == nil || off.RereadAfter == nil {
		return ""
	}
	doubt := "the two may hold different work"
	if min(on.RereadDifference.N, off.RereadDifference.N) < stats.MinPairs {
		doubt = "that is too few to compare"
	}
	return fmt.Sprintf("With the hook on it re-read %s (%s), and with it off %s (%s); %s.",
		table.Rounded(on.RereadAfter), prose.Plural(on.RereadDifference.N, "session"),
		table.Rounded(off.RereadAfter), prose.Plural(off.RereadDifference.N, "session"), doubt)
}
