package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/jevbench/jevbench/bench"
)

// Advice shows how well compact-adviser times its hints.
func Advice(w io.Writer, format Format, advice *bench.Advice) error {
	return write(w, format, advice, func(a *bench.Advice) []section {
		scope := fmt.Sprintf("Of %s at the ends of turns, %s in %s are large enough to ask about. Answers: %s. A hint is safe if compacting there with %s would lose no needed fact.",
			plural(a.Checkpoints, "checkpoint"), count(a.Judged), plural(a.Transcripts, "session"), a.Asker, a.Strategy)
		scope += " The window is " + count(a.Config.Window) + " tokens."
		if a.Outgrown > 0 {
			scope += " In " + plural(a.Outgrown, "transcript") + " the context outgrew it, and its largest size stands for the window."
		}
		if a.Failed > 0 {
			scope += " FAILED and left out: " + count(a.Failed) + "."
		}
		s := section{
			title:  "When to compact: means over the sessions in which a policy hints",
			header: []string{"policy", "hints", "context\nfull", "facts lost\nat a hint", "safe [95% CI]", "safe ones\nfound", "safe, against always"}, labels: 1,
			notes: []string{"~ within noise. ? too few sessions. Only the first row has cooldowns; a floor is fixed, and does not slide."},
		}
		for _, p := range a.Policies {
			gain := ""
			if p.Gain != nil {
				gain = difference(p.Gain)
			}
			s.rows = append(s.rows, []string{p.Name, count(p.Hints), percent(p.Usage), decimal(p.Lost), percentWithInterval(p.Safe, p.SafeInterval), percent(p.Found), gain})
		}
		return []section{{notes: append([]string{scope}, originNotes(&a.Corpus, true)...)}, s}
	}, func(a *bench.Advice) [][]string {
		var lines [][]field
		for _, p := range a.Policies {
			lines = append(lines, []field{
				{"policy", p.Name}, {"asker", csvText(a.Asker)}, {"evidence", string(a.Evidence)}, {"hints", strconv.Itoa(p.Hints)},
				{"usage", csvNumber(p.Usage)}, {"facts_lost", csvNumber(p.Lost)}, {"safe", csvNumber(p.Safe)}, {"safe_found", csvNumber(p.Found)},
			})
		}
		return records(lines)
	})
}
