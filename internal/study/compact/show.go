package compact

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// Show writes a compaction. Only JSON has its messages; the other formats list the decisions.
func Show(w io.Writer, format table.Format, c *Compaction) error {
	return table.Write(w, format, c, (*Compaction).sections, (*Compaction).records)
}

func (c *Compaction) sections() []table.Section {
	s := table.Section{
		Title:  legend.Legend{}.Full(c.Label),
		Header: []string{"call", "tool", "action", "reason", "keep call", "keep result"},
		Labels: 4,
	}
	for _, d := range c.Decisions {
		s.AddRow(d.ID, d.Tool, string(d.Action), d.Reason, table.Score(d.KeepCall), table.Score(d.KeepResult))
	}
	s.Notes = []string{fmt.Sprintf("Outcome: %s. Messages: %s to %s. Characters: %s to %s.", c.Outcome,
		prose.Count(c.Stats.MessagesBefore), prose.Count(c.Stats.MessagesAfter), prose.Count(c.Stats.CharsBefore), prose.Count(c.Stats.CharsAfter))}
	for _, flag := range slices.Sorted(maps.Keys(c.Risks)) {
		if c.Risks[flag] > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("Risk flag %s: %s.", flag, prose.Count(c.Risks[flag])))
		}
	}
	return []table.Section{s}
}

func (c *Compaction) records() [][]string {
	records := [][]string{{"id", "tool", "action", "reason", "keep_call", "keep_result", "evidence"}}
	evidence := string(optional.Value(c.Evidence))
	for _, d := range c.Decisions {
		records = append(records, []string{
			d.ID, table.CSVText(d.Tool), string(d.Action), d.Reason, table.CSVNumber(d.KeepCall), table.CSVNumber(d.KeepResult), evidence,
		})
	}
	return records
}
