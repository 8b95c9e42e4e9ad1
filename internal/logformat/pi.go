package logformat

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

// A piLink places an entry in the tree, which a session has from version 2.
type piLink struct {
	Type     string `json:"type"`
	ID       string `json:"id"`
	ParentID string `json:"parentId"`
}

// A piEntry is one line of a Pi session.
type piEntry struct {
	piLink
	Cwd     string    `json:"cwd"`
	Message piMessage `json:"message"`
	Content content   `json:"content"`

	Summary        jstext.String `json:"summary"`
	TokensBefore   int           `json:"tokensBefore"`
	FirstKeptID    string        `json:"firstKeptEntryId"`
	FirstKeptIndex *int          `json:"firstKeptEntryIndex"`

	// A context_edit gives its target new content or, with no Replacement, leaves it out.
	TargetID    string `json:"targetId"`
	Replacement *struct {
		Content content `json:"content"`
	} `json:"replacement"`

	line        int
	lacksParent bool
	// isMalformed is set if the entry could not be read, so that its parent may be lost.
	isMalformed bool
	// In a reply, rewound has the sizes of the requests that were abandoned since the reply before it.
	rewound []int
	// endsGroup is set if the next message of the branch is not a result.
	endsGroup bool
	// edit is the latest context_edit of the entry so far.
	edit *piEntry
}

var piBookkeeping = []string{"session", "model_change", "thinking_level_change", "custom", "label", "session_info", "usage"}

func isPiHeader(r fields) bool { return r["type"] == "session" && r.has("id", "cwd") }

func readPiLog(r *bufio.Reader, f *File) error {
	var all []*piEntry
	f.eachRecord(r, func(in *recordReader) error {
		entry := &piEntry{}
		err := decodeIf(in, entry, &entry.piLink, entry.changesContext)
		// A malformed entry keeps its place, in the tree and for a compaction that counts entries.
		if err != nil {
			entry = &piEntry{}
			_ = in.decode(&entry.piLink) // The fault is reported once.
			entry.Type = "custom"
			entry.isMalformed = true
		}
		entry.line = in.line
		all = append(all, entry)
		return err
	})
	for _, entries := range splitBefore(all, func(e *piEntry) bool { return e.Type == "session" }) {
		s := &piSession{session: newSession(f, "pi"), byID: map[string]*piEntry{}, groups: map[*piEntry]*piGroup{}}
		if header := entries[0]; header.Type == "session" {
			s.transcript.Session = header.ID
			s.transcript.Project = header.Cwd
		}
		s.read(f.piBranch(entries))
	}
	return nil
}

func (l *piLink) changesContext() bool {
	return slices.Contains([]string{"message", "custom_message", "branch_summary", "compaction", "context_edit"}, l.Type)
}

// piBranch returns the entries from the root to the last, and counts the other messages as rewound.
func (f *File) piBranch(entries []*piEntry) (branch []*piEntry) {
	links := make([]treeLink, len(entries))
	for i, entry := range entries {
		links[i] = treeLink{id: entry.ID, parent: entry.ParentID, isRoot: entry.ID != "" && entry.ParentID == "" && !entry.isMalformed}
	}
	var rewound []int
	for i, place := range branchTo(len(entries)-1, links) {
		entry := entries[i]
		if place.onBranch {
			entry.lacksParent = place.lacksParent
			if entry.Message.isWholeReply() {
				entry.rewound = rewound
				rewound = nil
			}
			branch = append(branch, entry)
		} else if entry.Type == "message" {
			f.LeftOut[Abandoned]++
			f.countBlocks(AbandonedCalls, entry.Message.Content, "toolCall")
			rewound = append(rewound, entry.Message.promptTokens())
		}
	}
	endsGroup := false
	for _, entry := range slices.Backward(branch) {
		entry.endsGroup = endsGroup
		if entry.isSent() {
			endsGroup = !entry.isResult()
		}
	}
	return branch
}

// isSent reports whether the entry is a message of the conversation.
func (e *piEntry) isSent() bool {
	if e.Type == "message" {
		return e.Message.Role != "system" && !e.Message.Excluded
	}
	return e.Type == "custom_message" || e.Type == "branch_summary"
}

func (e *piEntry) isResult() bool { return e.Type == "message" && e.Message.Role == "toolResult" }

// A piSession reads the entries of one branch.
type piSession struct {
	*session
	// byID has the messages so far, and groups the group of each that is in the current stretch.
	byID   map[string]*piEntry
	groups map[*piEntry]*piGroup
}

// A piGroup is one message with the results that follow it. Pi makes up a result for a call that has
// none, so an edit of one entry can change what is sent for another of its group.
type piGroup struct {
	entries []*piEntry
	section *section
}

func (s *piSession) read(branch []*piEntry) {
	positions := map[string]int{}
	start := 0
	for i, entry := range branch {
		positions[entry.ID] = i
		if entry.Type != "compaction" {
			continue
		}
		s.addEntries(branch[start:i])
		start = i
		first, found := positions[entry.FirstKeptID]
		if entry.FirstKeptID == "" || !found {
			first = min(max(*cmp.Or(entry.FirstKeptIndex, &i), 0), i)
		}
		s.line = entry.line
		s.groups = map[*piEntry]*piGroup{}
		s.compact(transcript.Compaction{TokensBefore: entry.TokensBefore}, func() {
			s.tell(piSummaryStart+string(entry.Summary)+"\n</summary>", transcript.Summary)
			s.file.kept.records += i - first
			s.addEntries(branch[first:i])
		})
	}
	s.addEntries(branch[start:])
	s.end()
}

// addEntries adds the groups among entries. Other entries take effect after the group in which they lie.
func (s *piSession) addEntries(entries []*piEntry) {
	for _, group := range splitBefore(entries, func(e *piEntry) bool { return e.isSent() && !e.isResult() }) {
		s.addGroup(group)
	}
}

func (s *piSession) addGroup(entries []*piEntry) {
	group := &piGroup{}
	for _, entry := range entries {
		s.line = entry.line
		if entry.lacksParent {
			s.doubt(missingParent)
		}
		if entry.isSent() {
			group.entries = append(group.entries, entry)
			s.byID[entry.ID] = entry
			s.groups[entry] = group
		}
	}
	group.section = s.addSection(func() { s.show(group.entries) })
	for _, entry := range entries {
		s.line = entry.line
		switch {
		case entry.isSent(), entry.Type == "compaction":
		case entry.Type == "context_edit":
			s.applyEdit(entry)
		case entry.Type == "message":
			if entry.Message.Role == "system" {
				s.leaveOut(systemPrompts)
			}
		case !slices.Contains(piBookkeeping, entry.Type):
			s.unknown(entry.Type)
		}
	}
}

func (s *piSession) applyEdit(edit *piEntry) {
	target := s.byID[edit.TargetID]
	// A compaction keeps an entry as it was last edited.
	if target == nil || edit.TargetID == "" || s.again {
		return
	}
	target.edit = edit
	if group := s.groups[target]; group != nil {
		s.file.countKept(s.line, len(group.entries), nil)
		s.replaceSection(group.section, func() { s.show(group.entries) })
	}
}

type piMessage struct {
	Role       string  `json:"role"`
	Content    content `json:"content"`
	Model      string  `json:"model"`
	StopReason string  `json:"stopReason"`
	Usage      struct {
		Input      int `json:"input"`
		CacheRead  int `json:"cacheRead"`
		CacheWrite int `json:"cacheWrite"`
	} `json:"usage"`
	CallID  string `json:"toolCallId"`
	IsError *bool  `json:"isError"`

	piCommand
}

// A piCommand is a shell command that the user ran.
type piCommand struct {
	Command     jstext.String `json:"command"`
	Output      jstext.String `json:"output"`
	ExitCode    int           `json:"exitCode"`
	Cancelled   bool          `json:"cancelled"`
	Truncated   bool          `json:"truncated"`
	OutputPath  string        `json:"fullOutputPath"`
	OutputError string        `json:"fullOutputError"`
	Excluded    bool          `json:"excludeFromContext"`
}

// Pi adds these words as it sends a request. They are not in its log.
const (
	piSummaryStart       = "The conversation history before this point was compacted into the following summary:\n\n<summary>\n"
	piBranchSummaryStart = "The following is a summary of a branch that this conversation came back from:\n\n<summary>\n"
	piMissingResult      = "No result provided"
)

// UnsentCalls is the key of [File.LeftOut] for the calls of replies that failed, which the model is not sent again.
const UnsentCalls = "calls of aborted replies"

func (m *piMessage) promptTokens() int { return m.Usage.Input + m.Usage.CacheRead + m.Usage.CacheWrite }

func (m *piMessage) isWholeReply() bool {
	return m.Role == "assistant" && m.StopReason != "aborted" && m.StopReason != "error"
}

// sentContent is the content of a message, as it was last edited.
func (e *piEntry) sentContent() content {
	switch {
	case e.edit != nil:
		return e.edit.Replacement.Content
	case e.Type == "custom_message":
		return e.Content
	}
	return e.Message.Content
}

// show adds the entries of a group.
func (s *piSession) show(entries []*piEntry) {
	var calls []string
	answered := map[string]bool{}
	for _, entry := range entries {
		if entry.edit != nil && entry.edit.Replacement == nil {
			continue
		}
		s.line = entry.line
		m := &entry.Message
		switch {
		case entry.Type == "branch_summary":
			if entry.Summary != "" {
				s.tell(piBranchSummaryStart+string(entry.Summary)+"</summary>", transcript.Host)
			}
		case entry.Type == "custom_message" && s.justCompacted():
			text := s.textOf(entry.sentContent())
			s.tell(text, transcript.Host)
			if quotation.In(text) {
				s.Opening.Kept = len(s.Messages)
			}
		case entry.Type == "custom_message", m.Role == "custom", m.Role == "hookMessage":
			s.tell(s.textOf(entry.sentContent()), transcript.Host)
		case m.Role == "user":
			s.tell(s.textOf(entry.sentContent()), transcript.Author)
		case m.Role == "assistant":
			calls = s.showReply(entry)
		case m.Role == "toolResult":
			s.result(m.CallID, s.textOf(entry.sentContent()), transcript.StatusOf(m.IsError))
			answered[m.CallID] = true
		case m.Role == "bashExecution":
			s.tell(m.text(), transcript.Host)
		default:
			s.unknown("role " + m.Role)
		}
	}
	for _, id := range calls {
		if !answered[id] && entries[len(entries)-1].endsGroup {
			s.result(id, piMissingResult, transcript.Failed)
		}
	}
}

// showReply returns the ids of the calls that it added.
func (s *piSession) showReply(entry *piEntry) (calls []string) {
	m := &entry.Message
	if !m.isWholeReply() {
		for _, b := range m.Content {
			if b.Type == "toolCall" {
				s.leaveOut(UnsentCalls)
			}
		}
		return nil
	}
	s.passRewound(entry.rewound...)
	s.reply()
	s.used(m.Model, m.promptTokens())
	for _, b := range entry.sentContent() {
		if b.Type == "toolCall" {
			s.call(b.ID, b.Name, b.Arguments)
			calls = append(calls, b.ID)
		} else {
			s.say(s.textOf(content{b}))
		}
	}
	return calls
}

// text is how Pi tells the model of the command.
func (c *piCommand) text() string {
	output := "(no output)"
	if c.Output != "" {
		output = "```\n" + string(c.Output) + "\n```"
	}
	text := "Ran `" + string(c.Command) + "`\n" + output
	if c.Cancelled {
		text += "\n\n(command cancelled)"
	} else if c.ExitCode != 0 {
		text += "\n\nCommand exited with code " + strconv.Itoa(c.ExitCode)
	}
	switch {
	case !c.Truncated:
	case c.OutputPath != "":
		text += "\n\n[Output truncated. Full output: " + c.OutputPath + "]"
	case c.OutputError != "":
		text += "\n\n[Output truncated. Could not save the full output: " + c.OutputError + "]"
	default:
		text += "\n\n[Output truncated]"
	}
	return text
}
