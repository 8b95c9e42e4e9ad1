package table

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// width is the number of columns that text is made to fit.
const width = 100

func writeText(w io.Writer, sections []Section) error {
	var blocks []string
	for _, s := range sections {
		var block strings.Builder
		block.WriteString(wrap(s.Title, ""))
		indent := ""
		for i, part := range s.textParts() {
			table, err := textTable(part, "  ")
			if err == nil && widest(table) > width {
				table, err = textTable(part, " ")
			}
			if err != nil {
				return err
			}
			if i > 0 {
				block.WriteString("\n")
			}
			block.WriteString(table)
		}
		if s.Title != "" {
			indent = "  "
		}
		for _, note := range s.Notes {
			block.WriteString(wrap(note, indent))
		}
		block.WriteString(codeBlock(s.Code))
		for _, entry := range s.Entries {
			block.WriteString("\n" + wrap(entry[0], "  "))
			for _, line := range entry[1:] {
				block.WriteString(wrap(line, "      "))
			}
		}
		blocks = append(blocks, block.String())
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

// textParts returns the tables that a section is written as. Only one with repeated columns can have several.
func (s Section) textParts() (parts []Section) {
	if len(s.Rows) == 0 {
		return nil
	}
	if s.Repeated == 0 || s.Repeated == len(s.Header) {
		return []Section{s}
	}
	for from := s.Repeated; from < len(s.Header); {
		to := from + 1
		for to < len(s.Header) && s.widthOf(0, s.Repeated)+s.widthOf(from, to+1) <= width {
			to++
		}
		columns := func(cells []string) []string { return slices.Concat(cells[:s.Repeated], cells[from:to]) }
		parts = append(parts, Section{Header: columns(s.Header), Labels: s.Labels, Rows: list.Map(s.Rows, columns)})
		from = to
	}
	return parts
}

// widthOf returns the width of the columns from one up to another, with a space after each.
func (s Section) widthOf(from, to int) (total int) {
	for i := from; i < to; i++ {
		needed := widest(s.Header[i])
		for _, row := range s.Rows {
			needed = max(needed, widest(row[i]))
		}
		total += needed + 1
	}
	return total
}

// RoomIn returns how wide one column may be, if the table is to fit as text.
func (s Section) RoomIn(column int) int {
	return width - s.widthOf(0, column) - s.widthOf(column+1, len(s.Header))
}

// codeBlock indents lines as both text and Markdown do.
func codeBlock(lines []string) string {
	return strings.Join(list.Map(lines, func(line string) string { return "    " + Escape(line) + "\n" }), "")
}

func textTable(s Section, gap string) (string, error) {
	header := slices.Clone(s.Header)
	tall := strings.Contains(strings.Join(s.Header, ""), "\n")
	for i, cell := range s.Header {
		if tall && !strings.Contains(cell, "\n") {
			header[i] = "\n" + cell
		}
	}
	plain := renderer.NewBlueprint(tw.Rendition{
		Borders:  tw.BorderNone,
		Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
	})
	table, err := render(s, header, Escape, tablewriter.WithRenderer(plain), tablewriter.WithPadding(tw.Padding{Right: gap, Overwrite: true}))
	var trimmed strings.Builder
	for line := range strings.Lines(table) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String(), err
}

// render lays out a section's rows, with every cell escaped.
func render(s Section, header []string, escape func(string) string, options ...tablewriter.Option) (string, error) {
	alignment := make(tw.Alignment, len(header))
	for i := range alignment {
		alignment[i] = tw.AlignRight
		if i < s.Labels {
			alignment[i] = tw.AlignLeft
		}
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text, append(options, tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithTrimSpace(tw.Off), tablewriter.WithTrimLine(tw.Off))...)
	table.Header(header)
	rows := list.Map(s.Rows, func(row []string) []string { return list.Map(row, escape) })
	err := errors.Join(table.Bulk(rows), table.Render())
	return text.String(), err
}

func widest(text string) int { return slices.Max(list.Map(strings.Split(text, "\n"), twwidth.Width)) }

// wrap breaks text into indented lines that fit, each ending in a newline.
func wrap(text, indent string) string {
	var lines strings.Builder
	line := ""
	for word := range strings.FieldsSeq(Escape(text)) {
		switch {
		case line == "":
			line = indent + word
		case twwidth.Width(line)+1+twwidth.Width(word) <= width:
			line += " " + word
		default:
			lines.WriteString(line + "\n")
			line = indent + word
		}
	}
	if line != "" {
		lines.WriteString(line + "\n")
	}
	return lines.String()
}

func writeMarkdown(w io.Writer, sections []Section) error {
	var blocks []string
	for _, s := range sections {
		if s.Title != "" {
			blocks = append(blocks, "### "+escapeMarkdown(s.Title)+"\n")
		}
		if len(s.Rows) > 0 {
			header := list.Map(s.Header, func(cell string) string {
				return escapeMarkdown(strings.TrimSpace(strings.ReplaceAll(cell, "\n", " ")))
			})
			table, err := render(s, header, escapeMarkdown, tablewriter.WithRenderer(renderer.NewMarkdown()))
			if err != nil {
				return err
			}
			blocks = append(blocks, table)
		}
		for _, note := range s.Notes {
			blocks = append(blocks, escapeMarkdown(strings.TrimSpace(note))+"\n")
		}
		if len(s.Code) > 0 {
			blocks = append(blocks, codeBlock(s.Code))
		}
		var entries strings.Builder
		for _, entry := range s.Entries {
			bullet := "- "
			for _, line := range entry {
				if line != "" {
					entries.WriteString(bullet + escapeMarkdown(line) + "\n")
				}
				bullet = "  - "
			}
		}
		if entries.Len() > 0 {
			blocks = append(blocks, entries.String())
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "](", `\](`, "<", "&lt;", "&", "&amp;", "~", `\~`, "$", `\$`,
)

func escapeMarkdown(text string) string { return markdownEscapes.Replace(Escape(text)) }
