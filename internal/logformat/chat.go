package logformat

import (
	"bufio"
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// A chat is a list of messages as one of the model APIs takes them. Its entries say which API or agent it is from.
type chat []*chatEntry

// A chatEntry is a message, or an item of the Responses API.
type chatEntry struct {
	chatMessage
	Type   string                    `json:"type"`
	Others map[string]jsontext.Value `json:",embed"`

	raw  jsontext.Value
	line int
}

// text returns a member that is a string, or "".
func (e *chatEntry) text(name string) string {
	return stringOrNothing(e.Others[name])
}

// isChatEntry reports whether an object is an entry of a chat, though it may be of a dialect that we refuse.
func isChatEntry(object fields) bool {
	if role := object["role"]; slices.Contains(chatRoles, role) || isForeignRole(role) {
		return object.has("content") || object.has("tool_calls") || object.has("function_call") || object.has("parts")
	}
	return object.has("type", "call_id") && isResponseItem(object["type"]) || object["type"] == "reasoning" && object.has("summary")
}

// chatLists are the members under which a document may have a chat. The empty name stands for the document itself.
var chatLists = []string{"", "messages", "input", "items"}

// messageList names the list that holds a document's chat, which it must have.
func (d *document) messageList() string { return chatLists[slices.IndexFunc(chatLists, d.hasChat)] }

func isChat(d *document) bool { return slices.ContainsFunc(chatLists, d.hasChat) }

// hasChat reports whether one of the first elements of a list is a chat's. An agent may put notes of its own before them.
func (d *document) hasChat(list string) bool {
	const most = 4
	tried := 0
	for _, element := range d.elements(list) {
		if isChatEntry(fieldsOf(element)) {
			return true
		}
		tried++
		if tried == most {
			break
		}
	}
	return false
}

// readChat reads the chat of a document as one session.
func (d *document) readChat() error {
	line := d.lines.at(d.start)
	list := d.messageList()
	entries := d.chatEntries(list)
	if list == "input" {
		// A request may be saved together with its response.
		entries = append(entries, d.chatEntries("output")...)
	}
	s, err := entries.read(d.file)
	if err == nil && d.text("previous_response_id") != "" {
		first := &s.transcript.Stretches[0]
		doubt := transcript.Doubt{Line: line, Reason: "the request continues an earlier response, which the file does not have"}
		first.Doubts = slices.Insert(first.Doubts, 0, doubt)
	}
	return err
}

func (d *document) chatEntries(list string) chat {
	var entries chat
	for at, raw := range d.elements(list) {
		entry := &chatEntry{raw: raw, line: d.lines.at(at)}
		if d.file.decode(raw, entry.line, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// readChatLines reads a chat that has an entry on each line. It is one session, unless its entries name several.
func readChatLines(r *bufio.Reader, f *File) error {
	var ids []string
	chats := map[string]chat{}
	id := ""
	f.eachRecord(r, func(in *recordReader) error {
		entry := &chatEntry{line: in.line}
		if err := in.decode(&entry.raw); err != nil {
			return err
		}
		if err := unmarshal(entry.raw, entry); err != nil {
			return err
		}
		id = cmp.Or(entry.text("session_id"), entry.text("sessionId"), entry.text("conversation_id"), id)
		if chats[id] == nil {
			ids = append(ids, id)
		}
		chats[id] = append(chats[id], entry)
		return nil
	})
	if len(ids) == 0 && f.BadLines > 0 {
		return f.Problems[0]
	}
	for _, id := range ids {
		s, err := chats[id].read(f)
		if err != nil {
			return err
		}
		s.transcript.Session = id
	}
	return nil
}

// read adds the chat to f as a session. If it is of a dialect that we do not read, the error has the line that shows it.
func (c chat) read(f *File) (*session, error) {
	if line, err := c.refuseDialect(); err != nil {
		return nil, &textfile.LineError{File: f.Name, Line: line, Err: err}
	}
	var s *session
	switch {
	case slices.ContainsFunc(c, (*chatEntry).isFromCline):
		s = newSession(f, cline)
		readClineTask(s, c)
	case slices.ContainsFunc(c, (*chatEntry).isFromResponses):
		s = c.readEach(f, "openai-responses", (*session).responsesEntry)
	case slices.ContainsFunc(c, (*chatEntry).hasAnthropicBlock):
		s = c.readEach(f, "anthropic-messages", (*session).anthropicMessage)
	default:
		s = c.readEach(f, "openai-chat", (*session).openAIMessage)
	}
	s.end()
	return s, nil
}

// readEach starts a session, and adds each entry to it.
func (c chat) readEach(f *File, format string, add func(*session, *chatEntry)) *session {
	s := newSession(f, format)
	for _, e := range c {
		s.line = e.line
		add(s, e)
	}
	return s
}
