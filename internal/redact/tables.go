package redact

import (
	"regexp"
	"strings"
)

// A column is a column of a table. Its heading names a secret.
type column struct {
	label
	// separator parts the cells of a row, and width is their number.
	separator    *regexp.Regexp
	index, width int
}

const insertKeyword = "insert into "

var (
	bar    = regexp.MustCompile(`\|`)
	comma  = regexp.MustCompile(`,`)
	spaces = regexp.MustCompile(`\t+| {2,}`)

	heading = regexp.MustCompile("^[*`\"]*[A-Za-z][\\w -]{0,30}[*`\"]*$")
	// insertion matches an INSERT statement's columns and its first row.
	insertion = regexp.MustCompile(`(?i)^insert into \S+ ?\(([^()]+)\)\s*values\s*\(([^;]*)`)
	sqlValue  = regexp.MustCompile(`\s*(?:'((?:[^']|'')*)'|[^,']*)\s*[,)]`)
)

// findInTables finds the cells under a heading such as "Password", in Markdown, CSV, a program's output or an INSERT statement.
func (s *scanner) findInTables() {
	var columns []column
	for line := range lines(s.text) {
		if columns != nil && s.addRow(line, columns) {
			continue
		}
		columns = s.secretColumns(line)
	}
	for _, offset := range s.offsets[insertKeyword] {
		s.findInInsertion(offset)
	}
}

// secretColumns returns the columns that hold secrets, if the line is a row of headings.
func (s *scanner) secretColumns(line span) (columns []column) {
	lower := s.lower[line.start:line.end]
	if len(lower) > maxJudged || strings.ContainsAny(lower, "=(;{") || !hasStem(lower) {
		return nil
	}
	separator := spaces
	if strings.Contains(lower, "|") {
		separator = bar
	} else if strings.Contains(lower, ",") {
		separator = comma
	}
	cells := s.cells(line, separator)
	for i, cell := range cells {
		text := s.textOf(cell)
		if text == "" && separator == bar {
			continue
		}
		if len(cells) == 1 || !heading.MatchString(text) {
			return nil
		}
		if l, ok := labelOf(text); ok {
			columns = append(columns, column{l, separator, i, len(cells)})
		}
	}
	return columns
}

// cells returns the cells of a line, without the white space around them.
func (s *scanner) cells(line span, separator *regexp.Regexp) (cells []span) {
	content, _ := s.content(line)
	start := content.start
	size := content.end - content.start
	for _, border := range append(separator.FindAllStringIndex(s.textOf(content), -1), []int{size, size}) {
		cell := s.text[start : content.start+border[0]]
		inner := start + skip(cell, 0, isSpace)
		cells = append(cells, span{inner, inner + len(strings.TrimSpace(cell))})
		start = content.start + border[1]
	}
	return cells
}

// addRow adds the secrets of a line, and reports whether it belongs to the table.
func (s *scanner) addRow(line span, columns []column) bool {
	cells := s.cells(line, columns[0].separator)
	if len(cells) != columns[0].width {
		return strings.Contains(s.textOf(line), "---")
	}
	for _, c := range columns {
		cell := cells[c.index]
		v := valueAt(s.text[:cell.end], cell.start, wholeLine, 0)
		if (v.quoted || v.end == cell.end) && !isTerm(head(s.textOf(v.span), maxJudged)) {
			s.addIf(v.span, c.kind, c.kind.unsureEvidence())
		}
	}
	return true
}

func (s *scanner) findInInsertion(start int) {
	statement := head(s.text[start:], 2*reach)
	match := insertion.FindStringSubmatchIndex(statement)
	if match == nil {
		return
	}
	names := strings.Split(statement[match[2]:match[3]], ",")
	offset := start + match[4]
	for i, cell := range sqlValue.FindAllStringSubmatchIndex(statement[match[4]:], len(names)) {
		if l, ok := labelOf(names[i]); ok && cell[2] >= 0 {
			s.addIf(span{offset + cell[2], offset + cell[3]}, l.kind, l.least)
		}
	}
}
