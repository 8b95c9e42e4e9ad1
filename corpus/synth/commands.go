package synth

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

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
