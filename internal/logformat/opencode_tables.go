package logformat

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/sqlite"
)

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
