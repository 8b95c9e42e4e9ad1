package report

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/bench"
)

// Compaction shows one compacted conversation. Only JSON has its messages; the
// other formats list the decisions.
func Compaction(w io.Writer, format Format, compaction *bench.Compaction) error {
	return write(w, format, compaction, func(c *bench.Compaction) []section {
		s := section{
			title:  legend(nil).full(&c.Label),
			header: []string{"call", "tool", "action", "reason", "keep call", "keep result"}, labels: 4,
		}
		for _, d := range c.Decisions {
			s.rows = append(s.rows, []string{d.ID, d.Tool, string(d.Action), d.Reason, score(d.KeepCall), score(d.KeepResult)})
		}
		s.notes = []string{fmt.Sprintf("Outcome: %s. Messages: %s to %s. Characters: %s to %s.", c.Outcome,
			count(c.Stats.MessagesBefore), count(c.Stats.MessagesAfter), count(c.Stats.CharsBefore), count(c.Stats.CharsAfter))}
		for _, flag := range slices.Sorted(maps.Keys(c.Risks)) {
			if c.Risks[flag] > 0 {
				s.notes = append(s.notes, fmt.Sprintf("Risk flag %s: %s.", flag, count(c.Risks[flag])))
			}
		}
		return []section{s}
	}, func(c *bench.Compaction) [][]string {
		out := [][]string{{"id", "tool", "action", "reason", "keep_call", "keep_result", "evidence"}}
		for _, d := range c.Decisions {
			out = append(out, []string{
				d.ID, csvText(d.Tool), string(d.Action), d.Reason, csvNumber(d.KeepCall), csvNumber(d.KeepResult), string(orZero(c.Evidence)),
			})
		}
		return out
	})
}
