package logformat

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/textfile"
)

// openCodeRows are the rows of one session of OpenCode's database, not yet decoded.
type openCodeRows struct {
	version  int
	info     openCodeInfo
	messages []openCodeRow
	// parts has the parts of each message, by its id. texts has the attached texts that are stored apart from their prompts, by hash.
	parts, texts map[string][]openCodeRow
}

// An openCodeRow is a message or a part. Its data is the JSON of an export, without the fields that have columns.
type openCodeRow struct {
	id, kind string
	data     []byte
}

// These queries select the rows of a session in order: the key of a row's group, and then its id, kind and data.
const (
	selectMessages1 = "SELECT '', id, '', data FROM message WHERE session_id = ? ORDER BY time_created, id"
	selectParts1    = "SELECT message_id, id, '', data FROM part WHERE session_id = ? ORDER BY id"
	selectMessages2 = "SELECT '', id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
	selectParts2    = "SELECT message_id, '', '', data FROM session_part WHERE session_id = ? ORDER BY message_id, ordinal"
	selectTexts2    = "SELECT hash, '', '', data FROM blob WHERE hash IN (SELECT hash FROM blob_ref WHERE session_id = ?)" +
		" AND mime IN ('" + openCodeTextMIME + "', '" + openCodeFolderMIME + "')"
)

func (t *openCodeTables) rows(id string) (*openCodeRows, error) {
	version, size, err := t.locate(id)
	if err != nil {
		return nil, err
	}
	if size > MaxDocument {
		return nil, textfile.OverLimit("a session", MaxDocument)
	}
	rows := &openCodeRows{version: version}
	if err := t.readInfo(rows, id); err != nil {
		return nil, err
	}
	// groups runs one of the queries, and leaves the first error in err.
	groups := func(query string) map[string][]openCodeRow {
		found := map[string][]openCodeRow{}
		var key string
		var row openCodeRow
		err = cmp.Or(err, t.Each(query, []any{id}, []any{&key, &row.id, &row.kind, &row.data}, func() {
			found[key] = append(found[key], row)
		}))
		return found
	}
	if version == 1 {
		rows.messages = groups(selectMessages1)[""]
		rows.parts = groups(selectParts1)
		return rows, err
	}
	rows.messages = groups(selectMessages2)[""]
	if t.hasParts2() {
		rows.parts = groups(selectParts2)
	}
	if t.has("blob", "hash", "mime", "data") && t.has("blob_ref", "session_id", "hash") {
		rows.texts = groups(selectTexts2)
	}
	return rows, err
}

func (t *openCodeTables) readInfo(rows *openCodeRows, id string) error {
	info := &rows.info
	var revert []byte
	query := "SELECT id, coalesce(parent_id, ''), coalesce(directory, ''), revert FROM " + t.sessionTable(rows.version) + " WHERE id = ?"
	if err := t.Row(query, []any{id}, &info.ID, &info.Parent, &info.Directory, &revert); err != nil {
		return err
	}
	if info.ID == "" {
		return errors.New("the session is no longer in the database")
	}
	_ = unmarshal(revert, &info.Revert) // Most sessions have none.
	return nil
}

func (rows *openCodeRows) messages1(f *File) (messages []*openCode1Message) {
	for i, row := range rows.messages {
		m := &openCode1Message{line: i + 1}
		if !f.decode(row.data, m.line, &m.Info) {
			continue
		}
		m.Info.ID = row.id
		for _, partRow := range rows.parts[row.id] {
			part := openCode1Part{ID: partRow.id}
			if f.decode(partRow.data, m.line, &part) {
				m.Parts = append(m.Parts, part)
			}
		}
		messages = append(messages, m)
	}
	return messages
}

func (rows *openCodeRows) messages2(f *File) (messages []*openCode2Message) {
	for i, row := range rows.messages {
		m := &openCode2Message{ID: row.id, Type: row.kind, line: i + 1}
		if !f.decode(row.data, m.line, m) {
			continue
		}
		// If a reply's parts have rows of their own, those take the place of its content.
		if rows.parts[row.id] != nil {
			m.Content = nil
		}
		for _, partRow := range rows.parts[row.id] {
			var part openCode2Part
			if f.decode(partRow.data, m.line, &part) {
				m.Content = append(m.Content, part)
			}
		}
		for j := range m.Files {
			rows.restoreText(&m.Files[j])
		}
		messages = append(messages, m)
	}
	return withoutUnfinishedReply(messages)
}

func (rows *openCodeRows) restoreText(file *openCodeFile) {
	if stored := rows.texts[strings.TrimPrefix(file.URI, "media:")]; stored != nil {
		file.Data = base64.StdEncoding.EncodeToString(stored[0].data)
		file.URI = ""
	}
}

// withoutUnfinishedReply drops the last reply if it is still being written, as an export does.
func withoutUnfinishedReply(messages []*openCode2Message) []*openCode2Message {
	last := lastIndex(messages, func(m *openCode2Message) bool { return m.Type == "assistant" })
	if last >= 0 && messages[last].Time.Completed == 0 {
		return slices.Delete(messages, last, last+1)
	}
	return messages
}
