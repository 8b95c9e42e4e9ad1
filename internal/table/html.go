package table

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/jevbench/jevbench/internal/glossary"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
)

var (
	//go:embed html/page.html
	pageHTML string
	//go:embed html/page.css
	pageCSS string
	//go:embed html/page.js
	pageJS string
	//go:embed html/terms.js
	termsJS string

	page = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageHTML)) })
)

// A Sliders has, for each pair of thresholds, the reduction, the miss and its bound in thousandths, or -1 if unknown.
type Sliders struct {
	Result, Call int
	Points       [][3]int
}

// An htmlSection has its text made safe to print, and its charts drawn.
type htmlSection struct {
	Section
	Charts []drawing
}

// writeHTML writes one page that needs no other file. The template keeps all text as text.
func writeHTML(w io.Writer, sections []Section) error {
	styles := palette{}
	escaped := func(texts []string) []string { return list.Map(texts, Escape) }
	heading := func(cell string) string {
		return Escape(strings.TrimSpace(strings.NewReplacer("-\n", "", "\n", " ").Replace(cell)))
	}
	var drawn []htmlSection
	for _, s := range sections {
		s.Title = Escape(s.Title)
		s.Header = list.Map(s.Header, heading)
		s.Notes = escaped(s.Notes)
		s.Code = escaped(s.Code)
		s.Rows = list.Map(s.Rows, escaped)
		s.Entries = list.Map(s.Entries, escaped)
		drawn = append(drawn, htmlSection{s, list.Map(s.charts, styles.draw)})
	}
	return page().Execute(w, map[string]any{
		"Style":    template.CSS(pageCSS),
		"Scripts":  []template.JS{template.JS(pageJS), template.JS(termsJS)},
		"Sections": drawn,
		"Terms":    slices.Concat(glossary.Words, glossary.Strategies),
	})
}

// Reproduction shows how a result was made, on a page that may be read far from the command line.
func Reproduction(format Format, command string, notes ...string) Section {
	return CommandOnPage(format, "To reproduce this", command, notes...)
}

// CommandOnPage shows a result of [public.Command] in HTML alone, and says how to fill in what it hides.
func CommandOnPage(format Format, title, command string, notes ...string) Section {
	if format != HTML || command == "" {
		return Section{}
	}
	if public.HasVariables(command) {
		notes = append(notes, "This page hides private paths and names, so the command has a variable in place of each. "+
			"Set them first, on a line of their own. For example: LOGS=~/.claude/projects")
	}
	return Section{Title: title, Notes: notes, Code: []string{command}}
}
