package excerpt

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

// A section is what may be quoted about one file, or of one command or search.
type section struct {
	// path is that of a file, and call is set for anything else.
	path            string
	call            *passage.Call
	edited, deleted bool
	// texts are those of the file, or else the command and then any output that may be quoted.
	texts []*passage.Text
	// last is the time of its newest call.
	last int
}

// sectionsOf returns the sections of a past, with the one that was used last at the end.
func sectionsOf(h *passage.History) []section {
	var sections []section
	files := map[string]*section{}
	for i := range h.Calls {
		c := &h.Calls[i]
		for _, file := range c.Files {
			name := file.Path
			f := cmp.Or(files[name], &section{path: jstext.Unquote([]byte(`"` + name + `"`))})
			files[name] = f
			f.last = c.At
			f.edited = f.edited || c.Edited
			f.deleted = file.Deleted
			f.texts = append(f.texts, list.Filter(textsAbout(c, name), func(t *passage.Text) bool { return !slices.Contains(f.texts, t) })...)
		}
		if s, ok := sectionOf(c); ok {
			sections = append(sections, s)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if f := files[name]; !isSavedResult(f.path) && !quotation.Escapes(f.path) && !strings.ContainsAny(f.path, "\r\n`") {
			sections = append(sections, *f)
		}
	}
	slices.SortStableFunc(sections, func(a, b section) int { return a.last - b.last })
	return sections
}

// textsAbout returns the texts in which a call shows or writes a file.
func textsAbout(c *passage.Call, file string) []*passage.Text {
	texts := list.Filter(c.Fields, func(t *passage.Text) bool { return t.File == file && t.Role == passage.New })
	// The result of an edit counts only if it shows the lines around the change.
	if c.Output.File == file && (!c.Edited || c.Output.IsNumbered()) {
		texts = append(texts, c.Output)
	}
	return texts
}

// sectionOf returns the section of a command or a search. Any other tool may return text that anyone wrote, and has none.
func sectionOf(c *passage.Call) (_ section, ok bool) {
	s := section{call: c, last: c.At}
	role := passage.Command
	if c.Use.Kind == transcript.Search {
		role = passage.Argument
	}
	s.texts = list.Filter(c.Fields, func(t *passage.Text) bool {
		return t.Role == role && t.Key != "chars" && strings.TrimSpace(t.Whole) != ""
	})
	isKnown := (c.RanCommand || c.Use.Kind == transcript.Search) && len(s.texts) > 0
	escapes := slices.ContainsFunc(s.texts, func(t *passage.Text) bool { return quotation.Escapes(t.Whole) })
	if !isKnown || escapes || c.Output.File != "" || c.Superseded || c.Refused {
		return s, false
	}
	if !slices.ContainsFunc(s.texts, reachesOutside) && !strings.HasPrefix(c.Output.Whole, "Command running in background") {
		s.texts = append(s.texts, c.Output)
	}
	return s, true
}

// webCommand matches a command that fetches text, or any mention of a URL.
var webCommand = regexp.MustCompile(`(?i)(^|[^\w.-])(curl|wget|gh|glab|lynx|w3m|httpie|xh|ssh|iwr|irm|invoke-webrequest|invoke-restmethod)(\.exe)?(\s|$)|https?://`)

// reachesOutside reports whether the output of a command or a search may be text from the web.
func reachesOutside(command *passage.Text) bool {
	return isSavedResult(command.Whole) || command.Role == passage.Command && webCommand.MatchString(command.Whole)
}

// isSavedResult reports whether a text names the folder in which a host saves what any tool, or any background task, returned.
func isSavedResult(text string) bool {
	isOfTask := strings.Contains(text, "tasks") && strings.Contains(text, ".output")
	return isOfTask || strings.Contains(text, "tool-results") || strings.Contains(text, "tool-output")
}

// quotable yields the passages of a text that are a tool's own, and not notes that the host added to them.
func quotable(text *passage.Text) iter.Seq[passage.Passage] {
	return func(yield func(passage.Passage) bool) {
		isViewed := text.File != "" && text.IsNumbered()
		for p := range text.Passages() {
			isNumbered := text.Number(p.Start) > 0
			if !isNumbered && strings.Contains(p.String(), "<system-reminder") {
				return
			}
			if (isNumbered || !isViewed) && !yield(p) {
				return
			}
		}
	}
}

// rootOf returns the folder that the paths save most by leaving out, with its final slash.
// It must have more than half of the files, and two or more. It is "" if there is none.
func rootOf(sections []section) string {
	files := list.Filter(sections, func(s section) bool { return s.call == nil })
	counts := map[string]int{}
	root := ""
	for _, s := range files {
		for i, r := range s.path {
			if i == 0 || r != '/' && r != '\\' || !isAbsolute(s.path) {
				continue
			}
			folder := s.path[:i+1]
			counts[folder]++
			if counts[folder] > max(len(files)/2, 1) && counts[folder]*len(folder) > counts[root]*len(root) {
				root = folder
			}
		}
	}
	return root
}

// isAbsolute knows the paths of Windows on any system, since a log may come from anywhere.
func isAbsolute(file string) bool {
	return path.IsAbs(file) || strings.HasPrefix(file, "~") || strings.Contains(file, `:\`)
}
