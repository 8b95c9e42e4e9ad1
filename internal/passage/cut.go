package passage

import (
	"iter"
	"path"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// A Passage is the lines of a text from Start up to End, which is excluded.
type Passage struct {
	Text       *Text
	Start, End int
	// A heading says where the passages under it belong. It is the name of a file in a diff or a search, or a declaration that starts at the margin.
	IsHeading, UnderHeading bool

	// named is the file that its heading names, if any.
	named string
}

// String returns the lines as they stand in the text.
func (p Passage) String() string { return p.Text.Lines(p.Start, p.End) }

// Tokens returns about how many the passage takes. A line's indentation and its end are one, and its number is two.
func (p Passage) Tokens() (tokens float32) {
	const bytesPerToken = 4
	for i := p.Start; i < p.End; i++ {
		tokens += float32(len(p.Text.Line(i)))/bytesPerToken + 1
		if p.Text.Number(i) > 0 {
			tokens += 2
		}
	}
	return tokens
}

// Passages yields those of a text, in order. It leaves out the essential lines.
func (t *Text) Passages() iter.Seq[Passage] {
	return func(yield func(Passage) bool) {
		p := Passage{Text: t}
		isCode := t.File != "" && !t.isProse()
		isSearch := t.Role == Result && t.Call.Use.Kind == transcript.Search
		inBody := false
		for _, stop := range append(t.Essential(), t.Len()) {
			for ; p.Start < stop; p.Start = p.End {
				p.End = min(t.end(p.Start), stop)
				line := t.Line(p.Start)
				namesFile := strings.HasPrefix(line, "+++ ") || isSearch && headsMatches(line)
				atMargin := isCode && t.startsAtMargin(p.Start)
				if namesFile {
					p.named = strings.TrimSuffix(strings.TrimPrefix(line, startsWithAny(line, fileLabels)), ":")
				} else if strings.HasPrefix(line, "diff ") {
					p.named = ""
				}
				if atMargin {
					inBody = p.isDeclaration()
				}
				p.IsHeading = namesFile || inBody && atMargin
				p.UnderHeading = p.named != "" || inBody
				if !yield(p) {
					return
				}
			}
			p.Start++
		}
	}
}

// fileLabels come before the name of a file in a heading.
var fileLabels = []string{"+++ b/", "+++ ", "File: "}

// headsMatches reports whether a line of a search names the file of the matches below it, as Gemini CLI and OpenCode do.
func headsMatches(line string) bool {
	return strings.HasPrefix(line, "File: ") || strings.HasSuffix(line, ":") && path.IsAbs(line) && !strings.Contains(line, ": ")
}

func (t *Text) startsAtMargin(line int) bool {
	raw := t.WithoutNumber(line)
	return raw != "" && raw[0] > ' ' && t.content(line) != ""
}

// isDeclaration reports whether a passage starts with a word, and opens a body with a brace or a colon.
func (p Passage) isDeclaration() bool {
	first, last := p.Text.content(p.Start), p.Text.content(p.End-1)
	return !strings.ContainsAny(first[:1], "{}()[]") && (opensBody(last) || strings.HasSuffix(last, ":"))
}

// isProse reports whether a text's file is written in sentences, and not in code.
func (t *Text) isProse() bool {
	switch path.Ext(t.File) {
	case ".md", ".mdx", ".txt", ".rst", ".tex":
		return true
	}
	return false
}

// Essential returns the lines without which a call would not say what it did. They are all of a path or another
// short argument, the names of the files in a patch, and a command up to any long text in it, with its last line.
func (t *Text) Essential() (lines []int) {
	const shortArgument, shortCommand = 160, 400
	inHead := true
	for i := range t.Len() {
		line := t.Line(i)
		var isEssential bool
		switch t.Role {
		case Argument:
			isEssential = len(t.Whole) <= shortArgument || strings.HasSuffix(strings.ToLower(t.Key), "path") || t.Key == "pattern"
		case Patch:
			isEssential = strings.HasPrefix(line, "*** ") || strings.Contains(line, " File: ") || i == 0 || i == t.Len()-1
		case Command:
			isEssential = inHead || i == t.Len()-1
			inHead = inHead && !strings.Contains(line, "<<") && len(t.Lines(0, i+1)) < shortCommand
		default:
			return nil
		}
		if isEssential {
			lines = append(lines, i)
		}
	}
	return lines
}

// Cut returns the lines of a text that are essential or in one of some passages, with a marker for each gap. The marker ends with a line break.
func (t *Text) Cut(passages []Passage, gap string) string {
	kept := make([]bool, t.Len())
	for _, line := range t.Essential() {
		kept[line] = true
	}
	for _, p := range passages {
		for line := p.Start; line < p.End && p.Text == t; line++ {
			kept[line] = true
		}
	}
	var out strings.Builder
	for line := range kept {
		switch {
		case kept[line]:
			out.WriteString(t.Lines(line, line+1))
		case line == 0 || kept[line-1]:
			out.WriteString(gap)
		}
	}
	if len(kept) > 0 && !kept[len(kept)-1] {
		return strings.TrimSuffix(out.String(), "\n")
	}
	return out.String()
}
