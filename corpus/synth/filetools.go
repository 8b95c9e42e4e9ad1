package synth

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/transcript"
)

func (s *session) absolute(path string) string { return s.root + "/" + path }

// pointAt lets narration name the function and file that a call is about.
func (s *session) pointAt(fn *function) {
	s.set("this.fn", fn.name)
	s.set("this.file", fn.file.name)
}

// read shows the whole of fn's file, or only the part around fn.
func (s *session) read(fn *function, whole bool) call {
	f := fn.file
	input := toolInput{FilePath: s.absolute(f.path)}
	functions := f.functions
	from, to := 0, len(f.lines)
	if !whole {
		functions = functions[slices.Index(functions, fn):]
		functions = functions[:min(s.between(1, 4), len(functions))]
		from, to = fn.start, functions[len(functions)-1].end()
		input.Offset, input.Limit = from+1, to-from
	}
	lines := slices.Clone(f.lines[from:to])
	s.learn(functions)
	s.pointAt(fn)
	var out strings.Builder
	for i, l := range lines {
		l.shown++
		fmt.Fprintf(&out, "%6d\t%s\n", from+i+1, l.text)
	}
	return newCall("Read", transcript.Read, input, strings.TrimSuffix(out.String(), "\n")).
		withSite(&site{style: sourceStyle, source: lines})
}

func (s *session) readMissing() call {
	input := toolInput{FilePath: s.absolute(s.text("missing.path"))}
	return newCall("Read", transcript.Read, input, s.text("read.error")).failing()
}

func (s *session) grep(m *module, pattern string) call {
	var hits []string
	for _, f := range m.files {
		for i, l := range f.lines {
			if strings.Contains(l.text, pattern) {
				l.shown++
				hits = append(hits, f.path+":"+strconv.Itoa(i+1)+":"+l.text)
			}
		}
	}
	s.set("pattern", pattern)
	input := toolInput{Pattern: pattern, Path: s.absolute(m.dir), OutputMode: "content"}
	return newCall("Grep", transcript.Search, input, cmp.Or(strings.Join(hits, "\n"), "No matches found")).
		withSite(&site{style: matchStyle, dir: m.dir, pattern: pattern})
}

func (s *session) glob(m *module) call {
	paths := list.Map(m.files, func(f *file) string { return s.absolute(f.path) })
	input := toolInput{Pattern: s.text("source.glob"), Path: s.absolute(m.dir)}
	return newCall("Glob", transcript.Search, input, strings.Join(paths, "\n"))
}

// edit adds statements to a function that the agent knows, the first by the given
// rule, and may drop one. Like a real edit it quotes unchanged lines around them.
func (s *session) edit(fn *function, rule string) call {
	f := fn.file
	closing := len(fn.blocks) - 1
	at := s.between(1, closing-1)
	end := at + s.IntN(2)
	from := max(at-s.between(1, 3), 0)
	to := min(end+s.between(0, 2), closing)
	if f.lines.count(fn.span(from, to)) > 1 {
		from = 0 // The signature makes the quotation unique, as the tool demands.
	}
	s.enter(f, s.earlierFunction)
	added := slices.Concat(s.code(rule, 1), s.code("code.statement", s.heavyTailed(1, 12)))
	h := hunk{fn.offset(from) + 1, fn.span(from, at), fn.span(at, end), slices.Concat(added...), fn.span(end, to)}
	input := toolInput{FilePath: s.absolute(f.path), Old: fn.span(from, to).show(), New: slices.Concat(h.before, h.added, h.after).show()}
	fn.replace(at, end, added)
	s.noteChange(f, h)
	s.pointAt(fn)
	s.set("written", input.FilePath)
	return newCall("Edit", transcript.Edit, input, s.text("edit.done"))
}

// editBlind guesses at the text of a function, which the tool refuses.
func (s *session) editBlind(fn *function) call {
	s.enter(fn.file, s.earlierFunction)
	s.pointAt(fn)
	guess := s.text("code.guard") + "\n" + s.text("code.statement")
	input := toolInput{FilePath: s.absolute(fn.file.path), Old: guess, New: guess + "\n" + s.text("code.statement")}
	return newCall("Edit", transcript.Edit, input, s.text("edit.error")).failing()
}

// writeFile adds a file to m, built on functions that the agent saw before.
func (s *session) writeFile(m *module) call {
	f := s.addFile(m, s.heavyTailed(4, 20), s.earlierFunction)
	s.learn(f.functions)
	s.pointAt(f.functions[0])
	s.noteChange(f, hunk{line: 1, added: slices.Clone(f.lines)})
	input := toolInput{FilePath: s.absolute(f.path), Content: f.lines.show() + "\n"}
	s.set("written", input.FilePath)
	return newCall("Write", transcript.Edit, input, s.text("write.done"))
}
