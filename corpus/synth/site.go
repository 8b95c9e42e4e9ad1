package synth

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// thirds is the number of positions in a result: head, middle and tail.
const thirds = 3

// A style is a sort of result. Its value names the rule that dresses a planted
// sentence to look at home there.
type style string

const (
	plainStyle  style = "frame.plain"
	logStyle    style = "frame.log"
	jsonStyle   style = "frame.json"
	matchStyle  style = "frame.match"
	reportStyle style = "frame.report"
	sourceStyle style = "frame.source"
)

// A site is a result that can take one planted line.
type site struct {
	style   style
	message int
	size    int
	used    bool
	// source holds the lines of code that the rows show, for sourceStyle.
	source block
	// dir and pattern are what was searched, for matchStyle.
	dir, pattern string
}

// How well one site can stand in for another.
const (
	unlike = iota
	sameSize
	alike
)

// likeness takes sizes within a factor of two to be the same.
func (s *site) likeness(other *site) int {
	switch {
	case max(s.size, other.size) > 2*min(s.size, other.size):
		return unlike
	case s.style != other.style:
		return sameSize
	}
	return alike
}

// takesComment reports whether a comment at the end of l would look natural and
// contradict no other call. Adding no row, it leaves line numbers true as well.
func takesComment(l *line) bool {
	return l.shown == 1 && len(strings.TrimSpace(l.text)) > 8 && !strings.Contains(l.text, "//") && !strings.Contains(l.text, "#")
}

// lead returns what would precede a planted text at row i, if it may go there.
// In code that is the row itself. Elsewhere the text is a new row, which borrows
// its neighbour's indentation or time.
func (s *site) lead(rows []string, i int) (string, bool) {
	row := rows[min(i, len(rows)-1)]
	switch s.style {
	case sourceStyle:
		return row, i < len(rows) && takesComment(s.source[i])
	case jsonStyle:
		indent, _, isMember := strings.Cut(row, `"`)
		return indent, isMember
	case logStyle:
		stamp, _, _ := strings.Cut(row, " ")
		return stamp, true
	}
	return "", !strings.HasPrefix(row, exitCode)
}

// insert adds sentence to the result so that value starts in the given third,
// and reports whether there was such a place.
func (s *site) insert(w *writer, result *string, sentence, value string, third int) bool {
	w.set("sentence", sentence)
	w.set("dir", s.dir)
	w.set("pattern", s.pattern)
	text := w.text(string(s.style))
	beforeValue, _, _ := strings.Cut(text, value)
	toValue := jstext.Len(beforeValue)
	grown := jstext.Len(*result) + jstext.Len(text)

	rows := strings.Split(*result, "\n")
	var places []int
	for i, offset := 0, 0; i <= len(rows); i++ {
		if lead, ok := s.lead(rows, i); ok {
			total := grown
			if s.style != sourceStyle {
				total += jstext.Len(lead) + 1
			}
			if (offset+jstext.Len(lead)+toValue)*thirds/total == third {
				places = append(places, i)
			}
		}
		if i < len(rows) {
			offset += jstext.Len(rows[i]) + 1
		}
	}
	if len(places) == 0 {
		return false
	}
	i := pick(w.chooser, places)
	lead, _ := s.lead(rows, i)
	if s.style != sourceStyle {
		rows = slices.Insert(rows, i, "")
	}
	rows[i] = lead + text
	*result = strings.Join(rows, "\n")
	s.used = true
	return true
}
