package synth

import (
	"fmt"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
)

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
