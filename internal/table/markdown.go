package table

import (
	"io"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
)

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
