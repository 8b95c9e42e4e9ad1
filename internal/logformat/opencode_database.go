package logformat

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/sqlite"
	"github.com/jevbench/jevbench/internal/textfile"
)

// An OpenCodeDatabase is the SQLite file in which OpenCode 1 or 2 keeps all its sessions. It is safe for concurrent use.
type OpenCodeDatabase struct {
	path     string
	database *sqlite.Database
}

// A StoredSession is one session of a database.
type StoredSession struct {
	ID string
	// Size is that of its messages, in bytes.
	Size int64
}

// NewOpenCodeDatabase returns the database at path, and does not open it yet.
func NewOpenCodeDatabase(path string) *OpenCodeDatabase {
	return &OpenCodeDatabase{path: path, database: sqlite.New(path)}
}

// view calls read with the database's tables as they are at one moment.
func (d *OpenCodeDatabase) view(read func(*openCodeTables) error) error {
	return d.database.View(func(snapshot *sqlite.Snapshot) error {
		columns, err := snapshot.Columns()
		if err != nil {
			return err
		}
		tables := &openCodeTables{Snapshot: snapshot, columns: columns}
		if !tables.hasVersion1() && !tables.hasVersion2() {
			return fmt.Errorf("%w: an SQLite database without the tables of OpenCode 1 or 2", ErrNotTranscript)
		}
		return read(tables)
	})
}

// Sessions lists the sessions in the order of their ids, or only the one with the given id if that is not empty.
// The error for another program's database wraps [ErrNotTranscript].
func (d *OpenCodeDatabase) Sessions(only string) (sessions []StoredSession, err error) {
	defer d.database.Release()
	err = d.view(func(tables *openCodeTables) error {
		ids, err := tables.sessionIDs()
		if err != nil {
			return err
		}
		sessions = nil
		for _, id := range ids {
			if only == "" || id == only {
				// A damaged session must not hide the others. Reading it gives the error.
				_, size, _ := tables.locate(id)
				sessions = append(sessions, StoredSession{ID: id, Size: size})
			}
		}
		return nil
	})
	if err != nil {
		return nil, textfile.PathError(d.path, err)
	}
	return sessions, nil
}

// SessionMark stands between the path of a database and the id of one of its sessions.
const SessionMark = "#"

// Read reads one session. It counts each message as a line.
func (d *OpenCodeDatabase) Read(id string) (*File, error) {
	f := newFile(d.path + SessionMark + id)
	var rows *openCodeRows
	err := d.view(func(tables *openCodeTables) (err error) {
		rows, err = tables.rows(id)
		return err
	})
	if err != nil {
		return nil, textfile.PathError(f.Name, err)
	}
	s := newSession(f, openCode)
	if rows.version == 1 {
		readOpenCode1(s, &rows.info, rows.messages1(f))
	} else {
		readOpenCode2(s, &rows.info, rows.messages2(f))
	}
	s.end()
	return f.finish(nil)
}

// databaseError is the error for a database that has reached us as a stream of bytes.
func databaseError(path string) error {
	const advice = "name the database itself, not packed and not through a pipe"
	if IsOpenCodeDatabaseName(path) {
		return errors.New("OpenCode's database cannot be read this way; " + advice)
	}
	return fmt.Errorf("%w, but an SQLite database; if it is OpenCode's, %s", ErrNotTranscript, advice)
}

// IsOpenCodeDatabaseName reports whether a file is named as OpenCode names its database:
// opencode.db, or opencode-CHANNEL.db for a build that is not a release.
func IsOpenCodeDatabaseName(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "opencode") && strings.HasSuffix(name, ".db")
}

// openCodeOwnFiles are the other things in OpenCode's data folder. Some hold keys, and some a copy of a whole project.
var openCodeOwnFiles = []string{
	"auth.json", "mcp-auth.json", "artifacts", "bin", "log", "plans", "repos", "shell", "snapshot", "storage", "tool-output", "worktree",
}

// IsOpenCodeOwnFile reports whether path is a file or folder that OpenCode keeps beside its database.
func IsOpenCodeOwnFile(path string) bool {
	path = filepath.Clean(path)
	if !slices.Contains(openCodeOwnFiles, filepath.Base(path)) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // A folder that cannot be listed is not known to be OpenCode's.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return IsOpenCodeDatabaseName(entry.Name()) })
}

// openCodeTables are the tables of OpenCode's database.
//
// Version 1 has session, message and part. Version 2 has session_v2, session_message and session_part,
// though its early builds used the name session. At its first start it copies every session of
// version 1 under the same id, and leaves the old tables as they were.
type openCodeTables struct {
	*sqlite.Snapshot
	columns map[string]bool
}

func (t *openCodeTables) has(table string, columns ...string) bool {
	return !slices.ContainsFunc(columns, func(column string) bool { return !t.columns[table+"."+column] })
}

func (t *openCodeTables) hasSessions(table string) bool {
	return t.has(table, "id", "parent_id", "directory", "revert")
}

func (t *openCodeTables) hasVersion1() bool {
	return t.hasSessions("session") &&
		t.has("message", "id", "session_id", "time_created", "data") &&
		t.has("part", "id", "message_id", "session_id", "data")
}

func (t *openCodeTables) hasVersion2() bool {
	return t.hasSessions(t.sessionTable(2)) && t.has("session_message", "id", "session_id", "type", "seq", "time_created", "data")
}

func (t *openCodeTables) hasParts2() bool {
	return t.has("session_part", "message_id", "session_id", "ordinal", "data")
}

func (t *openCodeTables) sessionTable(version int) string {
	if version == 2 && t.hasSessions("session_v2") {
		return "session_v2"
	}
	return "session"
}

// sessionIDs returns the sessions of both versions, in order.
func (t *openCodeTables) sessionIDs() (ids []string, err error) {
	var queries []string
	if t.hasVersion2() {
		queries = append(queries, "SELECT id FROM "+t.sessionTable(2))
	}
	if t.hasVersion1() {
		queries = append(queries, t.uncopiedSessions())
	}
	var id string
	err = t.Each(strings.Join(queries, " UNION "), nil, []any{&id}, func() { ids = append(ids, id) })
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// uncopiedSessions returns a query for the sessions of version 1 that version 2 may not have copied.
// One that was copied and is no longer among the new ones has been deleted by the user, and must not be read.
func (t *openCodeTables) uncopiedSessions() string {
	if !t.hasVersion2() || !t.has("kv", "key", "value", "time_updated") || !t.has("session", "time_updated") {
		return "SELECT id FROM session"
	}
	return `SELECT id FROM session WHERE time_updated > coalesce(
		(SELECT time_updated FROM kv WHERE key = 'migration.v1-v2' AND value LIKE '%"completed"%'), -1)`
}

// version chooses the tables from which a session is read. The copy that version 2 makes lacks
// the outputs that had been cleared, so it is read only if the session went on there.
func (t *openCodeTables) version(id string) (int, error) {
	if !t.hasVersion2() {
		return 1, nil
	}
	if !t.hasVersion1() {
		return 2, nil
	}
	query := `SELECT
		EXISTS (SELECT 1 FROM ` + t.sessionTable(2) + ` WHERE id = ?1),
		coalesce((SELECT max(time_created) FROM message WHERE session_id = ?1), -1),
		coalesce((SELECT time_created FROM session_message WHERE session_id = ?1 AND type = 'assistant' ORDER BY seq DESC LIMIT 1), -1)`
	var inVersion2 bool
	var lastMessage1, lastReply2 float64
	if err := t.Row(query, []any{id}, &inVersion2, &lastMessage1, &lastReply2); err != nil {
		return 0, err
	}
	// Late builds of version 1 have session_message too, but not session_v2.
	wentOn := t.sessionTable(2) == "session_v2" && lastReply2 > lastMessage1
	if inVersion2 && (lastMessage1 < 0 || wentOn) {
		return 2, nil
	}
	return 1, nil
}

// locate returns the version that a session is read from, and the bytes of its messages there. It does not read them.
func (t *openCodeTables) locate(id string) (version int, total int64, err error) {
	version, err = t.version(id)
	if err != nil {
		return 0, 0, err
	}
	tables := []string{"message", "part"}
	if version == 2 {
		tables = []string{"session_message"}
		if t.hasParts2() {
			tables = append(tables, "session_part")
		}
	}
	for _, table := range tables {
		var size int64
		if err := t.Row("SELECT coalesce(sum(octet_length(data)), 0) FROM "+table+" WHERE session_id = ?", []any{id}, &size); err != nil {
			return 0, 0, err
		}
		total += size
	}
	return version, total, nil
}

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
