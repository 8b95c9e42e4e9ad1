package excerpt

import (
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

// relative returns a path without the root. One that was relative already starts with "./", since it need not be under the root.
func (w *writer) relative(path string) string {
	if rest, isUnder := strings.CutPrefix(path, w.root); isUnder || isAbsolute(path) {
		return rest
	}
	return "./" + strings.TrimPrefix(path, "./")
}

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
			line += " " + text.Key + "=" + part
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

// fileLines returns the lines of a file. Those of each read or edit stay together, since an edit moves the line numbers after it.
func fileLines(kept []passage.Passage) string {
	var parts []string
	for _, passages := range list.Runs(kept, func(p passage.Passage) *passage.Text { return p.Text }) {
		if text := passages[0].Text; text.IsNumbered() {
			parts = append(parts, numbered(passages))
		} else {
			parts = append(parts, strings.TrimRight(text.Cut(passages, gap), "\r\n")+"\n")
		}
	}
	return strings.Join(parts, "--\n")
}

// numbered returns lines with their numbers, which show the gaps.
func numbered(passages []passage.Passage) string {
	var text strings.Builder
	for _, p := range passages {
		for i := p.Start; i < p.End && p.Text.Number(i) > 0; i++ {
			text.WriteString(strconv.Itoa(p.Text.Number(i)) + "\t" + strings.TrimRight(p.Text.WithoutNumber(i), "\r\n") + "\n")
		}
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
