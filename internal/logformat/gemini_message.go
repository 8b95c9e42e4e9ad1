package logformat

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A geminiMessage is one of a Gemini CLI chat. A reply has its calls in Calls, in Content, or in both.
// Their results are in Calls too, and newer versions repeat them in the user's next message, as they are sent.
type geminiMessage struct {
	ID       string      `json:"id"`
	Type     string      `json:"type"`
	Content  geminiParts `json:"content"`
	Model    string      `json:"model"`
	Thoughts []struct{}  `json:"thoughts"`
	Tokens   struct {
		Input int `json:"input"`
	} `json:"tokens"`
	Calls []geminiCall `json:"toolCalls"`

	line       int
	isSnapshot bool
}

type geminiCall struct {
	ID     string      `json:"id"`
	Name   string      `json:"name"`
	Args   jstext.JSON `json:"args"`
	Status string      `json:"status"`
	Result geminiParts `json:"result"`
}

type geminiResponse struct {
	ID    string      `json:"id"`
	Name  string      `json:"name"`
	Value jstext.JSON `json:"response"`
	Media []struct{}  `json:"parts"`
}

type geminiPart struct {
	Text     jstext.String   `json:"text"`
	Thought  bool            `json:"thought"`
	Call     *geminiCall     `json:"functionCall"`
	Response *geminiResponse `json:"functionResponse"`
	Inline   *struct{}       `json:"inlineData"`
	File     *struct{}       `json:"fileData"`
}

// geminiParts is written as a part, a string, or a list of either.
type geminiParts []geminiPart

func (p *geminiParts) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '[', 'n':
		var lists []geminiParts
		err := json.UnmarshalDecode(dec, &lists)
		*p = slices.Concat(lists...)
		return err
	case '"':
		*p = make(geminiParts, 1)
		return (*p)[0].Text.UnmarshalJSONFrom(dec)
	}
	*p = make(geminiParts, 1)
	return json.UnmarshalDecode(dec, &(*p)[0])
}

// The host puts these in the model's mouth, after a snapshot and after an interruption.
const (
	geminiAcknowledgement = "Got it. Thanks for the additional context!"
	geminiInterruption    = "[The previous response was interrupted before it completed.]"
)

// geminiHostText matches the start of what the host writes under the user's role.
var geminiHostText = regexp.MustCompile(`^\s*(?:<(?:session_context|hook_context|system_note)>` +
	`|\[System: |System: Potential loop|(?:System: )?Please continue\.$` +
	`|This is the Gemini CLI\. |I ran the following shell command:\n|- \*\*Workspace Directories:|User has manually exited Plan Mode\.` +
	`|Here is (?:a summary of changes in )?the user's editor context|\[Binary content omitted ` +
	`|You have (?:stopped calling tools without finishing|exceeded the time limit|exceeded the maximum number of turns)\. )`)

// geminiAttachments starts the part that follows a prompt which names files. The parts after it have their text.
const geminiAttachments = "--- Content from referenced "

// geminiExitLines matches the end of a shell result, from an exit code other than 0 on.
var geminiExitLines = regexp.MustCompile(`^\nExit Code: -?[1-9]\d*` +
	`(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*(?:\n</untrusted_context>)?\s*$`)

// isNotice reports whether the message is only for the screen.
func (m *geminiMessage) isNotice() bool {
	return m.Type == "info" || m.Type == "error" || m.Type == "warning"
}

// isFromModel reports whether the message was written as a reply came in. The host's copies lack these fields.
func (m *geminiMessage) isFromModel() bool {
	return m.Model != "" || m.Tokens.Input > 0 || len(m.Calls) > 0
}

func (m *geminiMessage) lastText() string {
	if len(m.Content) == 0 {
		return ""
	}
	return string(m.Content[len(m.Content)-1].Text)
}

func hasSnapshotTags(text string) bool {
	return strings.HasSuffix(strings.TrimSpace(text), "</state_snapshot>") && strings.Contains(text, "<state_snapshot>")
}

// withResponseIDs adds to ids, which may be nil, those of the calls that m answers.
func withResponseIDs(ids map[string]bool, m *geminiMessage) map[string]bool {
	for _, part := range m.Content {
		if part.Response == nil {
			continue
		}
		if ids == nil {
			ids = map[string]bool{}
		}
		ids[part.Response.ID] = true
	}
	return ids
}

// show adds messages to the session. answered has the ids of the calls that are answered after them.
func (c *geminiChat) show(messages []*geminiMessage, answered map[string]bool) {
	answered = maps.Clone(answered)
	for _, m := range messages {
		answered = withResponseIDs(answered, m)
	}
	for _, m := range messages {
		c.line = m.line
		switch {
		case m.Type == "user":
			c.showUser(m)
		case m.Type == "gemini":
			c.showReply(m, answered)
		case m.isNotice():
			// Audio and video that a tool returned are logged as a notice.
			c.leaveOutMedia(m.Content)
		default:
			c.unknown(m.Type)
		}
	}
}

func (c *geminiChat) leaveOutMedia(parts geminiParts) {
	for _, part := range parts {
		if part.Inline != nil || part.File != nil || part.Response != nil && len(part.Response.Media) > 0 {
			c.leaveOut(images)
		}
	}
}

// showUser gives each part a message, since the host joins its own text to the user's.
func (c *geminiChat) showUser(m *geminiMessage) {
	c.leaveOutMedia(m.Content)
	attached := false
	for i, part := range m.Content {
		text := string(part.Text)
		attached = attached || strings.HasPrefix(strings.TrimSpace(text), geminiAttachments)
		switch {
		case part.Response != nil:
			c.showResult(part.Response, nil)
		case m.isSnapshot && i == len(m.Content)-1, !attached && hasSnapshotTags(text):
			c.tell(text, transcript.Summary)
		default:
			c.tell(text, hostIf(attached || geminiHostText.MatchString(text)))
		}
	}
}

func (c *geminiChat) showReply(m *geminiMessage, answered map[string]bool) {
	if text := m.lastText(); !m.isFromModel() && (text == geminiAcknowledgement || text == geminiInterruption) {
		c.spoke = false
		c.add(transcript.Message{Role: transcript.Assistant, Text: text, Origin: transcript.Host})
		return
	}
	c.reply()
	c.used(m.Model, m.Tokens.Input)
	c.leaveOutMedia(m.Content)
	if len(m.Thoughts) > 0 || slices.ContainsFunc(m.Content, func(part geminiPart) bool { return part.Thought }) {
		c.leaveOut(thinking)
	}
	callsInContent := false
	for _, part := range m.Content {
		if part.Call != nil {
			c.call(part.Call.ID, part.Call.Name, part.Call.Args)
			callsInContent = true
		} else if !part.Thought {
			c.say(string(part.Text))
		}
	}
	for _, call := range m.Calls {
		// A new call may repeat an old id. One that is shown again may have failed by its exit code.
		c.failed[call.ID] = call.Status == "error" || call.Status == "cancelled" || c.again && c.failed[call.ID]
		if !callsInContent {
			c.call(call.ID, call.Name, call.Args)
		}
	}
	for _, call := range m.Calls {
		if !answered[call.ID] && len(call.Result) > 0 {
			c.showLoggedResult(&call)
		}
	}
}

// showLoggedResult adds the result that is logged with a call. That may hold the responses
// to all the calls of its reply, each followed by any further parts that its tool returned.
func (c *geminiChat) showLoggedResult(call *geminiCall) {
	parts := call.Result
	start := slices.IndexFunc(parts, func(part geminiPart) bool { return part.Response != nil && part.Response.ID == call.ID })
	parts = parts[max(start, 0):]
	if next := slices.IndexFunc(parts[1:], func(part geminiPart) bool { return part.Response != nil }); next >= 0 {
		parts = parts[:1+next]
	}
	c.leaveOutMedia(parts)
	response := &geminiResponse{ID: call.ID, Name: call.Name}
	if parts[0].Response != nil {
		response.Value = parts[0].Response.Value
	}
	var texts []string
	for _, part := range parts {
		if part.Text != "" {
			texts = append(texts, string(part.Text))
		}
	}
	c.showResult(response, texts)
}

// showResult adds a response, with any texts that follow it.
func (c *geminiChat) showResult(response *geminiResponse, texts []string) {
	value := fieldsOf(response.Value)
	if response.Value != "" {
		text := cmp.Or(value["output"], value["error"])
		if text == "" && response.Value != `{"output":""}` {
			text = string(response.Value)
		}
		texts = slices.Insert(texts, 0, text)
	}
	text := strings.Join(texts, "\n")
	if value["error"] != "" || KindOf(response.Name) == transcript.Shell && hasGeminiExitCode(text) {
		c.failed[response.ID] = true
	}
	c.result(response.ID, text, failedIf(c.failed[response.ID]))
}

func hasGeminiExitCode(text string) bool {
	at := strings.LastIndex(text, "\nExit Code: ")
	return at >= 0 && geminiExitLines.MatchString(text[at:])
}
