package excerpt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/internal/pick"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

const gap = "…\n"

// write returns the text of a choice, framed and masked.
func (w *writer) write(choice *pick.Choice) string {
	var body strings.Builder
	var edited, deleted, read []string
	for i, kept := range choice.Groups() {
		s := &w.sections[i]
		switch {
		case s.call != nil:
			body.WriteString(fenced(w.command(s, kept) + output(s.call.Output, kept)))
		case len(kept) > 0:
			body.WriteString(w.title(s) + fenced(fileLines(kept)))
		case s.deleted:
			deleted = append(deleted, w.relative(s.path))
		case s.edited:
			edited = append(edited, w.relative(s.path))
		default:
			read = append(read, w.relative(s.path))
		}
	}
	text := body.String() + listOf("Also edited: ", edited) + listOf("Deleted: ", deleted) + listOf("Also read: ", read)
	if text == "" {
		return ""
	}
	if w.root != "" {
		text = "Files are under " + w.root + " unless their path says otherwise.\n" + text
	}
	return quotation.Frame(strings.ToValidUTF8(w.secrets.Mask(text, nil), "\uFFFD"))
}

func listOf(label string, paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return label + strings.Join(paths, ", ") + "\n"
}

func (w *writer) relative(path string) string { return strings.TrimPrefix(path, w.root) }

// title returns the lines that say what a section quotes.
func (w *writer) title(s *section) string {
	switch {
	case s.call != nil:
		return w.command(s, nil)
	case s.edited:
		return w.relative(s.path) + " (edited):\n"
	}
	return w.relative(s.path) + ":\n"
}

// command returns the command or the search of a section, with those of its further lines that are kept.
func (w *writer) command(s *section, kept []passage.Passage) string {
	line := "$"
	if s.call.Use.Kind == transcript.Search {
		line = s.call.Use.Tool
	}
	for i, text := range s.texts {
		if text.Role == passage.Result || text.Key == "output_mode" {
			continue
		}
		switch part := strings.TrimSpace(text.Cut(kept, gap)); {
		case text.Role == passage.Argument:
			line += " " + text.Key + "=" + w.relative(part)
		case i > 0 && text.Key == "cmd":
			line += "\n" + part // It is the next command of a script.
		default:
			line += " " + part
		}
	}
	line = strings.ReplaceAll(line, "\n", "\n> ") + "\n"
	if s.call.Result.Status == transcript.Failed {
		line += "(failed)\n"
	}
	return line
}

// output returns those lines of a command's output that are kept. Only an output that is blank has neither lines nor a marker.
func output(text *passage.Text, kept []passage.Passage) string {
	if strings.TrimSpace(text.Whole) == "" {
		return ""
	}
	return strings.TrimRight(text.Cut(kept, gap), "\r\n") + "\n"
}

// fileLines returns the lines of a file. Those with a number come first, in order, and the numbers show the gaps.
// The others follow as they were written or read, with markers.
func fileLines(kept []passage.Passage) string {
	numberOf := func(p passage.Passage) int { return p.Text.Number(p.Start) }
	numbered := list.Filter(kept, func(p passage.Passage) bool { return numberOf(p) > 0 })
	slices.SortStableFunc(numbered, func(a, b passage.Passage) int { return numberOf(a) - numberOf(b) })
	var text strings.Builder
	for _, p := range numbered {
		for i := p.Start; i < p.End && p.Text.Number(i) > 0; i++ {
			text.WriteString(strconv.Itoa(p.Text.Number(i)) + "\t" + strings.TrimRight(p.Text.WithoutNumber(i), "\r\n") + "\n")
		}
	}
	others := list.Filter(kept, func(p passage.Passage) bool { return numberOf(p) == 0 })
	for i, p := range others {
		if i == 0 || others[i-1].Text != p.Text || others[i-1].End != p.Start {
			text.WriteString(gap)
		}
		text.WriteString(strings.TrimSuffix(p.String(), "\n") + "\n")
	}
	if len(others) > 0 {
		text.WriteString(gap)
	}
	return text.String()
}

// fenced returns lines as a block of Markdown code that none of them can close.
func fenced(lines string) string {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += "`"
	}
	return fence + "\n" + lines + fence + "\n"
}
