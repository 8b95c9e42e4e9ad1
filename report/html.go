package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"
)

var (
	//go:embed html/page.html
	pageHTML string
	//go:embed html/page.css
	pageCSS string
	//go:embed html/page.js
	pageJS string

	page = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageHTML)) })
)

// A sliders has, for each pair of thresholds, the reduction, the miss and its bound in thousandths, or -1 if unknown.
type sliders struct {
	Result, Call int
	Points       [][3]int
}

type htmlSection struct {
	Title               string
	Header, Notes, Code []string
	Labels              int
	Rows, Entries       [][]string
	Charts              []drawing
	Sweep               *sliders
}

func mapped[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

// writeHTML writes one page that needs no other file. The template keeps all text as text.
func writeHTML(w io.Writer, sections []section) error {
	styles := palette{}
	escaped := func(texts []string) []string { return mapped(texts, Escape) }
	heading := func(cell string) string {
		return Escape(strings.TrimSpace(strings.NewReplacer("-\n", "", "\n", " ").Replace(cell)))
	}
	return page().Execute(w, struct {
		Style    template.CSS
		Script   template.JS
		Sections []htmlSection
	}{template.CSS(pageCSS), template.JS(pageJS), mapped(sections, func(s section) htmlSection { //nolint:gosec // Both are our own files.
		return htmlSection{
			Escape(s.title), mapped(s.header, heading), escaped(s.notes), escaped(s.code), s.labels,
			mapped(s.rows, escaped), mapped(s.entries, escaped), mapped(s.charts, styles.draw), s.sliders,
		}
	})})
}

// reproduction shows how a result was made, on a page that may be read far from the command line.
func reproduction(format Format, command string, notes ...string) section {
	if format != HTML || command == "" {
		return section{}
	}
	return section{title: "To reproduce this", notes: notes, code: []string{command}}
}
