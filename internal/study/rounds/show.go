package rounds

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/record"
)

// Show writes the report. CSV has a line for each round of each replay.
func Show(w io.Writer, format table.Format, r *Report) error {
	return table.Write(w, format, r, func(r *Report) []table.Section {
		sections := append(r.opening(), r.scope())
		for _, arm := range r.Arms {
			sections = append(sections, arm.roundsSection(), arm.costSection(r.Sessions, r.Config.Fallback != ""))
		}
		return append(sections, table.Reproduction(format, r.Config.Command))
	}, (*Report).records)
}

func (r *Report) scope() table.Section {
	c := &r.Config
	trigger := "from " + spec.Percent(c.Trigger) + " full"
	if c.ByAdviser {
		trigger = "when the adviser hints"
	}
	replayed := prose.Plural(r.Sessions, "session")
	if r.Corpus.Transcripts != r.Sessions {
		replayed += " in " + prose.Plural(r.Corpus.Transcripts, "transcript")
	}
	notes := []string{fmt.Sprintf("Replayed: %s, through a window of %s o200k tokens, %s of them a fixed prefix. "+
		"A turn ends in a compaction %s; a full window forces one. "+
		"The agent's future is held fixed: with another context it might have done something else.",
		replayed, prose.Count(c.Window), prose.Count(c.Prefix), trigger)}
	prices := fmt.Sprintf("A million tokens cost $%g to read from the cache and $%g to write to it", c.Prices.Read, c.Prices.Write)
	if c.Prices.Source != "" {
		prices += " (" + c.Prices.Source + ")"
	}
	notes = append(notes, prices+".")
	asks := c.ByAdviser || slices.ContainsFunc(r.Arms, func(arm Arm) bool { return arm.Asker != nil })
	return table.Section{Notes: append(notes, r.Corpus.Notes(asks)...)}
}

func (a Arm) roundsSection() table.Section {
	if len(a.ByRound) == 0 {
		return table.Section{}
	}
	s := table.Section{
		Title: a.Name() + ": each round, as a mean over the sessions that reach it",
		Header: []string{
			"round", "sessions", "refused", "tokens\nbefore", "freed", "ceiling",
			"floor:\nuser", "\nassistant", "\nhost", "recall\n(sessions)", "drawer", "high\nflags", "Jev\nreqs",
		},
		Notes: []string{"refused: too little went, or it failed. ceiling: the most that deleting calls could free. " +
			"Recall counts what any round so far has lost."},
	}
	chart := table.Chart{Title: "Decay over rounds", XLabel: "round", Y: table.ShareAxis}
	// The table has the first three rounds, the last, and about a dozen at even steps.
	step := (len(a.ByRound) + 11) / 12
	// The chart leaves out late rounds with few sessions, since it has no place for their counts.
	leastCharted := min(stats.MinPairs, a.ByRound[0].Sessions)
	for i, m := range a.ByRound {
		round := i + 1
		if m.Sessions >= leastCharted {
			chart.Add("share freed", new(float64(round)), new(max(*m.Freed, 0)), nil)
			chart.Add("recall", new(float64(round)), m.Recall, nil)
		}
		if round <= 3 || round%step == 0 || round == len(a.ByRound) {
			s.AddRow(prose.Count(round), sessionCount(m.Sessions), prose.Count(m.Refused), table.Rounded(m.Before),
				table.Percent(m.Freed), table.Percent(m.Ceiling),
				table.Rounded(m.FloorUser), table.Rounded(m.FloorAssistant), table.Rounded(m.FloorHost),
				recallCell(m.Recall, m.RecallSessions), table.Percent(m.Recoverable), table.Rounded(m.HighFlags), table.Decimal(m.Requests))
		}
	}
	if a.ByRound[len(a.ByRound)-1].Sessions < stats.MinPairs {
		s.Notes = append(s.Notes, fmt.Sprintf("? fewer than %d sessions get this far, so do not rely on the row.", stats.MinPairs))
	}
	if n := a.countFallbacks(); n > 0 {
		s.Notes = append(s.Notes, "The fallback's summary took the place of "+prose.Plural(n, "refused round")+
			". Those count as freeing nothing and have no recall, but later rounds start from the summary, and the costs include it.")
	}
	return s.With(chart)
}

// sessionCount has a ? in front if there are too few to rely on.
func sessionCount(n int) string {
	if n < stats.MinPairs {
		return "? " + prose.Count(n)
	}
	return prose.Count(n)
}

func recallCell(recall *float64, sessions int) string {
	if recall == nil {
		return table.None
	}
	return fmt.Sprintf("%s (%s)", table.Percent(recall), prose.Count(sessions))
}

// countFallbacks counts the rounds in which a summary took the place of the strategy's output.
func (a Arm) countFallbacks() (n int) {
	for _, replay := range a.Replays {
		n += len(list.Filter(replay.Rounds, fellBack))
	}
	return n
}

func (a Arm) costSection(sessions int, hasFallback bool) table.Section {
	s := table.Section{
		Title:  a.Name() + ": the cost of input in dollars, and as a share of that with no limit on the window",
		Header: []string{"transcript", "stopped", "rounds", "stuck\nat", "refused\nat", "warm\ncache", "cold\ncache", "Jev", "turns to\nbreak even"},
		Labels: 2,
		Notes: []string{"stuck: still over the trigger after compacting. cold: the cache has expired whenever the user speaks. " +
			"Costs cover only the part replayed."},
	}
	advised := 0
	ends := map[window.End]bool{}
	for _, r := range a.Replays {
		advised += r.AdviserRequests
		ends[r.End] = true
		if r.hadToCompact() {
			s.AddRow(r.cells()...)
		}
	}
	if s.Rows == nil {
		return table.Section{}
	}
	if ends[window.NoSummary] && hasFallback {
		s.Notes = append(s.Notes, "no summary: that far in, the host would summarise, and the model of --fallback failed.")
	} else if ends[window.NoSummary] {
		s.Notes = append(s.Notes, "no summary: that far in, the host would summarise. None is invented; name a model with --fallback to go on.")
	}
	if ends[window.Overflow] {
		s.Notes = append(s.Notes, "overflow: that far in, the window was full even after compacting.")
	}
	if advised > 0 {
		s.Notes = append(s.Notes, "Jev's price includes the adviser, which made "+prose.Plural(advised, "request")+" in all.")
	}
	idle := sessions
	if len(a.ByRound) > 0 {
		idle -= a.ByRound[0].Sessions
	}
	if idle > 0 {
		s.Notes = append(s.Notes, "Never compacted: "+prose.Plural(idle, "session")+".")
	}
	return s
}

// roundCell writes the number of a round, where 0 is none.
func roundCell(round int) string {
	if round == 0 {
		return table.None
	}
	return prose.Count(round)
}

func (r Replay) cells() []string {
	cost := func(paid, uncompacted float64) string {
		return fmt.Sprintf("%.2f (%s)", paid, table.Percent(new(paid/max(uncompacted, 1e-12))))
	}
	stopped := table.None
	if r.End != window.Finished {
		stopped = strings.ReplaceAll(string(r.End), "_", " ") + " " + table.Percent(&r.Replayed)
	}
	return []string{
		r.Transcript, stopped, prose.Count(len(r.Rounds)), roundCell(r.StuckAt), roundCell(r.FellBackAt),
		cost(r.Cost.Warm, r.Uncompacted.Warm), cost(r.Cost.Cold, r.Uncompacted.Cold),
		fmt.Sprintf("%.3f", r.JevPrice), table.Decimal(r.BreakEvenTurns),
	}
}

func (r *Report) records() [][]string {
	var lines []table.Line
	for _, arm := range r.Arms {
		for _, replay := range arm.Replays {
			for i := range replay.Rounds {
				lines = append(lines, roundLine(arm.Label, &replay, i))
			}
		}
	}
	return table.Records(lines)
}

func roundLine(arm record.Label, replay *Replay, i int) (line table.Line) {
	round := replay.Rounds[i]
	line.Text("arm", arm.Key())
	line.Text("transcript", replay.Transcript)
	line.Count("round", i+1)
	line.Fields(round, "line", "outcome", "summarised", "tokens_before", "tokens_after", "freed", "ceiling")
	line.Count("floor_user", round.Floor.User)
	line.Count("floor_assistant", round.Floor.Assistant)
	line.Count("floor_host", round.Floor.Host)
	line.Fields(round, "facts", "recall", "recoverable", "requests", "unchanged_tokens", "break_even_requests")
	line.Count("high_flags", round.HighFlags())
	line.Fields(arm, "evidence")
	line.Text("session_end", string(replay.End))
	line.Number("session_cost_warm", &replay.Cost.Warm)
	line.Number("session_cost_cold", &replay.Cost.Cold)
	line.Number("session_jev_price", &replay.JevPrice)
	return line
}
