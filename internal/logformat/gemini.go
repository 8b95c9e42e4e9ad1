package logformat

import (
	"bufio"
	"path/filepath"
	"slices"
)

const geminiCLI = "gemini-cli"

// A geminiRecord is one line of the newer form, which is a log of changes to the list of messages.
type geminiRecord struct {
	geminiMessage
	Session string `json:"sessionId"`
	Project string `json:"projectHash"`
	Kind    string `json:"kind"`

	RewindTo *string      `json:"$rewindTo"`
	Patch    *geminiPatch `json:"$patch"`
	Set      *struct {
		Messages []*geminiMessage `json:"messages"`
	} `json:"$set"`
}

// A geminiPatch updates messages, then removes some, and then moves those in Order to the end.
type geminiPatch struct {
	geminiUpdate
	Updates []geminiUpdate `json:"updates"`
	Remove  []string       `json:"removeIds"`
	Order   []string       `json:"orderIds"`
}

// A geminiUpdate replaces a message's content, or the results of some of its calls.
type geminiUpdate struct {
	ID      string       `json:"id"`
	Content *geminiParts `json:"content"`
	Calls   []geminiCall `json:"toolCalls"`
}

func isGeminiHeader(r fields) bool { return r.has("sessionId", "projectHash") && !r.has("messages") }

func isGeminiDocument(d *document) bool { return d.has("sessionId") && d.has("projectHash") }

func readGeminiDocument(d *document, s *session) {
	chat := newGeminiChat(s)
	chat.identify(d.text("sessionId"), d.text("projectHash"), d.text("kind"))
	eachElement(d, "messages", s, func(m *geminiMessage) {
		m.line = s.line
		chat.put(m)
	})
	chat.flush(nil)
}

func readGeminiLog(r *bufio.Reader, f *File) error {
	chat := newGeminiChat(newSession(f, geminiCLI))
	f.eachRecord(r, func(in *recordReader) error {
		record := &geminiRecord{}
		if err := in.decode(record); err != nil || f.refusal != nil {
			return err
		}
		record.line = in.line
		if current := chat.transcript.Session; record.isHeader() && current != "" && current != record.Session {
			chat.close()
			chat = newGeminiChat(newSession(f, geminiCLI))
		}
		chat.read(record)
		return nil
	})
	chat.close()
	return nil
}

func (r *geminiRecord) isHeader() bool { return r.ID == "" && r.Session != "" && r.Project != "" }

// identify takes what a header says. A subagent's log names its parent only by lying in chats/PARENT.
func (c *geminiChat) identify(id, project, kind string) {
	c.transcript.Session = id
	c.transcript.Project = project
	path, _ := filepath.Abs(c.file.Name) // Without a working directory the parent stays unknown.
	if folder := filepath.Dir(path); kind == "subagent" && filepath.Base(filepath.Dir(folder)) == "chats" {
		c.transcript.Parent = filepath.Base(folder)
	}
}

func (c *geminiChat) read(record *geminiRecord) {
	c.line = record.line
	switch {
	case record.RewindTo != nil:
		c.rewindTo(*record.RewindTo)
	case record.Patch != nil:
		c.patch(record.Patch)
	case record.ID != "":
		c.put(&record.geminiMessage)
	case record.Set != nil && record.Set.Messages != nil:
		list := slices.DeleteFunc(record.Set.Messages, func(m *geminiMessage) bool { return m == nil })
		for _, m := range list {
			m.line = record.line
		}
		c.file.countKept(c.line, max(len(c.slots)-len(list), 0), nil)
		c.rewrite(list)
	case record.isHeader():
		c.identify(record.Session, record.Project, record.Kind)
	case record.Set == nil:
		c.unknown(record.Type)
	}
}

func (c *geminiChat) patch(p *geminiPatch) {
	if p.ID == "" && p.Updates == nil && p.Remove == nil && p.Order == nil {
		c.unknown("$patch")
	}
	c.update(&p.geminiUpdate)
	for i := range p.Updates {
		c.update(&p.Updates[i])
	}
	removed := map[string]bool{}
	for _, id := range p.Remove {
		// Most removals are of notices, and those need no pass over the whole list.
		if m := c.find(id); m != nil && m.isNotice() {
			c.swap(m, nil)
		} else if m != nil {
			removed[id] = true
		}
	}
	if len(removed) == 0 && len(p.Order) == 0 {
		return
	}
	var moved []*geminiMessage
	for _, id := range p.Order {
		if m := c.find(id); m != nil && !removed[id] {
			moved = append(moved, m)
			removed[id] = true
		}
	}
	rest := slices.DeleteFunc(c.list(), func(m *geminiMessage) bool { return removed[m.ID] })
	c.file.countKept(c.line, len(c.slots), nil)
	c.rewrite(append(rest, moved...))
}

func (c *geminiChat) update(u *geminiUpdate) {
	old := c.find(u.ID)
	if old == nil {
		return
	}
	updated := *old
	if u.Content != nil {
		updated.Content = *u.Content
	}
	results := map[string]geminiParts{}
	for _, call := range u.Calls {
		results[call.ID] = call.Result
	}
	updated.Calls = slices.Clone(old.Calls)
	for i, call := range updated.Calls {
		if result, found := results[call.ID]; found {
			updated.Calls[i].Result = result
		}
	}
	c.file.countKept(c.line, len(updated.Calls), nil)
	c.swap(old, []*geminiMessage{&updated})
}
