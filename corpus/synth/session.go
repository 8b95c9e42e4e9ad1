package synth

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/transcript"
)

// A session is a transcript in the making, with the repository that it is about.
type session struct {
	*writer
	root      string
	callsLeft int
	messages  []transcript.Message
	// sites are the results that could take a planted fact.
	sites []*site

	modules []*module
	// changed are the files that differ from the last commit.
	changed []*file
	// target is the function that the current task is about.
	target *function
	todos  []todo

	// What the agent has seen and may use again, oldest first.
	known   memory[*function]
	jobs    memory[string]
	commits []commit
}

// A memory keeps what a reply's results will show apart from what the agent has
// already seen, because the reply itself is written before they arrive.
type memory[T any] struct{ seen, coming []T }

func (m *memory[T]) arrive() {
	m.seen = append(m.seen, m.coming...)
	m.coming = nil
}

// A call is a tool use and its result, before they are laid out as messages.
type call struct {
	tool   string
	kind   transcript.ToolKind
	input  string
	output string
	failed bool
	// site is nil if no stray line would be believable in the output.
	site *site
}

// A toolInput has the arguments of all the tools. Only those that are set are written.
type toolInput struct {
	Command      string `json:"command,omitzero"`
	Description  string `json:"description,omitzero"`
	Prompt       string `json:"prompt,omitzero"`
	SubagentType string `json:"subagent_type,omitzero"`
	Todos        []todo `json:"todos,omitzero"`
	FilePath     string `json:"file_path,omitzero"`
	Offset       int    `json:"offset,omitzero"`
	Limit        int    `json:"limit,omitzero"`
	Old          string `json:"old_string,omitzero"`
	New          string `json:"new_string,omitzero"`
	Content      string `json:"content,omitzero"`
	Pattern      string `json:"pattern,omitzero"`
	Path         string `json:"path,omitzero"`
	OutputMode   string `json:"output_mode,omitzero"`
}

func newCall(tool string, kind transcript.ToolKind, input toolInput, output string) call {
	return call{tool: tool, kind: kind, input: string(must(json.Marshal(input))), output: output}
}

func (c call) failing() call {
	c.failed = true
	return c
}

func (c call) withSite(s *site) call {
	c.site = s
	return c
}

func newSession(w *writer, p project, calls int) *session {
	s := &session{writer: w, root: "/srv/src/" + p.name, callsLeft: calls}
	s.set("project", p.name)
	s.set("root", s.root)
	nouns := strings.Fields(p.nouns)
	s.define("noun", func() string { return pick(s.chooser, nouns) })
	now := time.Date(2025, time.March, s.between(1, 200), 9, 0, 0, 0, time.UTC)
	s.define("clock", func() string {
		now = now.Add(time.Duration(s.heavyTailed(1, 600)) * time.Second)
		return now.Format(time.RFC3339)
	})
	s.define("remark", func() string { return s.draft(pick(s.chooser, resultKinds)).line })
	s.define("line", func() string { return strconv.Itoa(s.target.offset(1) + 1) })
	s.define("near.fn", func() string { return s.mention(pick(s.chooser, s.target.file.module.functions)) })
	s.define("old.fn", s.earlierFunction)
	s.define("old.commit", s.earlierCommit)
	s.define("new.job", s.newJob)
	s.define("old.job", func() string { return pickEarlier(s.chooser, s.jobs.seen) })
	return s
}

func (s *session) newJob() string {
	job := s.text("serial")
	s.jobs.coming = append(s.jobs.coming, job)
	return job
}

// earlierFunction names a function seen before, other than the target if it can.
func (s *session) earlierFunction() string {
	fn := s.target
	for try := 0; try < 4 && fn == s.target && len(s.known.seen) > 0; try++ {
		fn = pickEarlier(s.chooser, s.known.seen)
	}
	return s.mention(fn)
}

// mention returns fn's name, and lets the rest of the sentence say where it is.
func (s *session) mention(fn *function) string {
	s.set("its.file", fn.file.name)
	s.set("its.path", fn.file.path)
	return fn.name
}

// learn notes that the agent has the text of some functions before it.
func (s *session) learn(functions []*function) {
	for _, fn := range functions {
		if !fn.known {
			fn.known = true
			s.known.coming = append(s.known.coming, fn)
		}
	}
}

// say adds a message that is only text.
func (s *session) say(role transcript.Role, rule string) {
	s.messages = append(s.messages, transcript.Message{Role: role, Text: strings.TrimSpace(s.text(rule))})
}

// reply makes calls in parallel, narrated as often as real replies are.
func (s *session) reply(narration string, calls ...call) {
	if !s.chance(35) {
		narration = ""
	}
	s.narratedReply(narration, calls...)
}

// narratedReply lays out one reply, a message to each block. Calls beyond the
// session's length are dropped, so that no script has to count.
func (s *session) narratedReply(narration string, calls ...call) {
	defer s.known.arrive()
	defer s.jobs.arrive()
	calls = calls[:min(len(calls), s.callsLeft)]
	if len(calls) == 0 {
		return
	}
	start := len(s.messages)
	if narration != "" {
		s.say(transcript.Assistant, narration)
	}
	ids := make([]string, len(calls))
	for i, c := range calls {
		ids[i] = "toolu_" + s.chars(base62, 16) + strconv.Itoa(s.callsLeft)
		s.callsLeft--
		s.messages = append(s.messages, transcript.Message{
			Role:      transcript.Assistant,
			Uses:      []transcript.ToolUse{{ID: ids[i], Tool: c.tool, Kind: c.kind, Input: c.input}},
			Continues: len(s.messages) > start,
		})
	}
	for i, c := range calls {
		result := transcript.ToolResult{ID: ids[i], Text: c.output}
		if c.failed {
			result.Status = transcript.Failed
		}
		if c.site != nil && strings.Count(c.output, "\n") >= 2 {
			c.site.message = len(s.messages)
			c.site.size = len(c.output)
			s.sites = append(s.sites, c.site)
		}
		s.messages = append(s.messages, transcript.Message{Role: transcript.User, Results: []transcript.ToolResult{result}})
	}
}
