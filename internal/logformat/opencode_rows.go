package logformat

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// openCodeRows are the rows of one session of OpenCode's database, not yet decoded.
type openCodeRows struct {
	version  int
	info     openCodeInfo
	messages []openCodeRow
	// parts has the parts of each message, by its id.
	parts map[string][]openCodeRow
	// texts has the attached texts that are stored apart from their prompts, by hash.
	texts map[string][]byte
}

// An openCodeRow is a message or a part. Its data is the JSON of an export, without the fields that have columns.
type openCodeRow struct {
	id, kind string
	data     []byte
}

// openCodeQueries select a session's messages and their parts, in order, for each version.
var openCodeQueries = map[int]struct{ messages, parts string }{
	1: {
		messages: "SELECT id, '', data FROM message WHERE session_id = ? ORDER BY time_created, id",
		parts:    "SELECT message_id, id, data FROM part WHERE session_id = ? ORDER BY id",
	},
	2: {
		messages: "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq",
		parts:    "SELECT message_id, '', data FROM session_part WHERE session_id = ? ORDER BY message_id, ordinal",
	},
}

func (t *openCodeTables) rows(id string) (*openCodeRows, error) {
	version, size, err := t.locate(id)
	if err != nil {
		return nil, err
	}
	if size > MaxDocument {
		return nil, textfile.OverLimit("a session", MaxDocument)
	}
	rows := &openCodeRows{version: version, parts: map[string][]openCodeRow{}, texts: map[string][]byte{}}
	if err := t.readInfo(rows, id); err != nil {
		return nil, err
	}
	if err := t.readMessages(rows); err != nil {
		return nil, err
	}
	if err := t.readParts(rows); err != nil {
		return nil, err
	}
	return rows, t.readTexts(rows)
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
	_ = json.Unmarshal(revert, &info.Revert, jstext.Lenient) // Most sessions have none.
	return nil
}

func (t *openCodeTables) readMessages(rows *openCodeRows) error {
	var row openCodeRow
	return t.Each(openCodeQueries[rows.version].messages, []any{rows.info.ID}, []any{&row.id, &row.kind, &row.data}, func() error {
		rows.messages = append(rows.messages, row)
		return nil
	})
}

func (t *openCodeTables) readParts(rows *openCodeRows) error {
	if rows.version == 2 && !t.hasParts2() {
		return nil
	}
	var message string
	var row openCodeRow
	return t.Each(openCodeQueries[rows.version].parts, []any{rows.info.ID}, []any{&message, &row.id, &row.data}, func() error {
		rows.parts[message] = append(rows.parts[message], row)
		return nil
	})
}

func (t *openCodeTables) readTexts(rows *openCodeRows) error {
	if rows.version == 1 || !t.has("blob", "hash", "mime", "data") || !t.has("blob_ref", "session_id", "hash") {
		return nil
	}
	const query = "SELECT hash, data FROM blob WHERE hash IN (SELECT hash FROM blob_ref WHERE session_id = ?) AND mime IN (?, ?)"
	var hash string
	var text []byte
	return t.Each(query, []any{rows.info.ID, openCodeTextMIME, openCodeFolderMIME}, []any{&hash, &text}, func() error {
		rows.texts[hash] = text
		return nil
	})
}

// decodeRow reports whether a row of the message on line could be decoded, and counts it as malformed if not.
func (f *File) decodeRow(row openCodeRow, line int, into any) bool {
	err := json.Unmarshal(row.data, into, jstext.Lenient)
	if err != nil {
		f.badLine(line, err)
	}
	return err == nil
}

func (rows *openCodeRows) messages1(f *File) (messages []*openCode1Message) {
	for i, row := range rows.messages {
		m := &openCode1Message{line: i + 1}
		if !f.decodeRow(row, m.line, &m.Info) {
			continue
		}
		m.Info.ID = row.id
		for _, partRow := range rows.parts[row.id] {
			part := openCode1Part{ID: partRow.id}
			if f.decodeRow(partRow, m.line, &part) {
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
		if !f.decodeRow(row, m.line, m) {
			continue
		}
		// If a reply's parts have rows of their own, those take the place of its content.
		if rows.parts[row.id] != nil {
			m.Content = nil
		}
		for _, partRow := range rows.parts[row.id] {
			var part openCode2Part
			if f.decodeRow(partRow, m.line, &part) {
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
	if text, found := rows.texts[strings.TrimPrefix(file.URI, "media:")]; found {
		file.Data = base64.StdEncoding.EncodeToString(text)
		file.URI = ""
	}
}

// withoutUnfinishedReply drops the last reply if it is still being written, as an export does.
func withoutUnfinishedReply(messages []*openCode2Message) []*openCode2Message {
	for i, m := range slices.Backward(messages) {
		if m.Type != "assistant" {
			continue
		}
		if m.Time.Completed == 0 {
			return slices.Delete(messages, i, i+1)
		}
		break
	}
	return messages
}
