package logformat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// An openCode2Message is a message of OpenCode 2. Its type says which of the fields it has.
type openCode2Message struct {
	ID     string        `json:"id"`
	Type   string        `json:"type"`
	Status string        `json:"status"`
	Text   jstext.String `json:"text"`
	Time   struct {
		Completed float64 `json:"completed"`
	} `json:"time"`
	Metadata struct {
		// Background marks a command of the user's that the model is not shown.
		Background jstext.JSON `json:"background"`
		// KeepID and Recent give a compaction's tail: by its first message, or already as text.
		// Plugins may put any value in metadata, so neither has to be a string.
		KeepID jstext.JSON `json:"keepID"`
		Recent jstext.JSON `json:"recent"`
	} `json:"metadata"`

	Files  []openCodeFile  `json:"files"`
	Skills []openCodeSkill `json:"skills"`
	// Name is that of a skill.
	Name string `json:"name"`

	Model   openCodeModel   `json:"model"`
	Content []openCode2Part `json:"content"`
	Tokens  openCodeTokens  `json:"tokens"`

	Command jstext.String `json:"command"`
	Output  struct {
		Text jstext.String `json:"output"`
	} `json:"output"`

	Location struct {
		Directory string `json:"directory"`
	} `json:"location"`

	Summary jstext.String `json:"summary"`
	// Native holds the new context if the provider made the compaction.
	Native openCodeNative `json:"native"`
	// Recent and ProviderContext are where early builds kept the tail and the provider's compaction.
	Recent          jstext.String  `json:"recent"`
	ProviderContext openCodeNative `json:"providerContext"`

	line int
}

type openCodeModel struct {
	Provider string `json:"providerID"`
	ID       string `json:"id"`
}

type openCodeSkill struct {
	Name string        `json:"name"`
	Text jstext.String `json:"text"`
}

type openCode2Part struct {
	Type string        `json:"type"`
	Text jstext.String `json:"text"`

	ID   string `json:"id"`
	Name string `json:"name"`
	// Executed marks a call that ran on the provider's side.
	Executed bool `json:"executed"`
	State    struct {
		Status   string           `json:"status"`
		Input    jstext.JSON      `json:"input"`
		Content  []openCodeOutput `json:"content"`
		Error    jstext.JSON      `json:"error"`
		Metadata openCodeExit     `json:"metadata"`
	} `json:"state"`
}

// An openCodeOutput is a text or a file that a tool returned.
type openCodeOutput struct {
	Type string        `json:"type"`
	Text jstext.String `json:"text"`
	MIME string        `json:"mime"`
	Name string        `json:"name"`
}

var openCode2Bookkeeping = []string{"idle", "agent-switched", "model-switched"}

// An openCode2Reader rebuilds a session of OpenCode 2.
type openCode2Reader struct {
	*session
	log []*openCode2Message
	// compactedFor is set while the context starts with a provider's own compaction, which only that model is sent.
	compactedFor *openCodeModel
}

func readOpenCode2(s *session, info *openCodeInfo, messages []*openCode2Message) {
	info.describe(s)
	end := slices.IndexFunc(messages, func(m *openCode2Message) bool { return m.ID == info.Revert.Message })
	if info.Revert.Message != "" && end >= 0 {
		for _, m := range messages[end:] {
			if !slices.Contains(openCode2Bookkeeping, m.Type) {
				s.file.LeftOut[Abandoned]++
			}
		}
		messages = messages[:end]
	}
	r := &openCode2Reader{session: s, log: messages}
	positions := map[string]int{}
	for i, m := range messages {
		positions[m.ID] = i
		r.line = m.line
		if m.Type != "compaction" {
			r.message(m)
			continue
		}
		tailStart := stringOrNothing(m.Metadata.KeepID)
		start, found := positions[tailStart]
		if !found || tailStart == "" {
			start = i
		}
		r.compacted(m, messages[start:i])
	}
}

func (r *openCode2Reader) message(m *openCode2Message) {
	switch m.Type {
	case "user":
		r.prompt(m)
	case "assistant":
		r.answer(m)
	case "synthetic", "skill":
		r.tell(string(m.Text), transcript.Host)
	case "location-switched":
		r.tell(m.newDirectory(), transcript.Host)
	case "shell":
		if m.isShownCommand() {
			const form = "The following shell command was executed by the user:\n\nCommand:\n"
			r.tell(form+string(m.Command)+"\n\nOutput:\n"+string(m.Output.Text), transcript.Host)
		}
	case "system":
		r.leaveOut(systemPrompts)
	default:
		if !slices.Contains(openCode2Bookkeeping, m.Type) {
			r.unknown(m.Type)
		}
	}
}

func (m *openCode2Message) newDirectory() string {
	return "The working directory has been changed to " + m.Location.Directory + "."
}

func (m *openCode2Message) isShownCommand() bool {
	return m.Metadata.Background != "true" && m.Status != "running"
}

func (r *openCode2Reader) prompt(m *openCode2Message) {
	for _, skill := range m.Skills {
		r.tell(string(skill.Text), transcript.Host)
	}
	r.tell(string(m.Text), transcript.Author)
	for _, file := range m.Files {
		if text, readable := file.text(); readable {
			r.tell(text, transcript.Host)
		} else {
			r.leaveOut(attachments)
		}
	}
}

// answer adds a reply. As in a request, the results come after all the calls.
func (r *openCode2Reader) answer(m *openCode2Message) {
	if len(m.Content) == 0 && m.Tokens.prompt() == 0 {
		return
	}
	if r.compactedFor != nil && *r.compactedFor != m.Model {
		r.doubt("the model changed after a compaction that only the earlier model can read")
		r.compactedFor = nil
	}
	r.reply()
	r.used(m.Model.ID, m.Tokens.prompt())
	var calls []*openCode2Part
	for i := range m.Content {
		switch part := &m.Content[i]; part.Type {
		case "text":
			r.say(string(part.Text))
		case "reasoning":
			r.leaveOut(thinking)
		case "tool":
			r.call(part.ID, part.Name, part.State.Input)
			if part.Executed {
				r.outcome(part, true)
			} else {
				calls = append(calls, part)
			}
		default:
			r.unknown("assistant/" + part.Type)
		}
	}
	for _, call := range calls {
		r.outcome(call, m == r.log[len(r.log)-1])
	}
}

// outcome adds a call's result in the form that OpenCode sends. Unless mayLackResult is set, a call that never ended gets an error.
func (r *openCode2Reader) outcome(call *openCode2Part, mayLackResult bool) {
	state := &call.State
	var texts []string
	for _, output := range state.Content {
		switch {
		case output.Type == "file":
			r.leaveOut(attachments)
		case output.Type != "text":
			r.unknown("tool/" + output.Type)
		case output.Text != "":
			texts = append(texts, string(output.Text))
		}
	}
	switch {
	case state.Status == "completed":
		text := strings.Join(texts, "\n")
		if text == "" && !slices.ContainsFunc(state.Content, func(output openCodeOutput) bool { return output.Type != "text" }) {
			text = "(no tool output)"
		}
		if text == clearedNote {
			r.doubt("OpenCode 2 copied this result from OpenCode 1 without its text")
		}
		r.result(call.ID, text, failedIf(state.Metadata.failed()))
	case state.Status == "error":
		for i, text := range texts {
			texts[i] = `{"type":"text","text":` + jstext.Quote(text) + "}"
		}
		r.result(call.ID, `{"error":`+string(cmp.Or(state.Error, "{}"))+`,"content":[`+strings.Join(texts, ",")+"]}", transcript.Failed)
	case !mayLackResult:
		r.result(call.ID, "Tool result missing", transcript.Failed)
	}
}
