package synth

import (
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// A task is what the agent does between one prompt and the next. Its name
// selects the phrases "prompt.NAME" and "report.NAME".
type task struct {
	name   string
	script func(*session)
}

// tasks lists a task twice to make it twice as common.
var tasks = []task{
	{"bug", (*session).fixBug},
	{"bug", (*session).fixBug},
	{"feature", (*session).addFeature},
	{"incident", (*session).traceIncident},
	{"question", (*session).answerQuestion},
	{"tidy", (*session).tidyUp},
}

// work plays tasks until the calls run out.
func (s *session) work() {
	for range s.between(8, 24) {
		s.addCommit(s.text("history.title"), s.text("history.stat"))
	}
	for s.callsLeft > 0 {
		first := len(s.messages) == 0
		t := pick(s.chooser, tasks)
		fresh := first || s.chance(45)
		if fresh {
			s.modules = append(s.modules, s.newModule())
			s.chooseTarget(s.modules[len(s.modules)-1])
		} else {
			s.chooseTarget(pickEarlier(s.chooser, s.modules))
		}
		s.say(transcript.User, "prompt."+t.name)
		if first {
			s.narratedReply("say.start", s.gitLog(len(s.commits)), s.shell("ci.list", plainStyle))
		}
		if fresh {
			s.survey()
		}
		t.script(s)
		if s.callsLeft > 0 {
			s.say(transcript.Assistant, "report."+t.name)
		} else {
			s.say(transcript.Assistant, "report.unfinished")
		}
	}
}

// chooseTarget chooses the next task's target in m, and the story that is told about it.
func (s *session) chooseTarget(m *module) {
	s.target = pick(s.chooser, m.functions)
	f := s.target.file
	s.set("module", m.name)
	s.set("dir", m.dir)
	s.set("path", f.path)
	s.set("file", f.name)
	s.set("fn", s.target.name)
	s.set("fn.type", f.subject)
	s.set("thing", f.argument)
	s.set("flaw", s.text("flaws"))
	s.set("wish", s.text("wishes"))
}

func (s *session) fixBug() {
	s.reply("say.test", s.runTests(false))
	s.study()
	s.probe(s.between(0, 3))
	s.narratedReply("say.cause", s.edit(s.target, "code.guard"))
	if s.chance(20) {
		s.reply("say.test", s.runTests(false))
		s.narratedReply("say.again", s.edit(s.target, "code.guard"))
	}
	s.editElsewhere(s.between(0, 2))
	s.finish()
}

func (s *session) addFeature() {
	s.study()
	if s.chance(45) {
		s.reply("say.delegate", s.askAgent())
	}
	s.todos = nil
	for _, rule := range []string{"todo.write", "todo.wire", "todo.callers", "todo.test"} {
		s.todos = append(s.todos, todo{Content: s.text(rule)})
	}
	s.narratedReply("say.plan", s.writeTodos(0))
	for range s.between(1, 2) {
		s.reply("say.write", s.writeFile(s.target.file.module))
	}
	s.reply("", s.writeTodos(1))
	s.reply("say.edit", s.edit(s.target, "code.statement"))
	s.reply("", s.writeTodos(2))
	s.editElsewhere(s.between(1, 4))
	s.reply("", s.writeTodos(3))
	s.finish()
	s.reply("", s.writeTodos(len(s.todos)))
}

func (s *session) traceIncident() {
	s.reply("say.probe", s.shell("logs", logStyle))
	s.probe(s.between(2, 6))
	if s.chance(35) {
		s.reply("say.delegate", s.askAgent())
	}
	s.study()
	s.narratedReply("say.cause", s.edit(s.target, "code.guard"))
	s.editElsewhere(s.between(0, 2))
	s.finish()
}

func (s *session) answerQuestion() {
	s.study()
	s.probe(s.between(0, 3))
}

func (s *session) tidyUp() {
	s.study()
	s.reply("say.edit", s.edit(s.target, "code.statement"))
	s.editElsewhere(s.between(1, 5))
	s.finish()
}

// survey is the first look at the target's module.
func (s *session) survey() {
	m := s.target.file.module
	if s.chance(40) {
		s.reply("say.survey", s.glob(m))
	} else {
		s.reply("say.survey", s.listFiles(m))
	}
	if s.chance(12) {
		s.reply("", s.readMissing())
	}
	unread := slices.DeleteFunc(slices.Clone(m.files), func(f *file) bool { return f == s.target.file })
	var reads []call
	for _, f := range unread[:min(len(unread), s.between(1, 3))] {
		reads = append(reads, s.read(f.functions[0], true))
	}
	s.reply("say.read", reads...)
}

// study finds the target, and reads it unless the agent trusts its memory.
func (s *session) study() {
	m := s.target.file.module
	located := s.target.known
	if s.chance(65) {
		pattern := s.target.name
		if s.chance(60) {
			pattern = s.text("search.pattern")
		}
		located = located || pattern == s.target.name
		s.reply("say.search", s.grep(m, pattern))
	}
	if !s.target.known && s.chance(10) {
		s.reply("", s.editBlind(s.target))
	}
	if !s.target.known || s.chance(40) {
		s.reply("say.read", s.read(s.target, !located || s.chance(20)))
	}
	if other := pick(s.chooser, m.functions); !other.known && s.chance(60) {
		s.reply("say.read", s.read(other, true))
	}
}

// editElsewhere changes n functions seen at any time before, mostly from memory.
func (s *session) editElsewhere(n int) {
	for range n {
		fn := pickEarlier(s.chooser, s.known.seen)
		if s.chance(30) {
			s.reply("say.reread", s.read(fn, s.chance(20)))
		}
		s.reply("say.edit", s.edit(fn, "code.statement"))
	}
}

// probe looks around the running system and the history, n times.
func (s *session) probe(n int) {
	for range n {
		calls := []call{s.inspect()}
		if s.chance(35) {
			calls = append(calls, s.inspect())
		}
		s.reply("say.probe", calls...)
	}
}

func (s *session) inspect() call {
	switch roll := s.IntN(100); {
	case roll < 12:
		return s.shell("logs", logStyle)
	case roll < 32:
		return s.shell("json", jsonStyle)
	case roll < 44:
		return s.shell("binary", plainStyle)
	case roll < 54:
		return s.printFunction(pickEarlier(s.chooser, s.known.seen))
	case roll < 58:
		return s.gitLog(s.between(3, 12))
	case roll < 62:
		return s.shell("mishap", plainStyle)
	}
	return s.shell("chore", plainStyle)
}

// finish builds and tests the task's changes, and usually commits them.
func (s *session) finish() {
	if s.chance(15) {
		s.reply("say.build", s.shell("build.fail", plainStyle))
		s.reply("say.mend", s.edit(s.target, "code.statement"))
	}
	if s.chance(40) {
		s.reply("say.build", s.shell("build.pass", plainStyle))
	}
	s.reply("say.test", s.runTests(true))
	if s.chance(45) {
		s.reply("say.try", s.shell("script", plainStyle))
	}
	switch roll := s.IntN(100); {
	case roll < 15:
		s.reply("say.review", s.gitStatus(), s.gitDiff())
	case roll < 40:
		s.reply("say.review", s.gitStatus())
	}
	if s.chance(70) {
		s.reply("say.commit", s.gitCommit())
	}
}
