package logformat

import (
	"strconv"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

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
