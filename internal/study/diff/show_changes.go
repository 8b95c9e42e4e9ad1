package diff

import (
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/table"
)

// The text of a fact is cut to what one line of a screen has room for, within these limits.
const shortestText, longestText = 30, 200

// A changeRow has the cells of a change.
type changeRow struct{ kind, what, at, needed string }

// Section lists the changes under their totals. It has no rows if there are none.
func (c *Changes) Section() table.Section {
	s := table.Section{Title: c.summary(), Header: []string{"change", "what", "at", "needed"}, Labels: 4}
	if c.isPartial() {
		s.Title += fmt.Sprintf(". The top %s of %s", prose.Count(totalsOf(c.List).sum()), prose.Count(c.sum()))
	}
	// The same fact or fault may change in several cases.
	for _, same := range list.Groups(c.List, (*Change).row) {
		row := same[0].row()
		count := 0
		for _, change := range same {
			count += change.Count
		}
		if count > 1 {
			row.kind += fmt.Sprintf(" (%d)", count)
		}
		s.AddRow(row.kind, row.what, row.at, row.needed)
	}
	room := longestText
	if c.trimmed {
		room = max(s.RoomIn(1)-1, shortestText)
	}
	for _, row := range s.Rows {
		row[1] = explain.Shorten(row[1], room)
	}
	if !slices.ContainsFunc(c.List, func(change *Change) bool { return change.Needed != nil }) {
		s.Header = s.Header[:3]
		s.Rows = list.Map(s.Rows, func(row []string) []string { return row[:3] })
	}
	return s
}

func (c *Changes) isPartial() bool { return totalsOf(c.List) != c.Totals }

func (t Totals) sum() int { return t.Outcomes + t.Lost + t.Gained + t.NewFlags + t.GoneFlags }

func (t Totals) summary() string {
	text := fmt.Sprintf("%s lost and %s gained; %s and %s gone",
		prose.Plural(t.Lost, "fact"), prose.Count(t.Gained), prose.Plural(t.NewFlags, "new flag"), prose.Count(t.GoneFlags))
	if t.Outcomes > 0 {
		text = prose.Plural(t.Outcomes, "case") + " with a changed outcome; " + text
	}
	return text
}

func (c *Change) row() changeRow {
	row := changeRow{kind: string(c.Kind), what: c.Name, at: "cut after " + c.where(c.Cut)}
	switch {
	case c.Text != "":
		row.what = c.Text
	case c.isFact() && c.At != nil:
		row.what = explain.KindOf(c.Source, c.Name) + " in " + c.At.What
	case c.isFact():
		row.what = explain.KindOf(c.Source, c.Name)
	case c.Severity != "":
		row.what = fmt.Sprintf("%s (%s)", c.Name, c.Severity)
	}
	if c.At != nil {
		row.at = c.where(*c.At)
	}
	if c.Needed != nil {
		row.needed = c.Needed.In("")
	}
	return row
}

// where writes a place in the transcript of a change.
func (c *Change) where(p explain.Place) string {
	if p.Line == 0 {
		return c.Transcript + ", " + p.In("")
	}
	return p.In(c.Transcript)
}
