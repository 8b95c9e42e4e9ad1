package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/internal/window"
)

// Rounds shows repeated compaction. CSV has a line for each round of each replay.
func Rounds(w io.Writer, format Format, r *bench.Rounds) error {
	return write(w, format, r, func(r *bench.Rounds) []section {
		sections := []section{roundsScope(r)}
		for i := range r.Arms {
			sections = append(sections, byRound(&r.Arms[i]).with(decayCharts(&r.Arms[i])), bySession(&r.Arms[i], r.Config.Fallback != ""))
		}
		return slices.DeleteFunc(append(sections, reproduction(format, r.Command)), section.isEmpty)
	}, roundsRecords)
}

func roundsScope(r *bench.Rounds) section {
	c := &r.Config
	trigger := "from " + bench.Percent(c.Trigger) + " full"
	if c.ByAdviser {
		trigger = "when the adviser hints"
	}
	notes := []string{fmt.Sprintf("%s through a window of %s o200k tokens, %s of them a fixed prefix. A turn ends in a compaction %s; a full window forces one. "+
		"The agent's future is held fixed: with another context it might have done something else.",
		plural(r.Corpus.Transcripts, "transcript"), count(c.Window), count(c.Prefix), trigger)}
	if !slices.ContainsFunc(r.Arms, func(arm bench.ArmRounds) bool { return len(arm.ByRound) > 0 }) {
		notes = append(notes, "Nothing was ever compacted; try a smaller --window.")
	}
	prices := fmt.Sprintf("A million tokens cost $%g to read from the cache and $%g to write to it", c.Prices.Read, c.Prices.Write)
	if c.Prices.Source != "" {
		prices += " (" + c.Prices.Source + ")"
	}
	notes = append(notes, prices+".")
	asks := c.ByAdviser || slices.ContainsFunc(r.Arms, func(arm bench.ArmRounds) bool { return arm.Asker != nil })
	return section{notes: append(notes, originNotes(&r.Corpus, asks)...)}
}

func byRound(arm *bench.ArmRounds) section {
	s := section{
		title: arm.Name() + ": each round, as a mean over the sessions that reach it",
		header: []string{
			"round", "sessions", "refused", "tokens\nbefore", "freed", "ceiling", "floor:\nuser", "\nassistant", "\nhost", "recall", "drawer", "high\nflags", "Jev\nreqs",
		},
	}
	const most = 12
	fellBack := 0
	for i, m := range arm.ByRound {
		fellBack += m.FellBack
		if step := (len(arm.ByRound) + most - 1) / most; i < 3 || (i+1)%step == 0 || i+1 == len(arm.ByRound) {
			s.rows = append(s.rows, []string{
				count(i + 1), count(m.Sessions), count(m.Refused), rounded(m.Before), percent(m.Freed), percent(m.Ceiling), rounded(m.FloorUser),
				rounded(m.FloorAssistant), rounded(m.FloorHost), percent(m.Recall), percent(m.Recoverable), rounded(m.HighFlags), decimal(m.Requests),
			})
		}
	}
	if s.rows != nil {
		s.notes = []string{"refused: too little went, or it failed. ceiling: the most that deleting calls could free. Recall counts what any round so far has lost."}
	}
	if fellBack > 0 {
		s.notes = append(s.notes, "The fallback's summary took the place of "+plural(fellBack, "refused round")+
			". Those count as freeing nothing and have no recall, but later rounds start from the summary, and the costs include it.")
	}
	return s
}

var endWords = map[window.End]string{window.NoSummary: "no summary", window.Overflow: "overflow"}

func bySession(arm *bench.ArmRounds, hasFallback bool) section {
	s := section{
		title:  arm.Name() + ": the cost of input in dollars, and as a share of that with no limit on the window",
		header: []string{"transcript", "stopped", "rounds", "stuck\nat", "refused\nat", "warm\ncache", "cold\ncache", "Jev", "turns to\nbreak even"}, labels: 2,
	}
	number := func(round int) string {
		if round == 0 {
			return none
		}
		return count(round)
	}
	cost := func(paid, uncompacted float64) string {
		return fmt.Sprintf("%.2f (%s)", paid, percent(new(paid/max(uncompacted, 1e-12))))
	}
	idle, advised, ends := 0, 0, map[window.End]bool{}
	for _, r := range arm.Replays {
		advised += r.AdviserRequests
		stopped := none
		if len(r.Rounds) == 0 && r.End == window.Finished {
			idle++
			continue
		} else if ends[r.End] = true; r.End != window.Finished {
			stopped = endWords[r.End] + " " + percent(&r.Replayed)
		}
		s.rows = append(s.rows, []string{
			r.Transcript, stopped, count(len(r.Rounds)), number(r.StuckAt), number(r.FellBackAt),
			cost(r.Cost.Warm, r.Uncompacted.Warm), cost(r.Cost.Cold, r.Uncompacted.Cold), fmt.Sprintf("%.3f", r.JevPrice), decimal(r.BreakEvenTurns),
		})
	}
	if s.rows == nil {
		return section{}
	}
	s.notes = []string{"stuck: still over the trigger after compacting. cold: the cache has expired whenever the user speaks. Costs cover only the part replayed."}
	if ends[window.NoSummary] && hasFallback {
		s.notes = append(s.notes, "no summary: that far in, the host would summarise, and the model of --fallback failed.")
	} else if ends[window.NoSummary] {
		s.notes = append(s.notes, "no summary: that far in, the host would summarise. None is invented; name a model with --fallback to go on.")
	}
	if ends[window.Overflow] {
		s.notes = append(s.notes, "overflow: that far in, the window was full even after compacting.")
	}
	if advised > 0 {
		s.notes = append(s.notes, "Jev's price includes the adviser, which made "+plural(advised, "request")+" in all.")
	}
	if idle > 0 {
		s.notes = append(s.notes, "Never compacted: "+plural(idle, "session")+".")
	}
	return s
}

func roundsRecords(r *bench.Rounds) [][]string {
	var lines [][]field
	n := strconv.Itoa
	for _, arm := range r.Arms {
		for _, replay := range arm.Replays {
			for i, round := range replay.Rounds {
				lines = append(lines, []field{
					{"arm", csvText(arm.Key())}, {"transcript", csvText(replay.Transcript)}, {"round", n(i + 1)}, {"line", n(round.Line)},
					{"outcome", string(round.Outcome)}, {"summarised", strconv.FormatBool(round.Summarised)},
					{"tokens_before", n(round.Before)}, {"tokens_after", n(round.After)}, {"freed", csvNumber(&round.Freed)}, {"ceiling", csvNumber(&round.Ceiling)},
					{"floor_user", n(round.Floor.User)}, {"floor_assistant", n(round.Floor.Assistant)}, {"floor_host", n(round.Floor.Host)},
					{"facts", n(round.Facts)}, {"recall", csvNumber(round.Recall)}, {"recoverable", csvNumber(round.Recoverable)},
					{"requests", n(round.Requests)}, {"unchanged_tokens", n(round.Unchanged)}, {"break_even_requests", csvNumber(round.BreakEven)},
					{"high_flags", n(round.HighFlags())}, {"evidence", string(orZero(arm.Evidence))}, {"session_end", string(replay.End)},
					{"session_cost_warm", csvNumber(&replay.Cost.Warm)}, {"session_cost_cold", csvNumber(&replay.Cost.Cold)},
					{"session_jev_price", csvNumber(&replay.JevPrice)},
				})
			}
		}
	}
	return records(lines)
}
