package logformat

import (
	"bufio"
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A geminiMessage is one of a Gemini CLI chat.
type geminiMessage struct {
	ID       string     `json:"id"`
	Type     string     `json:"type"`
	Content  content    `json:"content"`
	Model    string     `json:"model"`
	Thoughts []struct{} `json:"thoughts"`
	Tokens   struct {
		Input int `json:"input"`
	} `json:"tokens"`
	Calls []struct {
		ID     string       `json:"id"`
		Name   string       `json:"name"`
		Args   jstext.JSON  `json:"args"`
		Status string       `json:"status"`
		Result geminiResult `json:"result"`
	} `json:"toolCalls"`

	line int
}

// A geminiResult is the texts of what a call returned: a part, a list of parts or a string.
type geminiResult []string

func (r *geminiResult) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var part struct {
		Text     jstext.String `json:"text"`
		Function struct {
			Response jstext.JSON `json:"response"`
		} `json:"functionResponse"`
	}
	var err error
	switch dec.PeekKind() {
	case '[', 'n':
		var parts []geminiResult
		err = json.UnmarshalDecode(dec, &parts)
		*r = slices.Concat(parts...)
		return err
	case '"':
		err = part.Text.UnmarshalJSONFrom(dec)
	default:
		err = json.UnmarshalDecode(dec, &part)
	}
	response := fieldsOf([]byte(part.Function.Response))
	if *r = (geminiResult{cmp.Or(response["output"], response["error"], string(part.Text))}); (*r)[0] == "" && part.Function.Response != `{"output":""}` {
		(*r)[0] = string(part.Function.Response)
	}
	return err
}

// A geminiRecord is one line of the newer form, which is a log of changes to the list of messages.
type geminiRecord struct {
	geminiMessage
	Project  string  `json:"projectHash"`
	RewindTo *string `json:"$rewindTo"`
	Set      *struct {
		Messages []*geminiMessage `json:"messages"`
	} `json:"$set"`
}

var geminiShape = shapeOf(reflect.TypeFor[geminiRecord]())

func isGeminiHeader(r fields) bool { return r.has("sessionId", "projectHash") && !r.has("messages") }

func isGeminiDocument(d *document) bool { return d.has("sessionId") && d.has("projectHash") }

func readGeminiDocument(d *document, s *session) {
	s.transcript.Project = d.text("projectHash")
	eachElement(d, "messages", func(m *geminiMessage, line int) {
		m.line = line
		s.geminiMessage(m)
	})
}

// A geminiChat is the list of messages as the log has left it so far.
type geminiChat struct {
	*session
	list      []*geminiMessage
	positions map[string]int
	// kept is how many messages a compaction left at the start of the list, or 0.
	kept int
}

func readGeminiLog(r *bufio.Reader, f *File) error {
	chat := &geminiChat{session: newSession(f, "gemini-cli"), positions: map[string]int{}}
	f.eachRecord(r, geminiShape, func(in *recordReader) error {
		record := &geminiRecord{}
		if err := decode(in, record); err != nil {
			return err
		}
		switch record.line = in.line; {
		case record.RewindTo != nil:
			at := chat.positions[*record.RewindTo] // An unknown id rewinds everything.
			f.LeftOut[Abandoned] += len(chat.list) - at
			chat.truncate(at)
		case record.Set != nil && record.Set.Messages != nil:
			chat.replace(slices.DeleteFunc(record.Set.Messages, func(m *geminiMessage) bool { return m == nil }), in.line)
		case record.ID != "":
			chat.put(&record.geminiMessage)
		case record.Project != "":
			chat.transcript.Project = record.Project
		case record.Set == nil:
			f.unknown(in.line, record.Type)
		}
		return nil
	})
	chat.flush()
	chat.end()
	return nil
}

func (c *geminiChat) put(m *geminiMessage) {
	if at, known := c.positions[m.ID]; known && m.ID != "" {
		c.list[at] = m
	} else {
		c.positions[m.ID], c.list = len(c.list), append(c.list, m)
	}
}

func (c *geminiChat) truncate(n int) {
	for _, m := range c.list[n:] {
		delete(c.positions, m.ID)
	}
	c.list, c.kept = c.list[:n], min(c.kept, n)
}

// replace takes a list with a snapshot that the present one lacks for a compaction.
func (c *geminiChat) replace(list []*geminiMessage, line int) {
	snapshot := func(list []*geminiMessage) jstext.String {
		if at := slices.IndexFunc(list, (*geminiMessage).isSnapshot); at >= 0 {
			return list[at].Content[0].Text
		}
		return ""
	}
	kept := c.kept
	if now := snapshot(list); now != "" && now != snapshot(c.list) {
		c.flush()
		kept = len(list)
	}
	c.truncate(0)
	for _, m := range list {
		m.line = line
		c.put(m)
	}
	c.kept = min(kept, len(c.list))
}

// flush adds the list to the session.
func (c *geminiChat) flush() {
	add := func(list []*geminiMessage) {
		for _, m := range list {
			c.geminiMessage(m)
		}
	}
	if c.kept > 0 {
		c.compact(transcript.Compaction{TokensBefore: c.lastPromptTokens()}, func() { add(c.list[:c.kept]) })
	} else if len(c.messages) > 0 {
		c.end()
	}
	add(c.list[c.kept:])
}

func (m *geminiMessage) isSnapshot() bool {
	if m.Type != "user" || len(m.Content) == 0 {
		return false
	}
	text := strings.TrimSpace(string(m.Content[0].Text))
	return strings.Contains(text, "<state_snapshot>") && strings.HasSuffix(text, "</state_snapshot>")
}

func (s *session) geminiMessage(m *geminiMessage) {
	switch s.line = m.line; {
	case m.isSnapshot():
		s.tell(s.textOf(m.Content), transcript.Summary)
	case m.Type == "user":
		s.tell(s.textOf(m.Content), transcript.Author)
	case m.Type == "gemini":
		s.reply()
		if s.used(m.Model, m.Tokens.Input); len(m.Thoughts) > 0 {
			s.leaveOut(thinking)
		}
		s.say(s.textOf(m.Content))
		for _, call := range m.Calls {
			if s.call(call.ID, call.Name, call.Args); len(call.Result) > 0 {
				s.result(call.ID, strings.Join(call.Result, "\n"), failedIf(call.Status == "error" || call.Status == "cancelled"))
			}
		}
	case m.Type != "info" && m.Type != "error" && m.Type != "warning":
		s.unknown(m.Type)
	}
}
