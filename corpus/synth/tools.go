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

type todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

const exitCode = "Exit code "

// shell runs a rule of the form "description\ncommand⇒output". The command has
// failed if its output starts with an exit code.
func (s *session) shell(rule string, style style) call {
	request, output, _ := strings.Cut(s.text(rule), "⇒")
	description, command, _ := strings.Cut(request, "\n")
	c := newCall("Bash", transcript.Shell, toolInput{Command: command, Description: description}, strings.TrimRight(output, "\n"))
	c.failed = strings.HasPrefix(output, exitCode)
	return c.withSite(&site{style: style})
}

// runTests has one test for each function of the target's module. Only the
// target's can fail.
func (s *session) runTests(pass bool) call {
	functions := s.target.file.module.functions
	s.setNumber("count", len(functions))
	s.setNumber("others", len(functions)-1)
	s.define("rows", func() string {
		var rows strings.Builder
		for _, fn := range functions {
			if pass || fn != s.target {
				s.set("name", fn.name)
				rows.WriteString(s.text("test.row"))
			}
		}
		return rows.String()
	})
	if pass {
		return s.shell("test.pass", plainStyle)
	}
	return s.shell("test.fail", plainStyle)
}

func (s *session) listFiles(m *module) call {
	var rows strings.Builder
	for _, f := range m.files {
		s.set("name", f.name)
		s.setNumber("size", f.lines.size())
		rows.WriteString(s.text("ls.row"))
	}
	s.set("rows", rows.String())
	return s.shell("ls", plainStyle)
}

// printFunction reads fn through the shell, which gives code with no gutter.
func (s *session) printFunction(fn *function) call {
	first := fn.start + 1 // A function starts with a blank line.
	last := fn.end()
	lines := slices.Clone(fn.file.lines[first:last])
	s.set("name", s.mention(fn))
	s.setNumber("first", first+1)
	s.setNumber("last", last)
	s.set("rows", lines.show())
	return s.shell("sed", sourceStyle).withSite(&site{style: sourceStyle, source: lines})
}

func (s *session) askAgent() call {
	input := toolInput{Description: s.text("agent.title"), Prompt: s.text("agent.prompt"), SubagentType: "Explore"}
	return newCall("Task", transcript.Other, input, s.text("agent.report")).withSite(&site{style: reportStyle})
}

// writeTodos records the task's list, with its first done items finished.
func (s *session) writeTodos(done int) call {
	for i := range s.todos {
		switch {
		case i < done:
			s.todos[i].Status = "completed"
		case i == done:
			s.todos[i].Status = "in_progress"
		default:
			s.todos[i].Status = "pending"
		}
	}
	return newCall("TodoWrite", transcript.Other, toolInput{Todos: s.todos}, s.text("todo.done"))
}

type commit struct {
	hash, subject string
	// stat lists the files that it changed.
	stat string
}

const shortHash = 7

// A hunk is one change to a file, with the unchanged lines around it.
type hunk struct {
	line                          int
	before, removed, added, after block
}

func (h hunk) diff() string {
	var out strings.Builder
	context := len(h.before) + len(h.after)
	fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", h.line, context+len(h.removed), h.line, context+len(h.added))
	for i, b := range []block{h.before, h.removed, h.added, h.after} {
		for _, l := range b {
			out.WriteString(" -+ "[i:i+1] + l.text + "\n")
		}
	}
	return out.String()
}

func (s *session) noteChange(f *file, h hunk) {
	if f.hunks == nil {
		s.changed = append(s.changed, f)
	}
	f.hunks = append(f.hunks, h)
}

func (s *session) addCommit(subject, stat string) {
	c := commit{s.chars(alphabets["hex"], 40), subject, stat}
	s.commits = append(s.commits, c)
	s.describeCommit(c)
}

// describeCommit lets a template show c.
func (s *session) describeCommit(c commit) {
	s.set("commit.hash", c.hash)
	s.set("commit.short", c.hash[:shortHash])
	s.set("commit.subject", c.subject)
	s.set("commit.stat", c.stat)
}

func (s *session) earlierCommit() string {
	c := pickEarlier(s.chooser, s.commits)
	s.describeCommit(c)
	return c.hash[:shortHash]
}

// gitLog shows the newest n commits.
func (s *session) gitLog(n int) call {
	var rows []string
	for i := len(s.commits) - 1; i >= 0 && len(rows) < n; i-- {
		rows = append(rows, s.commits[i].hash[:shortHash]+" "+s.commits[i].subject)
	}
	s.setNumber("count", n)
	s.set("rows", strings.Join(rows, "\n"))
	return s.shell("git.log", plainStyle)
}

func (s *session) gitStatus() call {
	s.set("rows", s.eachChange(func(f *file) string { return "\n M " + f.path }))
	return s.shell("git.status", plainStyle)
}

func (s *session) gitDiff() call {
	s.set("rows", s.eachChange(func(f *file) string {
		diff := fmt.Sprintf("diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n", f.path)
		for _, h := range f.hunks {
			diff += h.diff()
		}
		return diff
	}))
	return s.shell("git.diff", plainStyle)
}

func (s *session) gitCommit() call {
	s.set("body", s.text("commit.body")) // First, since it may describe older commits.
	s.addCommit(s.text("commit.title"), s.eachChange(func(f *file) string {
		added, removed := 0, 0
		for _, h := range f.hunks {
			added += len(h.added)
			removed += len(h.removed)
		}
		return fmt.Sprintf("\n %s | +%d -%d", f.path, added, removed)
	}))
	for _, f := range s.changed {
		f.hunks = nil
	}
	s.changed = nil
	return s.shell("git.commit", plainStyle)
}

func (s *session) eachChange(describe func(*file) string) string {
	return strings.Join(list.Map(s.changed, describe), "")
}
